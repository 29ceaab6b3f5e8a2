//! What takes the place of `decrypt.rs` without the `encryption` feature: no keys, so no ciphers.

use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::Decrypt;

use crate::{ErrorKind, Footer, Index};

type Result<T> = std::result::Result<T, ErrorKind>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {}

#[derive(Default)]
pub(crate) struct Ciphers {}

impl Keys {
    pub fn open_footer(
        &self,
        _: &Bytes,
        _: bool,
        _: Option<&str>,
    ) -> Result<Option<(Footer, Ciphers)>> {
        Ok(None)
    }
}

impl Ciphers {
    pub fn pages(&self, _: &Footer, _: usize, _: usize) -> Result<Arc<dyn Decrypt>> {
        Err(ErrorKind::EncryptedColumn)
    }

    pub fn index(&self, _: usize, _: usize, _: Index, _: &[u8]) -> Result<Bytes> {
        Err(ErrorKind::EncryptedColumn)
    }
}

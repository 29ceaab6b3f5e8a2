//! What takes the place of `decrypt.rs` without the `encryption` feature: no keys, so no ciphers.

use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::Decrypt;
use lamella_file_metadata::Footer;

use super::modules::{Index, KeyMaterialReader};
use crate::error::ErrorKind;

type Result<T> = std::result::Result<T, ErrorKind>;

/// No value of this type exists.
pub(super) enum Decryption {}

#[derive(Default)]
pub(super) struct Ciphers {}

pub(super) fn open_footer(
    keys: &Decryption,
    _: Bytes,
    _: bool,
    _: &KeyMaterialReader<'_>,
) -> Result<(Footer, Ciphers)> {
    match *keys {}
}

impl Ciphers {
    pub fn pages(&self, _: &Footer, _: usize, _: usize) -> Result<Arc<dyn Decrypt>> {
        Err(ErrorKind::EncryptedColumn)
    }

    pub fn index(&self, _: usize, _: usize, _: Index, _: &[u8]) -> Result<Bytes> {
        Err(ErrorKind::EncryptedColumn)
    }
}

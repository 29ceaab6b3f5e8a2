//! Finding and reading the footer, within limits.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::Limits;
use lamella_file_metadata::{self as metadata, Footer, TRAILER_LEN};
use lamella_schema::DEFAULT_DEPTH;

use super::chunks::Faults;
use super::{Opened, ParquetFile, read_exactly, read_through};
use crate::decrypt::{Ciphers, Keys};
use crate::{ColumnError, Error, ErrorKind, FileSource, Result, Source};

/// The first read takes this much from the end, which holds most footers and all of a small file.
pub(crate) const TAIL: u64 = 64 << 10;

/// How much a file may ask of a reader. Past a limit, the error names it.
#[derive(Clone, Debug)]
pub struct OpenOptions {
    footer_bytes: usize,
    keys: Keys,
    nesting_depth: usize,
    limits: Limits,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self {
            footer_bytes: 1 << 30,
            keys: Keys::default(),
            nesting_depth: DEFAULT_DEPTH,
            limits: Limits::default(),
        }
    }
}

impl OpenOptions {
    /// The largest footer. The default is 1 GiB.
    pub fn footer_bytes(mut self, bytes: usize) -> Self {
        self.footer_bytes = bytes;
        self
    }

    /// The most names in a field's path. The default is 100, and no setting admits more than 200.
    pub fn nesting_depth(mut self, depth: usize) -> Self {
        self.nesting_depth = depth;
        self
    }

    /// The largest page, stored or decompressed. The default is the format's own bound, 2 GiB.
    pub fn page_bytes(mut self, bytes: usize) -> Self {
        self.limits.page_bytes = bytes;
        self
    }

    /// The largest row of one column, decoded, and the most that the fixed-size parts of a whole
    /// row may take. The default is 2 GiB.
    pub fn row_bytes(mut self, bytes: usize) -> Self {
        self.limits.row_bytes = bytes;
        self
    }

    /// The keys of encrypted files.
    #[cfg(feature = "encryption")]
    pub fn decryption(mut self, decryption: lamella_encryption::Decryption) -> Self {
        self.keys = Keys(Some(decryption));
        self
    }

    /// Opens the file at `path`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<ParquetFile> {
        let name = || path.as_ref().display().to_string();
        let source = File::open(&path).and_then(|file| FileSource::new(file, Some(name())));
        self.open_source(source.map_err(|error| Error::from(error).in_file(Some(&name())))?)
    }

    /// Opens the file that `source` holds.
    pub fn open_source(&self, source: impl Source + 'static) -> Result<ParquetFile> {
        let ((footer, ciphers), tail, length) = match self.read_footer(&source) {
            Ok(read) => read,
            Err(error) => return Err(error.in_opening(source)),
        };
        let found = footer.schema().depth();
        let limit = self.nesting_depth;
        if found > limit {
            return Err(Error::from(ErrorKind::TooDeep { limit, found }).in_file(source.name()));
        }
        let footer_len = (length + TRAILER_LEN) as u64;
        Ok(ParquetFile(Arc::new(Opened {
            data_end: source.len() - footer_len,
            opening_bytes: footer_len.max(tail.len() as u64),
            faults: Faults::of(footer.writer()),
            source: Box::new(source),
            ciphers,
            limits: self.limits,
            footer,
            tail,
        })))
    }

    /// The footer, the file's tail, and the footer's length.
    fn read_footer(&self, source: &dyn Source) -> Result<((Footer, Ciphers), Bytes, usize)> {
        let len = source.len();
        let tail = read_exactly(source, len.saturating_sub(TAIL)..len)?;
        let (length, is_encrypted) = match Footer::locate(&tail, len) {
            Err(error @ metadata::Error::NoMagic) => {
                Err(error.given_head(&source.read(0..len.min(64))?))
            }
            Err(metadata::Error::Encrypted { length }) => Ok((length, true)),
            located => located.map(|length| (length, false)),
        }?;
        if length > self.footer_bytes {
            return Err(ColumnError::Limit {
                name: "footer_bytes",
                limit: self.footer_bytes,
                found: length,
            }
            .into());
        }
        let end = len - TRAILER_LEN as u64;
        let bytes = read_through(source, &tail, end - length as u64..end)?;
        let opened = match self.keys.open_footer(&bytes, is_encrypted, source.name())? {
            Some(opened) => opened,
            None if is_encrypted => return Err(metadata::Error::Encrypted { length }.into()),
            None => (Footer::parse(bytes)?, Ciphers::default()),
        };
        Ok((opened, tail, length))
    }
}

//! Finding and parsing the footer, within limits.

use std::sync::{Arc, Mutex};

use lamella_column_reader::{ErrorKind as ColumnError, Limits, Quirks};
use lamella_file_metadata::{Error as FooterError, Footer, TRAILER_LEN, Writer};
use lamella_schema::DEFAULT_DEPTH;

use super::decrypt::{self, Ciphers};
use super::info::{FileInfo, Parts, Tail};
use super::modules::KeyMaterialReader;
use crate::error::{ErrorKind, Result};
use crate::source::{Source, read_exactly};

/// The first read takes this much from the end, which holds most footers and all of a small file.
pub const TAIL_BYTES: u64 = 64 << 10;
/// Enough of a file's start to tell which other format it is.
const HEAD_BYTES: u64 = 64;
/// More than the dictionary page header that some writers leave out of a chunk's size.
const UNDERSTATED_BYTES: u64 = 100;

/// How much a file may ask of a reader, and the keys to it. Past a limit, the error names it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FooterOptions {
    /// The largest footer.
    pub footer_bytes: usize,
    /// The most names in a field's path. No setting admits more than 200.
    pub nesting_depth: usize,
    /// The largest page and row.
    pub limits: Limits,
    /// The keys of encrypted files.
    #[cfg(feature = "encryption")]
    pub decryption: Option<lamella_encryption::Decryption>,
}

impl Default for FooterOptions {
    fn default() -> Self {
        Self {
            footer_bytes: 1 << 30,
            nesting_depth: DEFAULT_DEPTH,
            limits: Limits::default(),
            #[cfg(feature = "encryption")]
            decryption: None,
        }
    }
}

impl FileInfo {
    /// Reads the footer of the file that `source` holds. [`FooterReader`](crate::FooterReader) does
    /// the same for a host that may not block.
    pub fn read(source: &dyn Source, options: &FooterOptions) -> Result<Self> {
        let absent = || Err("the file keeps its key material beside it, so open it by path".into());
        Self::read_with_key_material(source, options, &absent)
    }

    /// [`read`](Self::read) for an encrypted file that may keep its wrapped keys in another file.
    pub fn read_with_key_material(
        source: &dyn Source,
        options: &FooterOptions,
        key_material: &KeyMaterialReader<'_>,
    ) -> Result<Self> {
        match read_parts(source, options, key_material) {
            Ok(parts) => Ok(Self(Arc::new(parts))),
            Err(error) => Err(error.in_file(source.name())),
        }
    }
}

fn read_parts(
    source: &dyn Source,
    options: &FooterOptions,
    key_material: &KeyMaterialReader<'_>,
) -> Result<Parts> {
    let size = source.len();
    let start = size.saturating_sub(TAIL_BYTES);
    let tail = Tail { start, bytes: read_exactly(source, start..size)? };
    let (length, is_encrypted) = match Footer::locate(&tail.bytes, size) {
        Ok(length) => (length, false),
        Err(FooterError::Encrypted { length }) => (length, true),
        Err(error @ FooterError::NoMagic) => {
            let head = source.read(0..size.min(HEAD_BYTES))?;
            return Err(error.given_head(&head).into());
        }
        Err(error) => return Err(error.into()),
    };
    if length > options.footer_bytes {
        let limit = options.footer_bytes;
        return Err(ColumnError::Limit { name: "footer_bytes", limit, found: length }.into());
    }

    let footer_end = size - TRAILER_LEN as u64;
    let data_end = footer_end - length as u64;
    let stored = tail.read_through(source, data_end..footer_end)?;
    #[cfg(feature = "encryption")]
    let keys = options.decryption.as_ref();
    #[cfg(not(feature = "encryption"))]
    let keys = None;
    let (footer, ciphers) = match keys {
        Some(keys) => decrypt::open_footer(keys, stored, is_encrypted, key_material)?,
        None if is_encrypted => return Err(FooterError::Encrypted { length }.into()),
        None => (Footer::parse(stored)?, Ciphers::default()),
    };
    let depth = footer.schema().depth();
    if depth > options.nesting_depth {
        return Err(ErrorKind::TooDeep { limit: options.nesting_depth, found: depth }.into());
    }

    let writer = footer.writer();
    Ok(Parts {
        name: source.name().map(str::to_owned),
        quirks: quirks_of(writer),
        understated_bytes: if writer.understates_chunk_size() { UNDERSTATED_BYTES } else { 0 },
        limits: options.limits,
        int96_units: Mutex::default(),
        tail,
        footer,
        data_end,
        ciphers,
    })
}

fn quirks_of(writer: &Writer) -> Quirks {
    Quirks {
        compresses_every_v2_page: writer.compresses_every_v2_page(),
        carries_delta_prefix: writer.carries_delta_prefix_across_pages(),
        writes_zero_crc: writer.writes_zero_crc(),
        stores_bare_bytes: writer.stores_bare_bytes(),
    }
}

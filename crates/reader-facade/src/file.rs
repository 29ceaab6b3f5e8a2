//! Opening a file: its source and its footer.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use arrow_schema::SchemaRef;
use bytes::Bytes;
use lamella_column_reader::{Chunk, Fetch, Input, Limits, Quirks};
use lamella_file_metadata::{self as metadata, ChunkLocation, Footer, TRAILER_LEN};
use lamella_schema::{DEFAULT_DEPTH, PhysicalType};

use crate::decrypt::{Ciphers, Keys};
use crate::{ColumnError, Error, ErrorKind, FileSource, Pages, Result, Scan, Source};

/// The first read takes this much from the end, which holds most footers and all of a small file.
pub(crate) const TAIL: u64 = 64 << 10;
/// More than the dictionary page header that some writers leave out of a chunk's size.
const UNDERSTATED: u64 = 100;

/// An open Parquet file. Clones share its source and footer.
#[derive(Clone)]
pub struct ParquetFile(Arc<Opened>);

struct Opened {
    source: Box<dyn Source>,
    footer: Footer,
    ciphers: Ciphers,
    /// The last bytes of the file.
    tail: Bytes,
    /// Where the footer starts.
    data_end: u64,
    /// The bytes read to open the file.
    opening_bytes: u64,
    quirks: Quirks,
    understates_chunks: bool,
    limits: Limits,
}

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
        let (found, limit) = (footer.schema().depth(), self.nesting_depth);
        if found > limit {
            return Err(Error::from(ErrorKind::TooDeep { limit, found }).in_file(source.name()));
        }
        let (writer, footer_len) = (footer.writer(), (length + TRAILER_LEN) as u64);
        let quirks = Quirks {
            compresses_every_v2_page: writer.compresses_every_v2_page(),
            carries_delta_prefix: writer.carries_delta_prefix_across_pages(),
            writes_zero_crc: writer.writes_zero_crc(),
        };
        Ok(ParquetFile(Arc::new(Opened {
            data_end: source.len() - footer_len,
            opening_bytes: footer_len.max(tail.len() as u64),
            understates_chunks: writer.understates_chunk_size(),
            source: Box::new(source),
            ciphers,
            limits: self.limits,
            footer,
            tail,
            quirks,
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

fn read_exactly(source: &dyn Source, range: Range<u64>) -> io::Result<Bytes> {
    let (wanted, bytes) = (range.end - range.start, source.read(range)?);
    if bytes.len() as u64 != wanted {
        let cause = format!("the source gave {} bytes when asked for {wanted}", bytes.len());
        return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
    }
    Ok(bytes)
}

/// Reads from `tail` if it holds `range`.
fn read_through(source: &dyn Source, tail: &Bytes, range: Range<u64>) -> io::Result<Bytes> {
    let tail_start = source.len() - tail.len() as u64;
    match range.start.checked_sub(tail_start) {
        _ if range.start > range.end || range.end > source.len() => {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
        Some(start) => tail.read(start..range.end - tail_start),
        None => read_exactly(source, range),
    }
}

impl ParquetFile {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::default().open(path)
    }

    /// Reads an open file. Its cursor is not used.
    pub fn from_file(file: File) -> Result<Self> {
        Self::new(FileSource::new(file, None)?)
    }

    /// Reads a file that is in memory, or mapped into it.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        Self::new(bytes.into())
    }

    /// Reads the file that `source` holds.
    pub fn new(source: impl Source + 'static) -> Result<Self> {
        OpenOptions::default().open_source(source)
    }

    /// Begins a read of every row and column, which [`Scan`]'s methods narrow down.
    pub fn scan(&self) -> Scan {
        Scan::new(self.clone())
    }

    /// The schema, row groups, statistics and key-value metadata.
    pub fn footer(&self) -> &Footer {
        &self.0.footer
    }

    /// Where the footer is stored. In an encrypted file these are not [its bytes](Footer::bytes).
    pub fn footer_range(&self) -> Range<u64> {
        self.0.data_end..self.source().len() - TRAILER_LEN as u64
    }

    /// The schema of the batches of a default scan.
    pub fn arrow_schema(&self) -> Result<SchemaRef> {
        self.scan().schema()
    }

    /// Where the bytes come from.
    pub fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    /// The pages of the leaf `column` in `row_group`.
    pub fn pages(&self, row_group: usize, column: usize) -> Result<Pages> {
        Pages::new(self.clone(), row_group, column).map_err(|error| self.locate(error, row_group))
    }

    /// Where a chunk's pages are, and what its writer did to them.
    pub(crate) fn chunk(&self, row_group: usize, column: usize) -> Result<(Chunk, u64)> {
        let schema = self.footer().schema();
        let located = self.footer().chunk_location(row_group, column).map_err(ErrorKind::from);
        // Without its key a chunk may have no location either, and the key is the cause.
        let cipher = (located.as_ref().map_or(true, |location| location.encrypted)
            && self.is_chunk_encrypted(row_group, column))
        .then(|| self.ciphers().pages(self.footer(), row_group, column));
        let chunk = cipher.transpose().and_then(|cipher| {
            let location = located?;
            let chunk = Chunk { cipher, ..self.checked(&location, row_group, column)? };
            Ok((chunk, location.uncompressed_size))
        });
        chunk.map_err(|kind| Error::from(kind).in_column(schema, column))
    }

    fn checked(
        &self,
        location: &ChunkLocation,
        row_group: usize,
        column: usize,
    ) -> Result<Chunk, ErrorKind> {
        let Opened { footer, data_end, understates_chunks, .. } = &*self.0;
        let mut quirks = self.0.quirks;
        let Range { start, end } = location.range;
        if start >= *data_end
            && let Some(path) =
                footer.column_chunk(row_group, column)?.file_path.filter(|path| !path.is_empty())
        {
            return Err(ErrorKind::Elsewhere(path.into_owned()));
        }
        if start > *data_end {
            return Err(ErrorKind::ChunkOutside { start, end: *data_end });
        }
        let leaf = footer.schema().column(column);
        self.limits().check_row(leaf.type_length())?;
        quirks.carries_delta_prefix &= matches!(
            leaf.physical_type(),
            PhysicalType::ByteArray | PhysicalType::FixedLenByteArray
        );
        Ok(Chunk {
            range: start
                ..end
                    .saturating_add(if *understates_chunks { UNDERSTATED } else { 0 })
                    .min(*data_end),
            codec: location.codec,
            rows: footer.row_groups()[row_group].num_rows,
            entries: location.num_values,
            quirks,
            locations: None,
            cipher: None,
        })
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// An input on `fetch` with this file's limits.
    pub(crate) fn input(&self, fetch: Arc<dyn Fetch>) -> Input {
        let mut input = Input::new(fetch);
        input.limits = self.0.limits;
        input
    }

    /// Whether `range` was read when the file was opened.
    pub(crate) fn holds(&self, range: &Range<u64>) -> bool {
        range.start >= self.source().len() - self.0.tail.len() as u64
    }

    pub(crate) fn ciphers(&self) -> &Ciphers {
        &self.0.ciphers
    }

    pub(crate) fn opening_bytes(&self) -> u64 {
        self.0.opening_bytes
    }

    /// Adds this file and `row_group` to the place of `error`.
    pub(crate) fn locate(&self, error: Error, row_group: usize) -> Error {
        error.in_row_group(row_group).in_file(self.source().name())
    }
}

impl Fetch for ParquetFile {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        read_through(self.source(), &self.0.tail, range)
    }
}

impl fmt::Debug for ParquetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetFile")
            .field("name", &self.source().name())
            .field("footer", self.footer())
            .finish()
    }
}

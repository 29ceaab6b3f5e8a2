//! From a page's body to its bytes in the file: compression, the header and the checksum.

use lamella_compression::{Codec, Compression, Compressor};
use lamella_page_header::{PageHeader, Thrift, checksum};

use crate::error::Error;
use crate::settings::Settings;
use crate::workspace::{PageBody, Workspace};

/// A shorter page that does not shrink says nothing about the pages after it.
const LEAST_TELLING_BYTES: usize = 1024;
/// Room for a page's header, and for a codec's own.
const MOST_HEADER_BYTES: usize = 1024;

/// The pages of one kind in a chunk, as they will lie in the file.
#[derive(Debug, Default)]
pub(crate) struct StoredPages {
    pub bytes: Vec<u8>,
    /// Their size before compression, with headers.
    pub uncompressed: usize,
    /// How many pages in a row have not shrunk, or were assumed not to.
    incompressible: u32,
}

/// A data page whose compression has been put off, so that any thread can do it.
#[derive(Debug)]
pub struct DeferredPage {
    pub(crate) body: PageBody,
    pub(crate) compression: Compression,
    /// How many bytes at the start of the body are never compressed.
    pub(crate) plain_prefix: usize,
    pub(crate) compressed: Vec<u8>,
}

impl DeferredPage {
    /// Compresses the page.
    pub fn compress(&mut self, workspace: &mut Workspace) -> Result<(), Error> {
        let Self { body, compression, plain_prefix, compressed } = self;
        compress(body, *plain_prefix, *compression, &mut workspace.compressor, compressed)
    }

    /// The most that it can take in the file. One that does not shrink is stored as it is, to which
    /// no codec adds a hundredth.
    pub fn most_stored_bytes(&self) -> usize {
        let len = self.body.bytes.len();
        len + len / 100 + MOST_HEADER_BYTES
    }
}

impl StoredPages {
    /// Appends the page whose body is in `workspace`, and returns its size. `header` lacks only
    /// what depends on the stored bytes.
    pub fn push(
        &mut self,
        header: PageHeader<'_>,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        let Workspace { body, compressor, compressed, .. } = workspace;
        if self.wants_compression(settings) {
            compress(body, plain_prefix(&header), settings.compression, compressor, compressed)?;
        }
        self.append(header, &body.bytes, compressed, settings, compressor)
    }

    /// Like [`push`](Self::push), for a page that has been compressed. The bytes are the same.
    pub fn push_deferred(
        &mut self,
        header: PageHeader<'_>,
        page: &mut DeferredPage,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        let compressor = &mut workspace.compressor;
        self.append(header, &page.body.bytes, &mut page.compressed, settings, compressor)
    }

    /// Whether the codec has been saving nothing, so that most pages skip it.
    pub fn is_incompressible(&self) -> bool {
        self.incompressible > 0
    }

    /// After pages that did not shrink, ever fewer are tried, down to one in eight.
    fn wants_compression(&self, settings: &Settings) -> bool {
        let is_due =
            matches!(self.incompressible, 0..=2 | 4) || self.incompressible.is_multiple_of(8);
        is_due && settings.compression.codec() != Codec::Uncompressed
    }

    /// `compressed` holds the compressed body if the page [wants that](Self::wants_compression).
    fn append(
        &mut self,
        mut header: PageHeader<'_>,
        body: &[u8],
        compressed: &mut Vec<u8>,
        settings: &Settings,
        compressor: &mut Compressor,
    ) -> Result<usize, Error> {
        let prefix = plain_prefix(&header);
        let original = body.len() - prefix;
        let largest_worthwhile = original as f64 * (1.0 - settings.min_compression_savings);
        let was_tried = self.wants_compression(settings);

        let stored = if settings.compression.codec() == Codec::Uncompressed {
            body
        } else if was_tried && (compressed.len() - prefix) as f64 <= largest_worthwhile {
            self.incompressible = 0;
            compressed
        } else {
            let has_shrunk = was_tried && compressed.len() - prefix < original - original / 128;
            if has_shrunk {
                self.incompressible = 0;
            } else if !was_tried || original >= LEAST_TELLING_BYTES {
                self.incompressible += 1;
            }
            if let Some(header) = &mut header.data_page_header_v2 {
                header.is_compressed = Some(false);
                body
            } else {
                // Only a version 2 header can say that its page is not compressed.
                compressed.clear();
                compressor.store(settings.compression, body, compressed)?;
                compressed
            }
        };

        header.uncompressed_page_size = page_size(body.len())?;
        header.compressed_page_size = page_size(stored.len())?;
        header.crc = settings.checksums.then(|| checksum(stored).cast_signed());
        let start = self.bytes.len();
        header.write(&mut self.bytes);
        self.uncompressed += self.bytes.len() - start + body.len();
        self.bytes.extend_from_slice(stored);
        Ok(page_size(self.bytes.len() - start)? as usize)
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.uncompressed = 0;
    }
}

/// The length of the levels of a version 2 page, which are never compressed.
pub(crate) fn plain_prefix(header: &PageHeader<'_>) -> usize {
    header.data_page_header_v2.map_or(0, |header| {
        (header.repetition_levels_byte_length + header.definition_levels_byte_length) as usize
    })
}

/// Replaces `out` with the first `prefix` bytes of `body`, and then the rest compressed.
fn compress(
    body: &PageBody,
    prefix: usize,
    compression: Compression,
    compressor: &mut Compressor,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let (levels, rest) = body.bytes.split_at(prefix);
    let cuts: Vec<_> = body.cuts.iter().map(|cut| cut.saturating_sub(prefix)).collect();
    out.clear();
    out.extend_from_slice(levels);
    Ok(compressor.compress_parts(compression, rest, &cuts, out)?)
}

fn page_size(len: usize) -> Result<i32, Error> {
    i32::try_from(len).map_err(|_| Error::RowTooLarge)
}

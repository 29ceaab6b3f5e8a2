//! A finished page to bytes: compression, the header and the checksum.

use arrow_buffer::MutableBuffer;
use lamella_compression::{Codec, Compression, Compressor};
use lamella_page_header::{PageHeader, Thrift, checksum};

use crate::{Error, Settings};

/// Buffers and compression contexts, which any number of columns can use in turn.
#[derive(Debug, Default)]
pub struct Workspace {
    /// The present values of a batch.
    pub(crate) dense: MutableBuffer,
    pub(crate) body: Body,
    compressor: Compressor,
    compressed: Vec<u8>,
}

/// A page before compression.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// Where one kind of bytes ends and another starts.
    pub cuts: Vec<usize>,
}

impl Body {
    pub fn clear(&mut self) -> &mut Self {
        self.bytes.clear();
        self.cuts.clear();
        self
    }
}

/// The pages of one kind in a chunk, as they will lie in the file.
#[derive(Debug, Default)]
pub(crate) struct Pages {
    pub bytes: Vec<u8>,
    /// Headers included.
    pub uncompressed: usize,
    /// How many pages in a row have not shrunk, or were taken not to.
    incompressible: u32,
}

impl Workspace {
    /// The size that the body would be compressed to.
    pub(crate) fn trial(&mut self, compression: Compression) -> Result<usize, Error> {
        self.compressed.clear();
        let Body { bytes, cuts } = &self.body;
        self.compressor.compress_parts(compression, bytes, cuts, &mut self.compressed)?;
        Ok(self.compressed.len())
    }
}

impl Pages {
    /// Appends the page whose body is in `workspace`, and returns its size. `header` lacks only
    /// what depends on the stored bytes.
    pub fn push(
        &mut self,
        mut header: PageHeader<'_>,
        settings: &Settings,
        workspace: &mut Workspace,
    ) -> Result<usize, Error> {
        let Workspace { body: Body { bytes: body, cuts }, compressor, compressed, .. } = workspace;
        let levels = header.data_page_header_v2.map_or(0, |it| {
            (it.repetition_levels_byte_length + it.definition_levels_byte_length) as usize
        });
        let (levels, rest) = body.split_at(levels);
        let compression = settings.compression;

        compressed.clear();
        compressed.extend_from_slice(levels);
        let mut is_compressed = compression.codec() != Codec::Uncompressed;
        // After pages that did not shrink, ever fewer are tried, down to one in eight.
        let is_worth_trying =
            matches!(self.incompressible, 0..=2 | 4) || self.incompressible.is_multiple_of(8);
        if is_compressed && is_worth_trying {
            cuts.iter_mut().for_each(|cut| *cut = cut.saturating_sub(levels.len()));
            compressor.compress_parts(compression, rest, cuts, compressed)?;
        }
        if is_worth_trying && compressed.len() - levels.len() < rest.len() - rest.len() / 128 {
            self.incompressible = 0;
        } else if is_compressed {
            self.incompressible += u32::from(rest.len() >= 1024 || !is_worth_trying);
            match &mut header.data_page_header_v2 {
                Some(header) => (header.is_compressed, is_compressed) = (Some(false), false),
                None => {
                    compressed.clear();
                    compressor.store(compression, rest, compressed)?;
                }
            }
        }
        let stored = if is_compressed { &*compressed } else { &*body };

        let size = |bytes: &[u8]| i32::try_from(bytes.len()).map_err(|_| Error::RowTooLarge);
        header.uncompressed_page_size = size(body)?;
        header.compressed_page_size = size(stored)?;
        header.crc = settings.checksums.then(|| checksum(stored) as i32);
        let start = self.bytes.len();
        header.write(&mut self.bytes);
        self.uncompressed += self.bytes.len() - start + body.len();
        self.bytes.extend_from_slice(stored);
        Ok(size(&self.bytes[start..])? as usize)
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.uncompressed = 0;
    }
}

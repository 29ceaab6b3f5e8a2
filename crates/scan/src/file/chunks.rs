//! From the footer's entry for a column chunk to what `lamella-column-reader` needs of it.

use std::ops::Range;

use lamella_column_reader::Chunk;
use lamella_file_metadata::ChunkLocation;
use lamella_schema::PhysicalType;

use super::info::FileInfo;
use crate::error::{Error, ErrorKind, Result};

/// A column chunk, and the bytes that its pages expand to.
pub(crate) struct SizedChunk {
    pub(crate) chunk: Chunk,
    pub(crate) uncompressed_bytes: u64,
}

impl FileInfo {
    /// Where the pages of the leaf `column` in `row_group` are, and what their writer did to them.
    pub fn chunk(&self, row_group: usize, column: usize) -> Result<Chunk> {
        match self.sized_chunk(row_group, column) {
            Ok(sized) => Ok(sized.chunk),
            Err(error) => Err(self.locate(error, row_group)),
        }
    }

    pub(crate) fn sized_chunk(&self, row_group: usize, column: usize) -> Result<SizedChunk> {
        self.find_chunk(row_group, column)
            .map_err(|kind| Error::from(kind).in_column(self.footer().schema(), column))
    }

    fn find_chunk(&self, row_group: usize, column: usize) -> Result<SizedChunk, ErrorKind> {
        let location = self.footer().chunk_location(row_group, column);
        // Without its key a chunk may have no location either, and then the key is the cause.
        let may_be_encrypted = location.as_ref().map_or(true, |location| location.encrypted);
        let mut cipher = None;
        if may_be_encrypted && self.is_chunk_encrypted(row_group, column) {
            cipher = Some(self.0.ciphers.pages(self.footer(), row_group, column)?);
        }
        let location = location?;
        let range = self.page_bytes(&location, row_group, column)?;

        let leaf = self.footer().schema().column(column);
        self.limits().check_row(leaf.type_length())?;
        let mut quirks = self.0.quirks;
        quirks.carries_delta_prefix &= matches!(
            leaf.physical_type(),
            PhysicalType::ByteArray | PhysicalType::FixedLenByteArray
        );
        let chunk = Chunk {
            range,
            codec: location.codec,
            rows: self.footer().row_groups()[row_group].num_rows,
            entries: location.num_values,
            quirks,
            locations: None,
            cipher,
        };
        Ok(SizedChunk { chunk, uncompressed_bytes: location.uncompressed_size })
    }

    /// The bytes that may hold the chunk's pages, which must start before the footer.
    fn page_bytes(
        &self,
        location: &ChunkLocation,
        row_group: usize,
        column: usize,
    ) -> Result<Range<u64>, ErrorKind> {
        let Range { start, end } = location.range;
        let data_end = self.0.data_end;
        if start >= data_end
            && let Some(path) = self.footer().column_chunk(row_group, column)?.file_path
            && !path.is_empty()
        {
            return Err(ErrorKind::Elsewhere(path.into_owned()));
        }
        if start > data_end {
            return Err(ErrorKind::ChunkOutside { start, end: data_end });
        }
        Ok(start..end.saturating_add(self.0.understated_bytes).min(data_end))
    }
}

//! The way down to `lamella-column-reader`, for scans and for tools that walk pages themselves.

use std::ops::Range;
use std::sync::Arc;

use lamella_column_reader::{Chunk, Fetch, Input, Quirks};
use lamella_file_metadata::{ChunkLocation, Writer};
use lamella_schema::PhysicalType;

use super::Opened;
use crate::{Error, ErrorKind, ParquetFile, Result};

/// More than the dictionary page header that some writers leave out of a chunk's size.
const UNDERSTATED: u64 = 100;

/// What the file's writer is known to do to its chunks.
#[derive(Clone, Copy)]
pub(super) struct Faults {
    quirks: Quirks,
    /// How far the pages may overrun their stated size.
    understated: u64,
}

impl Faults {
    pub(super) fn of(writer: &Writer) -> Self {
        let quirks = Quirks {
            compresses_every_v2_page: writer.compresses_every_v2_page(),
            carries_delta_prefix: writer.carries_delta_prefix_across_pages(),
            writes_zero_crc: writer.writes_zero_crc(),
            stores_bare_bytes: writer.stores_bare_bytes(),
        };
        Self { quirks, understated: if writer.understates_chunk_size() { UNDERSTATED } else { 0 } }
    }
}

impl ParquetFile {
    /// Where the pages of the leaf `column` in `row_group` are, and what their writer did to them.
    pub fn chunk_of(&self, row_group: usize, column: usize) -> Result<Chunk> {
        Ok(self.chunk(row_group, column).map_err(|error| self.locate(error, row_group))?.0)
    }

    /// What the pages of such a chunk are read through, with this file's limits.
    pub fn chunk_input(&self) -> Input {
        self.input(Arc::new(self.clone()))
    }

    /// An input on `fetch` with this file's limits.
    pub(crate) fn input(&self, fetch: Arc<dyn Fetch>) -> Input {
        let mut input = Input::new(fetch);
        input.limits = self.0.limits;
        input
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
        let Opened { footer, data_end, faults, .. } = &*self.0;
        let Faults { mut quirks, understated } = *faults;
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
            range: start..end.saturating_add(understated).min(*data_end),
            codec: location.codec,
            rows: footer.row_groups()[row_group].num_rows,
            entries: location.num_values,
            quirks,
            locations: None,
            cipher: None,
        })
    }
}

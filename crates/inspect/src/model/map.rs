//! What lies where in the file.

use std::ops::Range;

use lamella_file_metadata::MAGIC;
use serde::Serialize;

use crate::Inspector;
use crate::chunk::Stated;
use crate::inspector::stated_range;

/// A stretch of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Region {
    /// What it holds.
    pub kind: RegionKind,
    /// Where it lies.
    pub bytes: Range<u64>,
    /// The row group that all of it belongs to.
    pub row_group: Option<usize>,
    /// The column that all of it belongs to.
    pub column: Option<usize>,
}

/// What a [`Region`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RegionKind {
    /// The first four bytes.
    Magic,
    /// Column chunks.
    Pages,
    /// Bloom filters.
    BloomFilter,
    /// The statistics of pages.
    ColumnIndex,
    /// The places of pages.
    OffsetIndex,
    /// Bytes that the footer does not mention.
    Unclaimed,
    /// The file's metadata.
    Footer,
    /// The footer's length and the closing magic.
    Trailer,
}

impl Inspector {
    /// The whole file, with no gap or overlap. Neighbours of one kind are joined, but for the pages
    /// of different row groups.
    pub fn map(&self) -> Vec<Region> {
        let footer = self.footer_range();
        let size = self.file().source().len();
        let whole = |kind, bytes| Region { kind, bytes, row_group: None, column: None };
        let mut regions: Vec<_> =
            (0..self.footer().row_groups().len()).flat_map(|group| self.regions(group)).collect();
        regions.sort_by_key(|region| region.bytes.start);

        let mut map = vec![whole(RegionKind::Magic, 0..MAGIC.len() as u64)];
        let mut end = MAGIC.len() as u64;
        for region in regions {
            let bytes = region.bytes.start.max(end)..region.bytes.end.min(footer.start);
            match map.last_mut() {
                _ if bytes.is_empty() => continue,
                // Some writers leave a copy of a chunk's metadata after it.
                Some(last)
                    if last.kind == region.kind
                        && (last.row_group == region.row_group
                            || last.kind != RegionKind::Pages && bytes.start == end) =>
                {
                    last.row_group.take_if(|group| Some(*group) != region.row_group);
                    (last.bytes.end, last.column) = (bytes.end, None);
                }
                _ => {
                    map.extend(
                        (end < bytes.start).then(|| whole(RegionKind::Unclaimed, end..bytes.start)),
                    );
                    map.push(Region { bytes: bytes.clone(), ..region });
                }
            }
            end = bytes.end;
        }
        map.extend((end < footer.start).then(|| whole(RegionKind::Unclaimed, end..footer.start)));
        map.push(whole(RegionKind::Footer, footer.clone()));
        map.push(whole(RegionKind::Trailer, footer.end..size));
        map
    }

    /// Each chunk, Bloom filter and index of a row group, just as the footer states it.
    pub fn regions(&self, row_group: usize) -> Vec<Region> {
        let footer = self.footer();
        let has_rows = footer.row_groups().get(row_group).is_some_and(|group| group.num_rows > 0);
        let columns = 0..if has_rows { footer.schema().num_columns() } else { 0 };
        let chunks = columns.filter_map(|column| self.stated_chunk(row_group, column).ok());
        chunks.flat_map(|chunk| chunk.regions()).flatten().collect()
    }
}

impl Stated<'_> {
    pub fn regions(&self) -> [Option<Region>; 4] {
        let Self { row_group, column, ref chunk, .. } = *self;
        let stated = |offset: Option<i64>, len: Option<i32>| stated_range(offset?, len?.into());
        let parts = [
            (RegionKind::Pages, chunk.location().ok().map(|it| it.range)),
            (RegionKind::BloomFilter, self.bloom_range()),
            (RegionKind::ColumnIndex, stated(chunk.column_index_offset, chunk.column_index_length)),
            (RegionKind::OffsetIndex, stated(chunk.offset_index_offset, chunk.offset_index_length)),
        ];
        parts.map(|(kind, bytes)| {
            let bytes = bytes.filter(|bytes| !bytes.is_empty())?;
            Some(Region { kind, bytes, row_group: Some(row_group), column: Some(column) })
        })
    }
}

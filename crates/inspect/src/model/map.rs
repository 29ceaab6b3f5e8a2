//! What lies where in the file.

use std::ops::Range;

use lamella_file_metadata::MAGIC;
use serde::Serialize;

use crate::Inspector;
use crate::chunk::ChunkEntry;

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
#[non_exhaustive]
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
    /// Bytes that the footer may mention where it is encrypted with a key that is missing.
    NeedsKey,
    /// The file's metadata.
    Footer,
    /// The footer's length and the closing magic.
    Trailer,
}

impl Inspector {
    /// The whole file, with no gap or overlap. Neighbours of one kind are joined, but for the pages
    /// of different row groups.
    pub fn map(&self) -> Vec<Region> {
        let row_groups = 0..self.footer().row_groups().len();
        let mut regions: Vec<_> = row_groups.flat_map(|number| self.regions(number)).collect();
        regions.sort_by_key(|region| region.bytes.start);
        let footer = self.footer_range();
        let has_hidden_columns = !self.columns_without_keys().is_empty();
        let gap = if has_hidden_columns { RegionKind::NeedsKey } else { RegionKind::Unclaimed };

        let mut end = MAGIC.len() as u64;
        let mut map = vec![Region::of_file(RegionKind::Magic, 0..end)];
        for mut region in regions {
            region.bytes = region.bytes.start.max(end)..region.bytes.end.min(footer.start);
            if region.bytes.is_empty() {
                continue;
            }
            let Range { start, end: region_end } = region.bytes;
            match map.last_mut() {
                Some(last) if last.is_continued_by(&region) => last.absorb(&region),
                _ => {
                    if end < start {
                        map.push(Region::of_file(gap, end..start));
                    }
                    map.push(region);
                }
            }
            end = region_end;
        }
        if end < footer.start {
            map.push(Region::of_file(gap, end..footer.start));
        }
        let trailer = footer.end..self.file().source().len();
        map.push(Region::of_file(RegionKind::Footer, footer));
        map.push(Region::of_file(RegionKind::Trailer, trailer));
        map
    }

    /// Each chunk, Bloom filter and index of a row group, just as the footer states it.
    pub fn regions(&self, row_group: usize) -> Vec<Region> {
        let footer = self.footer();
        let has_rows = footer.row_groups().get(row_group).is_some_and(|group| group.num_rows > 0);
        let columns = 0..if has_rows { footer.schema().num_columns() } else { 0 };
        let chunks = columns.filter_map(|column| self.chunk_entry(row_group, column).ok());
        chunks.flat_map(|chunk| chunk.regions()).flatten().collect()
    }
}

impl Region {
    fn of_file(kind: RegionKind, bytes: Range<u64>) -> Self {
        Self { kind, bytes, row_group: None, column: None }
    }

    /// Within a row group there may be a gap, since some writers leave a copy of each chunk's
    /// metadata after it.
    fn is_continued_by(&self, next: &Self) -> bool {
        let touches = self.bytes.end == next.bytes.start;
        let joins_row_groups = self.kind != RegionKind::Pages && touches;
        self.kind == next.kind && (self.row_group == next.row_group || joins_row_groups)
    }

    fn absorb(&mut self, next: &Self) {
        self.bytes.end = next.bytes.end;
        self.column = None;
        if self.row_group != next.row_group {
            self.row_group = None;
        }
    }
}

impl ChunkEntry<'_> {
    pub fn regions(&self) -> [Option<Region>; 4] {
        let parts = [
            (RegionKind::Pages, self.chunk.location().ok().map(|location| location.range)),
            (RegionKind::BloomFilter, self.bloom_range()),
            (RegionKind::ColumnIndex, self.column_index_range()),
            (RegionKind::OffsetIndex, self.offset_index_range()),
        ];
        parts.map(|(kind, bytes)| {
            let bytes = bytes.filter(|bytes| !bytes.is_empty())?;
            Some(Region { kind, bytes, row_group: Some(self.row_group), column: Some(self.column) })
        })
    }
}

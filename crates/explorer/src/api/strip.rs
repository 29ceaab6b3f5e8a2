//! The strips of the map, with no more stretches than a screen can show.

use std::ops::Range;

use lamella_inspect::Inspector;
use lamella_inspect::model::{Region, RegionKind};
use serde::Serialize;

use crate::error::{Error, Result};

/// With more stretches than this, neighbours are joined until each is this fraction of the strip.
const FINEST: usize = 200;

#[derive(Serialize)]
pub(super) struct Strip {
    bytes: Range<u64>,
    stretches: Vec<Stretch>,
}

#[derive(Serialize)]
struct Stretch {
    kind: StretchKind,
    bytes: Range<u64>,
    /// The row groups, columns or pages in it.
    numbers: Option<Range<usize>>,
    /// The path of its one column.
    name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum StretchKind {
    Chunk,
    Dictionary,
    Data,
    #[serde(untagged)]
    Region(RegionKind),
}

/// What one byte belongs to.
#[derive(Serialize)]
pub(super) struct Spot {
    #[serde(flatten)]
    region: Region,
    page: Option<usize>,
}

pub(super) fn of_file(map: &[Region]) -> Strip {
    Strip::new(map.iter().map(|region| {
        let number = region.row_group.filter(|_| region.kind == RegionKind::Pages);
        Stretch::new(StretchKind::Region(region.kind), region.bytes.clone(), number)
    }))
}

pub(super) fn of_row_group(inspector: &Inspector, group: usize) -> Strip {
    let mut chunks = inspector.regions(group);
    chunks.retain(|region| region.kind == RegionKind::Pages);
    chunks.sort_by_key(|chunk| chunk.bytes.start);
    let mut strip = Strip::new(
        chunks.into_iter().map(|it| Stretch::new(StretchKind::Chunk, it.bytes, it.column)),
    );
    let schema = inspector.file().footer().schema();
    for stretch in &mut strip.stretches {
        let only = stretch.numbers.clone().filter(|columns| columns.len() == 1);
        stretch.name = only.map(|column| schema.column(column.start).path().join("."));
    }
    strip
}

pub(super) fn of_chunk(inspector: &Inspector, group: usize, column: usize) -> Result<Strip> {
    let pages = inspector.page_places(group, column)?;
    let chunk = inspector.chunk(group, column)?.bytes.unwrap_or_default();
    // What follows a damaged header is no page that can be told.
    let rest = pages.last().map_or(chunk.start, |page| page.bytes.end)..chunk.end;
    let mut stretches = Vec::new();
    for (number, page) in pages.into_iter().enumerate() {
        let kind = if page.is_dictionary { StretchKind::Dictionary } else { StretchKind::Data };
        stretches.push(Stretch::new(kind, page.bytes, Some(number)));
    }
    if !rest.is_empty() {
        stretches.push(Stretch::new(StretchKind::Region(RegionKind::Unclaimed), rest, None));
    }
    Ok(Strip::new(stretches.into_iter()))
}

/// The smallest thing that holds the byte `at`.
pub(super) fn spot(inspector: &Inspector, map: &[Region], at: u64) -> Result<Spot> {
    let holds = |region: &Region| region.bytes.contains(&at);
    let coarse = map.iter().find(|it| holds(it)).ok_or(Error::Missing("byte"))?;
    let groups = match (coarse.row_group, coarse.kind) {
        (Some(group), _) => group..group + 1,
        (_, RegionKind::BloomFilter | RegionKind::ColumnIndex | RegionKind::OffsetIndex) => {
            0..inspector.file().footer().row_groups().len()
        }
        _ => 0..0,
    };
    let fine = groups.flat_map(|group| inspector.regions(group)).find(holds);
    let mut spot = Spot { region: fine.unwrap_or_else(|| coarse.clone()), page: None };
    if let Region {
        kind: RegionKind::Pages, row_group: Some(group), column: Some(column), ..
    } = spot.region
    {
        let pages = inspector.page_places(group, column).unwrap_or_default();
        if let Some(number) = pages.iter().position(|page| page.bytes.contains(&at)) {
            spot.page = Some(number);
            spot.region.bytes = pages[number].bytes.clone();
        }
    }
    Ok(spot)
}

impl Strip {
    /// `stretches` are in the order of their bytes.
    fn new(stretches: impl Iterator<Item = Stretch>) -> Self {
        let mut stretches: Vec<_> = stretches.collect();
        let end = stretches.iter().map(|it| it.bytes.end).max().unwrap_or(0);
        let bytes = stretches.first().map_or(0, |it| it.bytes.start)..end;
        if stretches.len() > FINEST {
            let least = (bytes.end - bytes.start).div_ceil(FINEST as u64);
            let is_small = |it: &Stretch| it.len() < least && !it.is_landmark();
            stretches.dedup_by(|next, last| {
                let joins = is_small(last) && is_small(next);
                if joins {
                    last.absorb(next);
                }
                joins
            });
        }
        Self { bytes, stretches }
    }
}

impl Stretch {
    fn new(kind: StretchKind, bytes: Range<u64>, number: Option<usize>) -> Self {
        Self { kind, bytes, numbers: number.map(|it| it..it + 1), name: None }
    }

    fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// Whether it is drawn alone however small it is.
    fn is_landmark(&self) -> bool {
        use RegionKind::{Footer, Magic, Trailer};
        let is_first_page = self.kind == StretchKind::Dictionary && self.numbers == Some(0..1);
        is_first_page || matches!(self.kind, StretchKind::Region(Magic | Footer | Trailer))
    }

    fn absorb(&mut self, next: &Self) {
        self.bytes.end = self.bytes.end.max(next.bytes.end);
        match (&mut self.numbers, &next.numbers) {
            (Some(own), Some(more)) => *own = own.start.min(more.start)..own.end.max(more.end),
            (None, Some(_)) => {
                self.kind = next.kind;
                self.numbers = next.numbers.clone();
            }
            (_, None) => {}
        }
    }
}

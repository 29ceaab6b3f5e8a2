use bytes::{Buf, Bytes};
use lamella_kernels::Bits;
use lamella_page_header::{DataLayout, Encoding};
use lamella_schema::PhysicalType;

use super::levels::LevelDecoder;
use super::{Column, STEP};
use crate::Workspace;
use crate::error::Result;
use crate::values::Decoder;

/// A data page that is being read.
pub(super) struct DataPage {
    pub(super) repetition: LevelDecoder,
    pub(super) definition: LevelDecoder,
    pub(super) values: Decoder,
    /// The entries whose definition levels are yet to be read.
    pub(super) left: usize,
}

impl DataPage {
    pub(super) fn new(
        mut body: Bytes,
        layout: &DataLayout,
        column: &Column,
        previous: Vec<u8>,
    ) -> Result<Self> {
        let sections = layout.sections(&body, column.max_repetition, column.max_definition)?;
        let repetition = LevelDecoder::new(&body, sections.repetition, column.max_repetition);
        let definition = LevelDecoder::new(&body, sections.definition, column.max_definition);
        body.advance(sections.values.start);
        Ok(Self {
            repetition,
            definition,
            values: Decoder::new(
                layout.encoding,
                &column.format,
                widen_bare_bytes(body, layout, column),
                previous,
            )?,
            left: layout.entries,
        })
    }

    /// How many entries to take in one step, so that it overshoots `budget` by little.
    pub(super) fn step(&mut self, column: &Column, budget: usize) -> usize {
        let entry = column.format.width.saturating_add(self.values.rebuilt_len(STEP));
        (budget / entry.max(1)).clamp(1, STEP).min(self.left)
    }

    /// Steps over `count` entries and the values that they store.
    pub(super) fn skip(&mut self, count: usize, workspace: &mut Workspace) -> Result<()> {
        let mut values = 0;
        for done in (0..count).step_by(STEP) {
            let step = STEP.min(count - done);
            values += self
                .definition
                .read_present(step, &mut workspace.masks.present)?
                .map_or(step, Bits::count_ones);
        }
        self.left -= count;
        self.values.skip(values)
    }
}

/// Parquet.Net 1.4 stored each PLAIN 8-bit integer in one byte, not in an INT32. Where there are no
/// nulls that cannot be mistaken, since a sound page is four times as long.
fn widen_bare_bytes(values: Bytes, layout: &DataLayout, column: &Column) -> Bytes {
    let is_bare = (column.format.physical, column.format.width) == (PhysicalType::Int32, 1)
        && (layout.encoding, column.max_definition) == (Encoding::Plain, 0)
        && values.len() == layout.entries;
    if is_bare { values.iter().flat_map(|&byte| [byte, 0, 0, 0]).collect() } else { values }
}

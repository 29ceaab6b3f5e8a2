use bytes::Bytes;
use lamella_kernels::Bits;
use lamella_page_header::DataLayout;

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
        body: &Bytes,
        layout: &DataLayout,
        column: &Column,
        previous: Vec<u8>,
    ) -> Result<Self> {
        let sections = layout.sections(body, column.max_repetition, column.max_definition)?;
        Ok(Self {
            repetition: LevelDecoder::new(body, sections.repetition, column.max_repetition),
            definition: LevelDecoder::new(body, sections.definition, column.max_definition),
            values: Decoder::new(
                layout.encoding,
                &column.format,
                body.slice(sections.values),
                previous,
            )?,
            left: layout.entries,
        })
    }

    /// How many entries to take in one step, so that it overshoots `budget` by little.
    pub(super) fn step(&mut self, column: &Column, budget: usize) -> usize {
        let entry = column.format.width + self.values.rebuilt_len();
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

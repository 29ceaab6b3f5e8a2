use bytes::{Buf, Bytes};
use lamella_kernels::Bits;
use lamella_page_header::{DataLayout, Encoding};
use lamella_schema::PhysicalType;

use super::levels::LevelDecoder;
use crate::column::LeafColumn;
use crate::error::Result;
use crate::values::{Decoder, Direct, PlainByteArrays};
use crate::windows::Body;
use crate::{Pool, Quirks, Workspace};

/// The most level entries that are decoded in one step.
pub(super) const STEP: usize = 16 << 10;

/// A data page that is being read.
pub(super) struct DataPage {
    pub(super) repetition: LevelDecoder,
    pub(super) definition: LevelDecoder,
    pub(super) values: Decoder,
    pub(super) entries: usize,
    /// The entries whose definition levels are yet to be read.
    pub(super) left: usize,
}

impl DataPage {
    pub(super) fn new(
        mut body: Body,
        layout: &DataLayout,
        column: &LeafColumn,
        quirks: Quirks,
        previous: Vec<u8>,
        pool: &Pool,
    ) -> Result<Self> {
        let sections = loop {
            match layout.sections(&body.bytes, column.max_repetition, column.max_definition) {
                Ok(sections) => break sections,
                Err(lamella_page_header::Error::LevelsOverrun)
                    if body.extend(body.bytes.len())? => {}
                Err(error) => return Err(error.into()),
            }
        };
        let Body { mut bytes, rest } = body;
        let repetition = LevelDecoder::new(&bytes, sections.repetition, column.max_repetition);
        let definition = LevelDecoder::new(&bytes, sections.definition, column.max_definition);
        bytes.advance(sections.values.start);
        if quirks.stores_bare_bytes {
            bytes = widen_bare_bytes(bytes, layout, column, pool)?;
        }
        let values = match rest {
            Some(_) => Decoder::Direct(Direct::ByteArrays(PlainByteArrays::new(bytes, rest))),
            None => Decoder::new(layout.encoding, &column.format, bytes, previous)?,
        };
        Ok(Self { repetition, definition, values, entries: layout.entries, left: layout.entries })
    }

    /// Whether setting up a mask for it would cost more than it saves.
    pub(super) fn is_small(&self) -> bool {
        self.entries < 400
    }

    /// How many entries to take in one step, so that it overshoots `budget` by little.
    pub(super) fn step(&mut self, column: &LeafColumn, budget: usize) -> usize {
        let mut entry = column.format.width.saturating_add(self.values.rebuilt_len(STEP));
        if let Decoder::Direct(Direct::ByteArrays(values)) = &self.values {
            entry += values.bytes_to_decompress().checked_div(self.left).unwrap_or(0);
        }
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

/// Gives each bare byte its INT32. Where there are no nulls, a page of them has a quarter of the
/// usual length.
fn widen_bare_bytes(
    values: Bytes,
    layout: &DataLayout,
    column: &LeafColumn,
    pool: &Pool,
) -> Result<Bytes> {
    let is_bare = (column.format.physical, column.format.width) == (PhysicalType::Int32, 1)
        && (layout.encoding, column.max_definition) == (Encoding::Plain, 0)
        && values.len() == layout.entries;
    if !is_bare {
        return Ok(values);
    }
    let mut wide = pool.block(values.len() * size_of::<i32>())?;
    for (int, byte) in wide.as_chunks_mut().0.iter_mut().zip(values) {
        *int = [byte, 0, 0, 0];
    }
    Ok(wide.into_bytes())
}

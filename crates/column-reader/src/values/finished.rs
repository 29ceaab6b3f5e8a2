use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use bytemuck::cast_slice;
use lamella_kernels::{Bitmap, SPACING_SLACK, compress};

use super::views::{self, View};
use super::{Dictionary, Format};
use crate::error::Result;
use crate::{Block, Pool, ensure_room};
use lamella_kernels::Bits;

/// The decoded values of one leaf column, not yet in an Arrow layout.
#[derive(Clone, Debug)]
pub struct Values {
    pub(crate) format: Format,
    /// Keys if there is a dictionary. The slot of a null is valid, but means nothing.
    pub(crate) slots: Buffer,
    pub(crate) len: usize,
    pub(crate) nulls: Option<NullBuffer>,
    /// What views point into.
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) dictionary: Option<Arc<Dictionary>>,
    /// The chunk's dictionary, if the slots are not keys but its order has a meaning.
    pub(crate) order: Option<Arc<Dictionary>>,
    pub(crate) pool: Pool,
}

impl Values {
    /// The `len` values in `slots`, whose views point into `buffers`.
    pub(crate) fn without_nulls(
        format: Format,
        slots: Block,
        len: usize,
        buffers: Vec<Buffer>,
        pool: &Pool,
    ) -> Self {
        let slots = slots.into_buffer();
        Self {
            format,
            slots,
            len,
            nulls: None,
            buffers,
            dictionary: None,
            order: None,
            pool: pool.clone(),
        }
    }

    /// The number of slots.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no slots.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Which slots are valid, if some are not.
    pub fn nulls(&self) -> Option<&NullBuffer> {
        self.nulls.as_ref()
    }

    /// The most bytes that a value takes once its key is looked up; 0 if there are no keys.
    pub fn longest_entry(&self) -> usize {
        self.dictionary.as_ref().map_or(0, |dictionary| self.format.width + dictionary.longest)
    }

    /// The slots at which `mask` is set.
    ///
    /// # Panics
    /// If the mask has another length.
    pub fn filter(&self, mask: &BooleanBuffer) -> Result<Self> {
        let mask = Bits::from(mask);
        let width = self.width();
        let len = mask.count_ones();
        let mut slots = self.pool.block(len * width + SPACING_SLACK)?;
        compress(width, &self.slots, mask, &mut slots);
        slots.truncate(len * width);
        ensure_room(len / 8)?;
        let nulls = self.nulls.as_ref().map(|nulls| {
            let mut kept = Bitmap::with_capacity(len);
            kept.extend_selected(Bits::from(nulls.inner()), mask);
            NullBuffer::new(kept.into())
        });
        Ok(Self { slots: slots.into_buffer(), len, nulls, ..self.clone() })
    }

    /// The slots in `range`.
    ///
    /// # Panics
    /// If it reaches past the end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let slots =
            self.slots.slice_with_length(range.start * self.width(), range.len() * self.width());
        let nulls = self.nulls.as_ref().map(|nulls| nulls.slice(range.start, range.len()));
        Self { slots, len: range.len(), nulls, ..self.clone() }
    }

    /// The bytes of each slot.
    pub(crate) fn width(&self) -> usize {
        if self.dictionary.is_some() { size_of::<u32>() } else { self.format.width }
    }

    /// The slots as views. None, if they are something else.
    pub(crate) fn views(&self) -> &[View] {
        if self.format.has_views() && self.dictionary.is_none() {
            cast_slice(&self.slots)
        } else {
            &[]
        }
    }

    /// How many of the first slots hold at most `most` distinct byte arrays or keys.
    pub(crate) fn slots_within_distinct(&self, most: usize) -> usize {
        let entries = self.dictionary.as_ref().map_or(self.len, |dictionary| dictionary.len);
        if entries.min(self.len) <= most {
            return self.len;
        }
        let mut distinct = HashSet::new();
        for (index, slot) in self.slots.chunks_exact(self.width().max(1)).enumerate() {
            if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(index)) {
                continue;
            }
            let view = self.views().get(index);
            distinct.insert(view.map_or(slot, |view| views::value(view, &self.buffers)));
            if distinct.len() > most {
                return index;
            }
        }
        self.len
    }

    /// Puts the values themselves in place of any keys.
    pub(crate) fn look_up(&mut self) -> Result<()> {
        if let Some(dictionary) = self.dictionary.take() {
            let mut slots = self.pool.block(self.len * self.format.width)?;
            match dictionary.len {
                0 => slots.fill(0),
                _ => dictionary.look_up(self.format.width, cast_slice(&self.slots), &mut slots)?,
            }
            self.slots = slots.into_buffer();
            self.buffers = dictionary.buffers();
        }
        Ok(())
    }
}

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_schema::DataType;
use bytemuck::cast_slice;
use lamella_kernels::{Bitmap, SPACING_SLACK, compress};

use super::views::View;
use super::{Dictionary, Format};
use crate::arrays::{self};
use crate::error::Result;
use crate::{Pool, ensure_room};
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
    pub(crate) pool: Pool,
}

/// Values that are still dictionary-encoded.
#[derive(Debug)]
pub struct Keys<'a> {
    /// An index for each slot. That of a null is 0, even if the dictionary is empty.
    pub indexes: &'a [u32],
    /// The chunk's dictionary: the same `Arc` from batch to batch.
    pub dictionary: ArrayRef,
}

impl Values {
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

    /// The indexes and their dictionary as `data_type`, if the values are still encoded.
    pub fn keys(&self, data_type: &DataType) -> Result<Option<Keys<'_>>> {
        let Some(dictionary) = &self.dictionary else { return Ok(None) };
        let dictionary = arrays::dictionary_values(dictionary, self.format, data_type, &self.pool)?;
        Ok(Some(Keys { indexes: cast_slice(&self.slots), dictionary }))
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

    /// The values as an array of `data_type`, which is the type of the field that was read.
    pub fn into_array(self, data_type: &DataType) -> Result<ArrayRef> {
        arrays::leaf(self, data_type)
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

    /// Puts the values themselves in place of any keys.
    pub(crate) fn look_up(&mut self) -> Result<()> {
        if let Some(dictionary) = self.dictionary.take() {
            let mut slots = self.pool.block(self.len * self.format.width)?;
            match dictionary.len {
                0 => slots.fill(0),
                _ => dictionary.look_up(self.format.width, cast_slice(&self.slots), &mut slots)?,
            }
            (self.slots, self.buffers) = (slots.into_buffer(), dictionary.buffers());
        }
        Ok(())
    }
}

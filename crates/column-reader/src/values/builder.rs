//! The slots of one array, as values are appended to it.

use std::sync::Arc;

use arrow_buffer::NullBuffer;
use bytemuck::cast_slice;
use lamella_kernels::{Bitmap, Bits, SPACING_SLACK, expand};

use super::heap::Heap;
use super::passes::{BLOCK_BYTES, DensePass, KEY, PassBuffers, are_few, refer_to};
use super::{Decoder, Dictionary, Format, Values, views};
use crate::error::{ErrorKind, Result};
use crate::memory::{Growing, Pool};

/// Some consecutive slots of a page.
#[derive(Clone, Copy)]
pub(crate) struct PageSlots<'a> {
    pub(crate) len: usize,
    /// Which of them have a stored value, unless all do.
    pub(crate) valid: Option<Bits<'a>>,
    /// Which of them are wanted, unless all are.
    pub(crate) keep: Option<Bits<'a>>,
}

/// The slots of one array, as they are appended.
pub(crate) struct Builder {
    format: Format,
    slots: Growing,
    len: usize,
    /// Absent until there is a null.
    validity: Option<Bitmap>,
    heap: Heap,
    /// How many slots have been measured exactly.
    measured_slots: usize,
    /// The total length of the values in those slots.
    measured_bytes: usize,
    content: SlotContent,
}

enum SlotContent {
    Values,
    /// Keys, for as long as every page uses the same dictionary.
    Keys(Option<Arc<Dictionary>>),
}

impl Builder {
    /// A builder with room for `capacity` slots, which holds dictionary `keys` if it can.
    #[inline(always)]
    pub(crate) fn new(format: Format, capacity: usize, keys: bool, pool: &Pool) -> Result<Self> {
        let content = if keys { SlotContent::Keys(None) } else { SlotContent::Values };
        let width = if keys { KEY } else { format.width };
        let slots = Growing::with_capacity(capacity.saturating_mul(width), pool)?;
        Ok(Self {
            format,
            slots,
            len: 0,
            validity: None,
            heap: Heap::new(pool),
            measured_slots: 0,
            measured_bytes: 0,
            content,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn pool(&self) -> &Pool {
        &self.heap.pool
    }

    fn width(&self) -> usize {
        match self.content {
            SlotContent::Values => self.format.width,
            SlotContent::Keys(_) => KEY,
        }
    }

    /// The bytes of the slots and of the values that they refer to. It may overstate, but only if
    /// the result is within `budget`.
    pub(crate) fn weight(&mut self, budget: usize) -> usize {
        if self.slots.len() + self.heap.bound > budget && self.heap.bound > 0 {
            self.measured_bytes +=
                views::total_len(&cast_slice(&self.slots)[self.measured_slots..]);
            self.measured_slots = self.len;
            self.heap.bound = self.measured_bytes;
        }
        self.slots.len() + self.heap.bound
    }

    /// Consumes the values of `slots`, and appends the slots that are wanted.
    pub(crate) fn append(
        &mut self,
        decoder: &mut Decoder,
        dictionary: Option<&Arc<Dictionary>>,
        slots: PageSlots<'_>,
        buffers: &mut PassBuffers,
    ) -> Result<()> {
        self.settle_content(decoder, dictionary)?;
        let block_len = self.block_len(decoder, slots).max(1);
        for start in (0..slots.len).step_by(block_len) {
            let range = start..slots.len.min(start + block_len);
            let block = PageSlots {
                len: range.len(),
                valid: slots.valid.map(|valid| valid.slice(range.clone())),
                keep: slots.keep.map(|keep| keep.slice(range)),
            };
            self.append_block(decoder, dictionary, block, buffers)?;
        }
        Ok(())
    }

    /// How many of `slots` go through the passes at a time.
    #[inline]
    fn block_len(&self, decoder: &Decoder, slots: PageSlots<'_>) -> usize {
        let value_bytes = self.width().max(self.format.stored).max(KEY);
        let fitting = (BLOCK_BYTES / value_bytes).next_multiple_of(64);
        match (decoder, slots.valid, slots.keep) {
            // The dictionary's decoder has blocks of its own.
            (Decoder::Indexes(_), None, None) => slots.len,
            (Decoder::Indexes(_), _, Some(keep)) if are_few(keep.count_ones(), slots.len) => {
                slots.len
            }
            // Nulls take no room between the passes.
            (_, Some(valid), None) if slots.len > fitting && valid.count_ones() <= fitting => {
                slots.len
            }
            _ => fitting.min(slots.len),
        }
    }

    #[inline]
    fn append_block(
        &mut self,
        decoder: &mut Decoder,
        dictionary: Option<&Arc<Dictionary>>,
        block: PageSlots<'_>,
        buffers: &mut PassBuffers,
    ) -> Result<()> {
        let PassBuffers { stages, dense, kept_values, kept_validity } = buffers;
        let stored = block.valid.map_or(block.len, Bits::count_ones);
        let kept_slots = block.keep.map_or(block.len, Bits::count_ones);
        if kept_slots == 0 {
            return decoder.skip(stored);
        }

        // From here, `valid` has a bit for each kept slot, and `keep` one for each stored value.
        let mut valid = block.valid.filter(|_| stored < block.len);
        let mut keep = block.keep.filter(|_| kept_slots < block.len);
        if let Some((all_valid, all_keep)) = valid.zip(keep) {
            kept_validity.clear().extend_selected(all_valid, all_keep);
            kept_values.clear().extend_selected(all_keep, all_valid);
            valid = Some(kept_validity.bits());
            keep = Some(kept_values.bits());
        }
        let values = match keep {
            Some(_) => valid.map_or(kept_slots, Bits::count_ones),
            None => stored,
        };
        let valid = valid.filter(|_| values < kept_slots);
        self.push_validity(kept_slots, valid)?;

        let width = self.width();
        let gives_keys = matches!(self.content, SlotContent::Keys(_));
        let pass = DensePass {
            format: &self.format,
            heap: &mut self.heap,
            stages,
            stored,
            keep,
            gives_keys,
        };
        let out = self.slots.grow(kept_slots * width)?;
        if values == 0 || width == 0 {
            out.fill(0);
            return decoder.skip(stored);
        }
        let Some(valid) = valid else { return pass.run(decoder, dictionary, out) };
        let dense = dense.room(values * width + SPACING_SLACK)?;
        pass.run(decoder, dictionary, &mut dense[..values * width])?;
        expand(width, dense, valid, out);
        Ok(())
    }

    fn push_validity(&mut self, count: usize, valid: Option<Bits<'_>>) -> Result<()> {
        self.len += count;
        if valid.is_none() && self.validity.is_none() {
            return Ok(());
        }
        let room = self.slots.capacity().checked_div(self.width()).unwrap_or(0).max(self.len);
        let validity = self.validity.get_or_insert_default();
        validity.try_reserve(room).map_err(|_| ErrorKind::OutOfMemory(room / 8))?;
        match valid {
            Some(valid) => {
                validity.push_ones(self.len - count - validity.len());
                validity.extend(valid);
            }
            None => validity.push_ones(count),
        }
        Ok(())
    }

    /// Goes over from keys to values, if the next page does not use the same dictionary.
    fn settle_content(
        &mut self,
        decoder: &Decoder,
        dictionary: Option<&Arc<Dictionary>>,
    ) -> Result<()> {
        let SlotContent::Keys(used) = &mut self.content else { return Ok(()) };
        if let (Decoder::Indexes(_), Some(dictionary)) = (decoder, dictionary)
            && Arc::ptr_eq(used.get_or_insert_with(|| dictionary.clone()), dictionary)
        {
            return Ok(());
        }
        let width = self.format.width;
        let values = Growing::with_capacity(
            (self.slots.capacity() / KEY).saturating_mul(width),
            &self.heap.pool,
        )?;
        let keys = std::mem::replace(&mut self.slots, values);
        let out = self.slots.grow(self.len * width)?;
        match used.take().filter(|dictionary| dictionary.len > 0) {
            Some(dictionary) => {
                dictionary.look_up(width, cast_slice(&keys), out)?;
                refer_to(&dictionary, &mut self.heap, out);
            }
            None => out.fill(0),
        }
        self.content = SlotContent::Values;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> Values {
        let nulls = self.validity.map(|validity| NullBuffer::new(validity.into()));
        let dictionary = match self.content {
            SlotContent::Keys(dictionary) => dictionary,
            SlotContent::Values => None,
        };
        let slots = self.slots.into_buffer();
        let (buffers, pool) = self.heap.finish();
        Values {
            format: self.format,
            slots,
            len: self.len,
            nulls,
            buffers,
            dictionary,
            order: None,
            pool,
        }
    }
}

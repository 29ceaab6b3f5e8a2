//! The passes from a page's values to the slots of one array.

use std::sync::Arc;

use arrow_buffer::NullBuffer;
use bytemuck::{cast_slice, cast_slice_mut};
use lamella_kernels::{Bitmap, Bits, SPACING_SLACK, compress, expand};

use super::heap::Heap;
use super::{Decoder, Dictionary, Format, Values, views};
use crate::ErrorKind;
use crate::error::Result;
use crate::memory::{Growing, Pool, Scratch};

/// The bytes that go through the passes at a time, so that each finds them in the L1 cache.
const BLOCK_BYTES: usize = 16 << 10;
const KEY: usize = size_of::<u32>();

/// The memory between the passes.
#[derive(Default)]
pub(crate) struct PassBuffers {
    stages: Stages,
    dense: Scratch,
    kept_values: Bitmap,
    kept_validity: Bitmap,
}

#[derive(Default)]
struct Stages {
    indexes: Scratch,
    stored: Scratch,
    kept: Scratch,
}

/// The slots of one array, as they are appended.
pub(crate) struct Builder {
    format: Format,
    slots: Growing,
    len: usize,
    /// Absent until there is a null.
    validity: Option<Bitmap>,
    heap: Heap,
    /// How many slots have been measured exactly, and their values' total length.
    measured: (usize, usize),
    content: Content,
}

enum Content {
    Values,
    /// Keys, for as long as every page uses the same dictionary.
    Keys(Option<Arc<Dictionary>>),
}

impl Builder {
    /// A builder with room for `capacity` slots, which holds dictionary `keys` if it can.
    #[inline(always)]
    pub(crate) fn new(format: Format, capacity: usize, keys: bool, pool: &Pool) -> Result<Self> {
        let (content, width) =
            if keys { (Content::Keys(None), KEY) } else { (Content::Values, format.width) };
        let slots = Growing::with_capacity(capacity.saturating_mul(width), pool)?;
        Ok(Self {
            format,
            slots,
            len: 0,
            validity: None,
            heap: Heap::new(pool),
            measured: (0, 0),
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
            Content::Values => self.format.width,
            Content::Keys(_) => KEY,
        }
    }

    /// The bytes of the slots and of the values that they refer to. It may overstate, but only if
    /// the result is within `budget`.
    pub(crate) fn weight(&mut self, budget: usize) -> usize {
        if self.slots.len() + self.heap.bound > budget && self.heap.bound > 0 {
            let (slots, bytes) = self.measured;
            self.heap.bound = bytes + views::total_len(&cast_slice(&self.slots)[slots..]);
            self.measured = (self.len, self.heap.bound);
        }
        self.slots.len() + self.heap.bound
    }

    /// Consumes the values of `count` slots, those that are `valid`, and appends the slots to `keep`.
    pub(crate) fn append(
        &mut self,
        decoder: &mut Decoder,
        dictionary: Option<&Arc<Dictionary>>,
        count: usize,
        [valid, keep]: [Option<Bits<'_>>; 2],
        scratch: &mut PassBuffers,
    ) -> Result<()> {
        self.settle_content(decoder, dictionary)?;
        let width = self.width();
        let fitting = (BLOCK_BYTES / width.max(self.format.stored).max(KEY)).next_multiple_of(64);
        let block = match (&decoder, valid, keep) {
            (Decoder::Indexes(_), None, None) => count,
            (_, Some(valid), None) if count > fitting && valid.count_ones() <= fitting => count,
            _ => fitting.min(count),
        };
        let PassBuffers { stages, dense, kept_values, kept_validity } = scratch;
        for start in (0..count).step_by(block.max(1)) {
            let range = start..count.min(start + block.max(1));
            let [valid, keep] =
                [valid, keep].map(|mask| mask.map(|mask| mask.slice(range.clone())));
            let stored = valid.map_or(range.len(), Bits::count_ones);
            let slots = keep.map_or(range.len(), Bits::count_ones);
            if slots == 0 {
                decoder.skip(stored)?;
                continue;
            }
            let (valid, keep) = match (
                valid.filter(|_| stored < range.len()),
                keep.filter(|_| slots < range.len()),
            ) {
                (Some(valid), Some(keep)) => {
                    kept_validity.clear().extend_selected(valid, keep);
                    kept_values.clear().extend_selected(keep, valid);
                    (Some(kept_validity.bits()), Some(kept_values.bits()))
                }
                either => either,
            };
            let values =
                if keep.is_some() { valid.map_or(slots, Bits::count_ones) } else { stored };
            let valid = valid.filter(|_| values < slots);
            self.push_validity(slots, valid)?;

            let keys = matches!(self.content, Content::Keys(_));
            let mut pass =
                Pass { format: &self.format, heap: &mut self.heap, stages, stored, keep };
            let out = self.slots.grow(slots * width)?;
            match valid {
                _ if values == 0 || width == 0 => {
                    out.fill(0);
                    decoder.skip(stored)?;
                }
                None => pass.run(decoder, dictionary, keys, out)?,
                Some(valid) => {
                    let dense = dense.room(values * width + SPACING_SLACK)?;
                    pass.run(decoder, dictionary, keys, &mut dense[..values * width])?;
                    expand(width, dense, valid, out);
                }
            }
        }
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
        let Content::Keys(used) = &mut self.content else { return Ok(()) };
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
        self.content = Content::Values;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn finish(self) -> Values {
        let nulls = self.validity.map(|validity| NullBuffer::new(validity.into()));
        let dictionary = match self.content {
            Content::Keys(dictionary) => dictionary,
            Content::Values => None,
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

/// Makes `views` that were copied from `dictionary` point at its place in `heap`.
fn refer_to(dictionary: &Dictionary, heap: &mut Heap, views: &mut [u8]) {
    heap.bound += views.len() / views::VIEW * dictionary.longest;
    if let Some(buffer @ 1..) = dictionary.heap.as_ref().map(|bytes| heap.attach(bytes)) {
        views::rebase(cast_slice_mut(views), buffer);
    }
}

/// Takes `stored` values from a decoder to the dense slots of those to `keep`.
struct Pass<'a> {
    format: &'a Format,
    heap: &'a mut Heap,
    stages: &'a mut Stages,
    stored: usize,
    keep: Option<Bits<'a>>,
}

impl Pass<'_> {
    fn run(
        &mut self,
        decoder: &mut Decoder,
        dictionary: Option<&Arc<Dictionary>>,
        keys: bool,
        out: &mut [u8],
    ) -> Result<()> {
        let Self { format, heap, stored: count, keep, .. } = self;
        let Stages { indexes, stored, kept } = self.stages;
        match decoder {
            Decoder::Direct(decoder) if keep.is_none() && format.conversion.is_none() => {
                decoder.read(format, heap, indexes, out)?;
            }
            Decoder::Direct(decoder) => {
                let values = decoder.take(*count, format, heap, indexes, stored)?;
                match (format.conversion, *keep) {
                    (Some(conversion), _) => {
                        let values = select(format.stored, values, *keep, kept)?;
                        conversion.apply(values, format.stored, out, format.width)?
                    }
                    (None, Some(keep)) => {
                        compress(format.stored, values, keep, out);
                    }
                    (None, None) => out.copy_from_slice(values),
                }
            }
            Decoder::Indexes(decoder) => {
                let dictionary = dictionary.ok_or(ErrorKind::NoDictionary)?;
                if keep.is_some() {
                    let indexes = indexes.room(*count * KEY)?;
                    decoder.read_indexes(dictionary.len, cast_slice_mut(indexes))?;
                    match select(KEY, indexes, *keep, kept)? {
                        indexes if keys => out.copy_from_slice(indexes),
                        indexes => dictionary.look_up(format.width, cast_slice(indexes), out)?,
                    }
                } else if keys {
                    decoder.read_indexes(dictionary.len, cast_slice_mut(out))?;
                } else {
                    let indexes = cast_slice_mut(indexes.room(BLOCK_BYTES / 4)?);
                    decoder.read_bytes(format.width, &dictionary.slots, out, indexes)?;
                }
                if !keys {
                    refer_to(dictionary, heap, out);
                }
            }
        }
        Ok(())
    }
}

fn select<'a>(
    width: usize,
    values: &'a [u8],
    keep: Option<Bits<'_>>,
    scratch: &'a mut Scratch,
) -> Result<&'a [u8]> {
    let Some(keep) = keep else { return Ok(values) };
    let kept = scratch.room(values.len() + SPACING_SLACK)?;
    let count = compress(width, values, keep, kept);
    Ok(&kept[..count * width])
}

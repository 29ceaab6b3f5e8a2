//! The passes from a page's stored values to dense slots: decode, select, and convert or look up.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use lamella_kernels::{Bitmap, Bits, POSITIONS_SLACK, SPACING_SLACK, compress};

use super::heap::Heap;
use super::{Decoder, Dictionary, Direct, Format, views};
use crate::error::{ErrorKind, Result};
use crate::memory::Scratch;

/// The bytes that go through the passes at a time, so that each finds them in the L1 cache.
pub(super) const BLOCK_BYTES: usize = 16 << 10;
/// The size of a dictionary key.
pub(super) const KEY: usize = size_of::<u32>();

/// The memory between the passes.
#[derive(Default)]
pub(crate) struct PassBuffers {
    pub(super) stages: Stages,
    /// Slots without their nulls.
    pub(super) dense: Scratch,
    pub(super) kept_values: Bitmap,
    pub(super) kept_validity: Bitmap,
}

/// The memory of a [`DensePass`].
#[derive(Default)]
pub(super) struct Stages {
    /// Dictionary indexes, or the lengths of byte arrays.
    indexes: Scratch,
    stored: Scratch,
    kept: Scratch,
}

/// Takes some stored values from a decoder, and writes a slot for each one that is wanted.
pub(super) struct DensePass<'a> {
    pub(super) format: &'a Format,
    pub(super) heap: &'a mut Heap,
    pub(super) stages: &'a mut Stages,
    /// How many values to take.
    pub(super) stored: usize,
    /// Which of them are wanted, unless all are.
    pub(super) keep: Option<Bits<'a>>,
    /// Whether dictionary indexes are left as they are, and not looked up.
    pub(super) gives_keys: bool,
}

impl DensePass<'_> {
    pub(super) fn run(
        self,
        decoder: &mut Decoder,
        dictionary: Option<&Arc<Dictionary>>,
        out: &mut [u8],
    ) -> Result<()> {
        match decoder {
            Decoder::Direct(decoder) => self.read_values(decoder, out),
            Decoder::Indexes(decoder) => {
                self.read_indexes(decoder, dictionary.ok_or(ErrorKind::NoDictionary)?, out)
            }
        }
    }

    #[inline]
    fn read_values(self, decoder: &mut Direct, out: &mut [u8]) -> Result<()> {
        let Self { format, heap, stages, stored, keep, .. } = self;
        if keep.is_none() && format.conversion.is_none() {
            return decoder.read(format, heap, &mut stages.indexes, out);
        }
        let values = decoder.take(stored, format, heap, &mut stages.indexes, &mut stages.stored)?;
        if let Some(conversion) = format.conversion {
            let values = select(format.stored, values, keep, &mut stages.kept)?;
            conversion.apply(values, format.stored, out, format.width)?;
        } else if let Some(keep) = keep {
            compress(format.stored, values, keep, out);
        }
        Ok(())
    }

    #[inline]
    fn read_indexes(
        self,
        decoder: &mut lamella_dictionary::Decoder<bytes::Bytes>,
        dictionary: &Dictionary,
        out: &mut [u8],
    ) -> Result<()> {
        let Self { format, heap, stages, stored, keep, gives_keys } = self;
        if let Some(keep) = keep {
            let wanted = out.len() / if gives_keys { KEY } else { format.width };
            let indexes = if are_few(wanted, stored) {
                let room = stages.indexes.room((wanted + POSITIONS_SLACK) * KEY)?;
                keep.positions(cast_slice_mut(room));
                let indexes = &mut room[..wanted * KEY];
                decoder.pick_indexes(dictionary.len, stored, cast_slice_mut(indexes))?;
                indexes
            } else {
                let indexes = stages.indexes.room(stored * KEY)?;
                decoder.read_indexes(dictionary.len, cast_slice_mut(indexes))?;
                select(KEY, indexes, Some(keep), &mut stages.kept)?
            };
            if gives_keys {
                out.copy_from_slice(indexes);
            } else {
                dictionary.look_up(format.width, cast_slice(indexes), out)?;
            }
        } else if gives_keys {
            decoder.read_indexes(dictionary.len, cast_slice_mut(out))?;
        } else {
            let indexes = cast_slice_mut(stages.indexes.room(BLOCK_BYTES / 4)?);
            decoder.read_bytes(format.width, &dictionary.slots, out, indexes)?;
        }
        if !gives_keys {
            refer_to(dictionary, heap, out);
        }
        Ok(())
    }
}

/// Whether picking out so many `wanted` indexes is quicker than unpacking `all`.
pub(super) fn are_few(wanted: usize, all: usize) -> bool {
    wanted * 32 < all
}

/// Makes `views` that were copied from `dictionary` point at its place in `heap`.
pub(super) fn refer_to(dictionary: &Dictionary, heap: &mut Heap, views: &mut [u8]) {
    heap.bound += views.len() / views::VIEW * dictionary.longest;
    if let Some(buffer @ 1..) = dictionary.heap.as_ref().map(|bytes| heap.attach(bytes)) {
        views::rebase(cast_slice_mut(views), buffer);
    }
}

/// The `values` of `width` bytes that are to be kept.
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

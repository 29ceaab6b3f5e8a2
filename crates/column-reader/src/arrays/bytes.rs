//! The layouts that views of byte arrays can be given.

use std::sync::Arc;

use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{ArrayRef, GenericByteArray, GenericByteViewArray};
use arrow_buffer::{ArrowNativeType, Buffer, OffsetBuffer};
use fearless_simd::dispatch;
use lamella_kernels::{Endian, level, resize};

use crate::error::Result;
use crate::values::views::{self, INLINE, VIEW, View, Views};
use crate::{ErrorKind, Values, ensure_room};

/// Short values are copied with up to this many bytes at once. The next overwrites the excess.
const WIDE_COPY: usize = 64;

/// The views as they are. For a string type, `values` must have been checked as text.
pub(super) fn views<T: ByteViewType>(values: Values) -> Result<ArrayRef> {
    let Values { slots, len, nulls, buffers, .. } = values;
    let pinned: usize = buffers.iter().map(Buffer::len).sum();
    #[expect(unsafe_code)]
    // SAFETY: every slot is zero or came from `views::view`, for a place that its decoder found
    // within the buffer of that number. Text was checked there, and `nulls` has a bit for each slot.
    let array =
        unsafe { GenericByteViewArray::<T>::new_unchecked(slots.into(), buffers.into(), nulls) };
    // A few rows out of large pages should not keep those pages alive.
    let sparse = pinned / 1024 > len && pinned / 64 > array.total_buffer_bytes_used();
    let sparse = sparse && ensure_room(pinned / 16).is_ok();
    Ok(Arc::new(if sparse { array.gc() } else { array }))
}

/// The values copied back to back. For a string type, `values` must have been checked as text.
pub(super) fn offsets<T: ByteArrayType<Offset: bytemuck::Pod>>(values: Values) -> Result<ArrayRef> {
    let (total, longest) = views::measure(values.views());
    T::Offset::from_usize(total).ok_or(ErrorKind::OffsetOverflow)?;
    let mut offsets = values.pool.block((values.len + 1) * size_of::<T::Offset>())?;
    let mut data = values.pool.block(total + WIDE_COPY)?;

    let (first, ends) = bytemuck::cast_slice_mut::<_, T::Offset>(&mut offsets).split_at_mut(1);
    first[0] = T::Offset::default();
    match longest {
        ..=INLINE => join_inline(values.views(), &mut data, ends),
        _ => dispatch!(level(), _ => match longest {
            ..=32 => join::<_, 32>(&values, &mut data, ends),
            _ => join::<_, WIDE_COPY>(&values, &mut data, ends),
        }),
    }
    data.truncate(total);

    #[expect(unsafe_code)]
    // SAFETY: the offsets start at zero and rise to `total`, which fits their type and is the
    // data's length. Each value was copied whole, and text was checked when it was decoded.
    let array = unsafe {
        let offsets = OffsetBuffer::new_unchecked(offsets.into_buffer().into());
        GenericByteArray::<T>::new_unchecked(offsets, data.into_buffer(), values.nulls)
    };
    Ok(Arc::new(array))
}

fn join_inline<O: ArrowNativeType>(views: &[View], out: &mut [u8], ends: &mut [O]) {
    let mut at = 0;
    for (view, end) in views.iter().zip(ends) {
        out[at..at + INLINE].copy_from_slice(&bytemuck::bytes_of(view)[VIEW - INLINE..]);
        at += views::len(view);
        *end = O::usize_as(at);
    }
}

#[inline(always)]
fn join<O: ArrowNativeType, const COPY: usize>(values: &Values, out: &mut [u8], ends: &mut [O]) {
    let views = Views::new(values.views(), &values.buffers);
    let mut at = 0;
    for (index, end) in (0..values.views().len()).zip(ends) {
        let (onward, len) = views.onward(index);
        match onward.get(..COPY) {
            Some(wide) if len <= COPY => out[at..at + COPY].copy_from_slice(wide),
            _ => out[at..at + len].copy_from_slice(&onward[..len]),
        }
        at += len;
        *end = O::usize_as(at);
    }
}

/// The values as decimals of `width` bytes.
pub(super) fn decimals(values: &Values, width: usize) -> Result<Buffer> {
    let mut slots = values.pool.block(values.len * width)?;
    for (view, slot) in values.views().iter().zip(slots.chunks_exact_mut(width)) {
        let value = views::value(view, &values.buffers);
        resize(Endian::Big, value.len(), value, width, slot)
            .ok_or(ErrorKind::DecimalOverflow(width * 8))?;
    }
    Ok(slots.into_buffer())
}

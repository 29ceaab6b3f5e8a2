//! The layouts that views of byte arrays can be given.

use std::sync::Arc;

use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{ArrayRef, GenericByteArray, GenericByteViewArray};
use arrow_buffer::{ArrowNativeType, Buffer, OffsetBuffer};
use lamella_kernels::{Endian, resize};

use crate::error::Result;
use crate::values::views::{self, INLINE};
use crate::{Block, ErrorKind, Values};

/// Short values are copied with this many bytes at once, and the next value overwrites the excess.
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
    Ok(Arc::new(if sparse { array.gc() } else { array }))
}

/// The values copied back to back. For a string type, `values` must have been checked as text.
pub(super) fn offsets<T: ByteArrayType<Offset: bytemuck::Pod>>(values: Values) -> Result<ArrayRef> {
    let total = views::total_len(values.views());
    T::Offset::from_usize(total).ok_or(ErrorKind::OffsetOverflow)?;
    let mut offsets = Block::new((values.len + 1) * size_of::<T::Offset>())?;
    let mut data = Block::new(total + WIDE_COPY)?;

    let (out, ends) = (&mut *data, bytemuck::cast_slice_mut::<_, T::Offset>(&mut offsets));
    let mut at = 0;
    ends[0] = T::Offset::default();
    for (view, end) in values.views().iter().zip(&mut ends[1..]) {
        let (len, source) = (views::len(view), views::onward(view, &values.buffers));
        if len <= INLINE {
            out[at..at + INLINE].copy_from_slice(&source[..INLINE]);
        } else if len <= WIDE_COPY && source.len() >= WIDE_COPY {
            out[at..at + WIDE_COPY].copy_from_slice(&source[..WIDE_COPY]);
        } else {
            out[at..at + len].copy_from_slice(&source[..len]);
        }
        at += len;
        *end = T::Offset::usize_as(at);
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

/// The values as decimals of `width` bytes.
pub(super) fn decimals(values: &Values, width: usize) -> Result<Buffer> {
    let mut slots = Block::new(values.len * width)?;
    for (view, slot) in values.views().iter().zip(slots.chunks_exact_mut(width)) {
        let value = views::value(view, &values.buffers);
        resize(Endian::Big, value.len(), value, width, slot)
            .ok_or(ErrorKind::DecimalOverflow(width * 8))?;
    }
    Ok(slots.into_buffer())
}

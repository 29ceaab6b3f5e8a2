//! Arrow's layouts of text and bytes, behind one interface.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{Array, GenericByteArray, GenericByteViewArray, downcast_integer_array};
use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_schema::DataType;
use bytemuck::{bytes_of, cast_slice};
use fearless_simd::dispatch;
use lamella_kernels::Bits;

use crate::workspace::Workspace;

/// The longest value that a view holds in itself.
pub(crate) const INLINE_BYTES: usize = 12;

/// An Arrow array of text or bytes.
#[derive(Clone, Copy)]
pub(crate) enum Strings<'a> {
    Views(&'a [u128], &'a [Buffer]),
    Offsets(&'a [i32], &'a [u8]),
    LargeOffsets(&'a [i64], &'a [u8]),
    Dictionary { keys: &'a dyn Array, entries: &'a dyn Array },
}

impl<'a> Strings<'a> {
    pub fn of(array: &'a dyn Array) -> Self {
        fn views<T: ByteViewType>(array: &GenericByteViewArray<T>) -> Strings<'_> {
            Strings::Views(array.views(), array.data_buffers())
        }
        fn small<T: ByteArrayType<Offset = i32>>(array: &GenericByteArray<T>) -> Strings<'_> {
            Strings::Offsets(array.value_offsets(), array.value_data())
        }
        fn large<T: ByteArrayType<Offset = i64>>(array: &GenericByteArray<T>) -> Strings<'_> {
            Strings::LargeOffsets(array.value_offsets(), array.value_data())
        }
        match array.data_type() {
            DataType::Utf8View => views(array.as_string_view()),
            DataType::BinaryView => views(array.as_binary_view()),
            DataType::Utf8 => small(array.as_string()),
            DataType::Binary => small(array.as_binary()),
            DataType::LargeUtf8 => large(array.as_string()),
            DataType::LargeBinary => large(array.as_binary()),
            _ => {
                let array = array.as_any_dictionary();
                Self::Dictionary { keys: array.keys(), entries: array.values() }
            }
        }
    }

    /// The sum of the lengths of `slots`. Those of nulls may count.
    pub fn total_length(self, slots: Range<usize>) -> usize {
        match self {
            Self::Views(views, _) => total_view_length(&views[slots]),
            Self::Offsets(offsets, _) => (offsets[slots.end] - offsets[slots.start]) as usize,
            Self::LargeOffsets(offsets, _) => (offsets[slots.end] - offsets[slots.start]) as usize,
            Self::Dictionary { keys, entries } => {
                let entry_count = entries.len();
                let entries = Self::of(entries);
                let mut sum = 0;
                for_each_key(keys, slots, None, |key| {
                    // The key of a null may be anything.
                    if key < entry_count {
                        sum += entries.locate(key).1.len();
                    }
                });
                sum
            }
        }
    }

    /// A buffer, and where in it the value of `slot` is. The array must not be a dictionary.
    #[inline(always)]
    pub fn locate(self, slot: usize) -> (&'a [u8], Range<usize>) {
        match self {
            Self::Views(views, buffers) => locate_view(&views[slot], buffers),
            Self::Offsets(at, bytes) => (bytes, at[slot] as usize..at[slot + 1] as usize),
            Self::LargeOffsets(at, bytes) => (bytes, at[slot] as usize..at[slot + 1] as usize),
            Self::Dictionary { .. } => unreachable!("dictionaries of dictionaries are unpacked"),
        }
    }

    /// Visits the `present` values of `slots`, each as a buffer and a range of it.
    #[inline(always)]
    pub fn for_each(
        self,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        mut visit: impl FnMut(&'a [u8], Range<usize>),
    ) {
        match self {
            Self::Offsets(offsets, bytes) => for_each_slot(slots, present, |slot| {
                visit(bytes, offsets[slot] as usize..offsets[slot + 1] as usize);
            }),
            Self::Dictionary { keys, entries } => {
                let entries = Self::of(entries);
                for_each_key(keys, slots, present, |key| {
                    let (buffer, range) = entries.locate(key);
                    visit(buffer, range);
                });
            }
            _ => for_each_slot(slots, present, |slot| {
                let (buffer, range) = self.locate(slot);
                visit(buffer, range);
            }),
        }
    }
}

#[inline(always)]
fn for_each_slot(slots: Range<usize>, present: Option<Bits<'_>>, mut visit: impl FnMut(usize)) {
    match present {
        Some(present) => present.for_each_one(|at| visit(slots.start + at)),
        None => slots.for_each(visit),
    }
}

/// Visits the `present` keys of `slots`.
#[inline(always)]
pub(crate) fn for_each_key(
    keys: &dyn Array,
    slots: Range<usize>,
    present: Option<Bits<'_>>,
    mut visit: impl FnMut(usize),
) {
    let keys = widened_keys(keys, slots);
    for_each_slot(0..keys.len(), present, |at| visit(keys[at]));
}

/// Keys are widened first, so that a loop over them is compiled once and not for eight types.
fn widened_keys(keys: &dyn Array, slots: Range<usize>) -> Vec<usize> {
    downcast_integer_array! {
        keys => keys.values()[slots].iter().map(|key| key.as_usize()).collect(),
        other => unreachable!("{other} is no type of key")
    }
}

/// Those of `views` that are `present`.
pub(crate) fn present_views<'a>(
    views: &'a [u128],
    present: Option<Bits<'_>>,
    workspace: &'a mut Workspace,
) -> &'a [u128] {
    cast_slice(workspace.without_nulls(cast_slice(views), size_of::<u128>(), present))
}

/// The sum of the lengths of `views`.
pub(crate) fn total_view_length(views: &[u128]) -> usize {
    let halves: &[[u64; 2]] = cast_slice(views);
    dispatch!(lamella_kernels::level(), _ => {
        let mut sum = 0;
        for view in halves {
            sum += view[0] & 0xFFFF_FFFF;
        }
        sum as usize
    })
}

#[inline(always)]
fn locate_view<'a>(view: &'a u128, buffers: &'a [Buffer]) -> (&'a [u8], Range<usize>) {
    match *view as u32 as usize {
        len @ ..=INLINE_BYTES => (bytes_of(view), 4..4 + len),
        _ => locate_long_view(*view, buffers),
    }
}

/// A buffer, and where in it the value of a view of over [`INLINE_BYTES`] is.
#[inline(always)]
pub(crate) fn locate_long_view(view: u128, buffers: &[Buffer]) -> (&[u8], Range<usize>) {
    let [len, _prefix, buffer, start] = bytemuck::cast::<_, [u32; 4]>(view);
    let start = start as usize;
    (&buffers[buffer as usize], start..start + len as usize)
}

//! Byte arrays: Arrow's layouts of them, and the page's.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{Array, GenericByteArray, GenericByteViewArray, downcast_integer_array};
use arrow_buffer::{ArrowNativeType, Buffer};
use arrow_schema::DataType;
use bytemuck::{bytes_of, cast_slice};
use fearless_simd::dispatch;
use lamella_dictionary::Interner;
use lamella_kernels::Bits;

use super::{Slice, dense};
use crate::Workspace;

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
    pub fn bytes(self, slots: Range<usize>) -> usize {
        match self {
            Self::Views(views, _) => view_bytes(&views[slots]),
            Self::Offsets(offsets, _) => (offsets[slots.end] - offsets[slots.start]) as usize,
            Self::LargeOffsets(offsets, _) => (offsets[slots.end] - offsets[slots.start]) as usize,
            Self::Dictionary { keys, entries } => {
                let len = entries.len();
                let entries = Self::of(entries);
                let mut sum = 0;
                // The key of a null may be anything.
                each_key(keys, slots, None, |key| {
                    sum += if key < len { entries.locate(key).1.len() } else { 0 };
                });
                sum
            }
        }
    }

    /// A buffer, and where in it the value of `slot` is.
    #[inline(always)]
    fn locate(self, slot: usize) -> (&'a [u8], Range<usize>) {
        match self {
            Self::Views(views, buffers) => locate_view(&views[slot], buffers),
            Self::Offsets(at, bytes) => (bytes, at[slot] as usize..at[slot + 1] as usize),
            Self::LargeOffsets(at, bytes) => (bytes, at[slot] as usize..at[slot + 1] as usize),
            Self::Dictionary { .. } => unreachable!("dictionaries of dictionaries are unpacked"),
        }
    }

    /// Visits the `present` values of `slots`, each as a buffer and a range of it.
    #[inline(always)]
    fn each(
        self,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        mut visit: impl FnMut(&[u8], Range<usize>),
    ) {
        let source = match self {
            Self::Dictionary { entries, .. } => Self::of(entries),
            _ => self,
        };
        let visit = |slot| {
            let (buffer, range) = source.locate(slot);
            visit(buffer, range);
        };
        match self {
            Self::Dictionary { keys, .. } => each_key(keys, slots, present, visit),
            _ => each_slot(slots, present, visit),
        }
    }

    /// Appends the index of each `present` value of `slots`, and returns the sum of their lengths.
    pub fn intern(
        self,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        interner: &mut Interner,
        indexes: &mut Vec<u32>,
        workspace: &mut Workspace,
    ) -> usize {
        if let Self::Views(views, buffers) = self {
            let views = dense_views(&views[slots], present, workspace);
            let find = |view| {
                let (buffer, range) = locate_long_view(view, buffers);
                &buffer[range]
            };
            interner.intern_views(views, find, indexes);
            return view_bytes(views);
        }
        let mut sum = 0;
        self.each(slots, present, |buffer, range| {
            sum += range.len();
            indexes.push(interner.intern_within(buffer, range));
        });
        sum
    }
}

#[inline(always)]
fn each_slot(slots: Range<usize>, present: Option<Bits<'_>>, mut visit: impl FnMut(usize)) {
    match present {
        Some(present) => present.for_each_one(|at| visit(slots.start + at)),
        None => slots.for_each(visit),
    }
}

/// Visits the `present` keys of `slots`.
#[inline(always)]
pub(crate) fn each_key(
    keys: &dyn Array,
    slots: Range<usize>,
    present: Option<Bits<'_>>,
    mut visit: impl FnMut(usize),
) {
    // Widened first, so that `visit` is compiled once and not for each of eight types.
    let keys: Vec<usize> = downcast_integer_array! {
        keys => keys.values()[slots].iter().map(|key| key.as_usize()).collect(),
        other => unreachable!("{other} is no type of key")
    };
    each_slot(0..keys.len(), present, |at| visit(keys[at]));
}

fn dense_views<'a>(
    views: &'a [u128],
    present: Option<Bits<'_>>,
    workspace: &'a mut Workspace,
) -> &'a [u128] {
    cast_slice(dense(cast_slice(views), 16, present, &mut workspace.dense))
}

fn view_bytes(views: &[u128]) -> usize {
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
        len @ ..=12 => (bytes_of(view), 4..4 + len),
        _ => locate_long_view(*view, buffers),
    }
}

#[inline(always)]
fn locate_long_view(view: u128, buffers: &[Buffer]) -> (&[u8], Range<usize>) {
    let [len, _prefix, buffer, start] = bytemuck::cast::<_, [u32; 4]>(view).map(|it| it as usize);
    (&buffers[buffer], start..start + len)
}

/// Byte arrays, joined.
#[derive(Debug)]
pub(crate) struct ByteArrays {
    offsets: Vec<u32>,
    /// Longer than the values, so that short ones can be stored and loaded as whole vectors.
    bytes: Vec<u8>,
}

/// The bytes that one wide copy moves.
const WIDE: usize = 64;

impl Default for ByteArrays {
    fn default() -> Self {
        Self { offsets: vec![0], bytes: Vec::new() }
    }
}

impl ByteArrays {
    pub fn append(
        &mut self,
        strings: Strings<'_>,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) {
        let mut end = self.offsets[self.offsets.len() - 1] as usize;
        let room = end + strings.bytes(slots.clone()) + WIDE;
        self.bytes.resize(room.max(self.bytes.len()), 0);
        let Self { offsets, bytes } = self;
        let bytes = bytes.as_mut_slice();
        match (strings, present) {
            (Strings::Offsets(from, data), None) => {
                join(&from[slots.start..=slots.end], data, offsets, &mut bytes[end..]);
            }
            (Strings::LargeOffsets(from, data), None) => {
                join(&from[slots.start..=slots.end], data, offsets, &mut bytes[end..]);
            }
            (Strings::Views(views, buffers), _) => {
                offsets.extend(dense_views(&views[slots], present, workspace).iter().map(|view| {
                    match *view as u32 {
                        ..=12 => bytes[end..end + 12].copy_from_slice(&bytes_of(view)[4..]),
                        _ => copy(locate_long_view(*view, buffers), &mut bytes[end..]),
                    }
                    end += *view as u32 as usize;
                    end as u32
                }));
            }
            _ => strings.each(slots, present, |buffer, range| {
                copy((buffer, range.clone()), &mut bytes[end..]);
                end += range.len();
                offsets.push(end as u32);
            }),
        }
    }

    pub fn as_slice(&self) -> Slice<'_> {
        Slice::Variable { offsets: &self.offsets, bytes: &self.bytes }
    }

    pub fn clear(&mut self) {
        self.offsets.truncate(1);
    }
}

fn join<O: ArrowNativeType>(from: &[O], data: &[u8], offsets: &mut Vec<u32>, out: &mut [u8]) {
    let first = from[0].as_usize();
    let end = offsets[offsets.len() - 1];
    let data = &data[first..from[from.len() - 1].as_usize()];
    out[..data.len()].copy_from_slice(data);
    offsets.extend(from[1..].iter().map(|offset| (offset.as_usize() - first) as u32 + end));
}

#[inline(always)]
fn copy((buffer, range): (&[u8], Range<usize>), out: &mut [u8]) {
    match buffer[range.start..].first_chunk::<WIDE>() {
        Some(wide) if range.len() <= WIDE => out[..WIDE].copy_from_slice(wide),
        _ => out[..range.len()].copy_from_slice(&buffer[range]),
    }
}

//! The values of the open page: no nulls, and in their physical type.

mod convert;
mod encode;
mod strings;

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_primitive_array};
use arrow_buffer::MutableBuffer;
use arrow_schema::DataType;
use lamella_kernels::{Bitmap, Bits, SPACING_SLACK};
use lamella_schema::{Column, PhysicalType};

pub(crate) use strings::{ByteArrays, Strings, each_key};

use crate::leaves::bits;
use crate::{Error, Workspace};

#[derive(Debug)]
pub(crate) enum Values {
    Booleans(Bitmap),
    Fixed { physical_type: PhysicalType, width: usize, bytes: MutableBuffer },
    Variable(ByteArrays),
}

/// Some of a page's [`Values`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slice<'a> {
    Booleans(Bits<'a>),
    /// Numbers are aligned.
    Fixed {
        physical_type: PhysicalType,
        width: usize,
        bytes: &'a [u8],
    },
    Variable {
        offsets: &'a [u32],
        bytes: &'a [u8],
    },
}

impl Values {
    pub fn new(column: Column<'_>) -> Self {
        let physical_type = column.physical_type();
        let width = match physical_type {
            PhysicalType::Boolean => return Self::Booleans(Bitmap::default()),
            PhysicalType::ByteArray => return Self::Variable(ByteArrays::default()),
            PhysicalType::Int32 | PhysicalType::Float => 4,
            PhysicalType::Int64 | PhysicalType::Double => 8,
            _ => column.type_length(),
        };
        Self::Fixed { physical_type, width, bytes: MutableBuffer::new(0) }
    }

    /// Appends those `slots` of `array` that are `present`.
    pub fn append(
        &mut self,
        array: &ArrayRef,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        match (self, present) {
            _ if array.data_type().is_null() => {}
            (Self::Booleans(out), None) => out.extend(booleans(array).slice(slots)),
            (Self::Booleans(out), Some(present)) => {
                out.extend_selected(booleans(array).slice(slots), present);
            }
            (Self::Variable(out), _) => out.append(Strings::of(array), slots, present, workspace),
            (Self::Fixed { physical_type, width, bytes }, _) => {
                let (from, spaced) = fixed(array);
                let spaced = &spaced[slots.start * from..slots.end * from];
                let dense = dense(spaced, from, present, &mut workspace.dense);
                convert::append(array.data_type(), dense, *physical_type, *width, bytes)?;
            }
        }
        Ok(())
    }

    pub fn as_slice(&self) -> Slice<'_> {
        match *self {
            Self::Booleans(ref bitmap) => Slice::Booleans(bitmap.bits()),
            Self::Fixed { physical_type, width, ref bytes } => {
                Slice::Fixed { physical_type, width, bytes }
            }
            Self::Variable(ref arrays) => arrays.as_slice(),
        }
    }

    pub fn clear(&mut self) {
        match self {
            Self::Booleans(bitmap) => _ = bitmap.clear(),
            Self::Fixed { bytes, .. } => bytes.clear(),
            Self::Variable(arrays) => arrays.clear(),
        }
    }
}

fn booleans(array: &ArrayRef) -> Bits<'_> {
    bits(array.as_boolean().values())
}

/// The width and the bytes of an array's slots.
fn fixed(array: &dyn Array) -> (usize, &[u8]) {
    downcast_primitive_array! {
        array => (array.data_type().primitive_width().unwrap_or(1), array.values().inner()),
        DataType::FixedSizeBinary(width) => {
            (*width as usize, array.as_fixed_size_binary().value_data())
        }
        other => unreachable!("{other} was matched with a fixed-width column")
    }
}

/// The values of `spaced` that are `present`, moved to `room` unless they all are.
fn dense<'a>(
    spaced: &'a [u8],
    width: usize,
    present: Option<Bits<'_>>,
    room: &'a mut MutableBuffer,
) -> &'a [u8] {
    let Some(present) = present else { return spaced };
    room.resize(room.len().max(spaced.len() + SPACING_SLACK), 0);
    let len = lamella_kernels::compress(width, spaced, present, room);
    &room[..len * width]
}

impl<'a> Slice<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Booleans(bits) => bits.len(),
            Self::Fixed { width, bytes, .. } => bytes.len() / width,
            Self::Variable { offsets, .. } => offsets.len() - 1,
        }
    }

    /// Their size in PLAIN.
    pub fn plain_bytes(self) -> usize {
        match self {
            Self::Booleans(bits) => bits.len().div_ceil(8),
            Self::Fixed { bytes, .. } => bytes.len(),
            Self::Variable { offsets, .. } => {
                4 * self.len() + (offsets[self.len()] - offsets[0]) as usize
            }
        }
    }

    /// The last `len` of them.
    pub fn tail(self, len: usize) -> Self {
        let start = self.len().saturating_sub(len);
        match self {
            Self::Booleans(bits) => Self::Booleans(bits.slice(start..bits.len())),
            Self::Fixed { physical_type, width, bytes } => {
                Self::Fixed { physical_type, width, bytes: &bytes[start * width..] }
            }
            Self::Variable { offsets, bytes } => {
                Self::Variable { offsets: &offsets[start..], bytes }
            }
        }
    }

    /// One value, as statistics and Bloom filters see it.
    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        match self {
            Self::Booleans(bits) => &[0, 1][usize::from(bits.get(index))..][..1],
            Self::Fixed { width, bytes, .. } => &bytes[index * width..][..width],
            Self::Variable { offsets, bytes } => {
                &bytes[offsets[index] as usize..offsets[index + 1] as usize]
            }
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u8]> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }
}

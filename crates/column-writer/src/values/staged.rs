//! The values that the open page has gathered from one or more batches.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, downcast_primitive_array};
use arrow_buffer::MutableBuffer;
use arrow_schema::DataType;
use lamella_kernels::{Bitmap, Bits};
use lamella_schema::{Column, PhysicalType};

use super::byte_arrays::ByteArrays;
use super::convert::{self, StoredType};
use super::slice::ValueSlice;
use super::{decimals, timestamps};
use crate::error::Error;
use crate::settings::Settings;
use crate::strings::Strings;
use crate::workspace::Workspace;

#[derive(Debug)]
pub(crate) enum StagedValues {
    Booleans(Bitmap),
    Fixed { stored: StoredType, bytes: MutableBuffer },
    Variable(ByteArrays),
}

impl StagedValues {
    pub fn new(column: Column<'_>, settings: &Settings) -> Self {
        match column.physical_type() {
            PhysicalType::Boolean => Self::Booleans(Bitmap::default()),
            PhysicalType::ByteArray => Self::Variable(ByteArrays::default()),
            _ => Self::Fixed {
                stored: StoredType::of(column, settings.truncate_timestamps),
                bytes: MutableBuffer::new(0),
            },
        }
    }

    /// Appends those `slots` of `array` that are `present`.
    pub fn append(
        &mut self,
        array: &ArrayRef,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) -> Result<(), Error> {
        let data_type = array.data_type();
        match self {
            _ if data_type.is_null() => {}
            Self::Booleans(out) => {
                let booleans = Bits::from(array.as_boolean().values()).slice(slots);
                match present {
                    Some(present) => out.extend_selected(booleans, present),
                    None => out.extend(booleans),
                }
            }
            Self::Variable(out) => out.append(Strings::of(array), slots, present, workspace),
            Self::Fixed { stored, bytes: out } => {
                let (width, all) = fixed_width_slots(array);
                let wanted = &all[slots.start * width..slots.end * width];
                let values = workspace.without_nulls(wanted, width, present);
                match data_type {
                    DataType::Timestamp(unit, _) => timestamps::append(*unit, values, stored, out)?,
                    _ if data_type.is_decimal() => decimals::append(width, values, stored, out)?,
                    _ => convert::append(data_type, values, stored, out)?,
                }
            }
        }
        Ok(())
    }

    pub fn as_slice(&self) -> ValueSlice<'_> {
        match self {
            Self::Booleans(bitmap) => ValueSlice::Booleans(bitmap.bits()),
            Self::Fixed { stored, bytes } => ValueSlice::Fixed {
                physical_type: stored.physical_type,
                width: stored.width,
                bytes,
            },
            Self::Variable(arrays) => arrays.as_slice(),
        }
    }

    pub fn clear(&mut self) {
        match self {
            Self::Booleans(bitmap) => {
                bitmap.clear();
            }
            Self::Fixed { bytes, .. } => bytes.clear(),
            Self::Variable(arrays) => arrays.clear(),
        }
    }
}

/// The width of an array's slots, and their bytes.
fn fixed_width_slots(array: &dyn Array) -> (usize, &[u8]) {
    downcast_primitive_array! {
        array => (array.data_type().primitive_width().unwrap_or(1), array.values().inner()),
        DataType::FixedSizeBinary(width) => {
            (*width as usize, array.as_fixed_size_binary().value_data())
        }
        other => unreachable!("{other} was matched with a fixed-width column")
    }
}

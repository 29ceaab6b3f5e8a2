//! One stored value as an Arrow array of one row.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, BinaryViewArray, BooleanArray, LargeBinaryArray, LargeStringArray,
    StringArray, StringViewArray, make_array,
};
use arrow_buffer::{Buffer, i256};
use arrow_data::ArrayData;
use arrow_schema::DataType;

use super::storage::{Storage, widen};

/// The value `plain` in `data_type`. `None` if the type cannot hold it.
pub(super) fn one_row(storage: Storage, plain: &[u8], data_type: &DataType) -> Option<ArrayRef> {
    let text = || str::from_utf8(plain).ok().map(|text| vec![text]);
    Some(match data_type {
        DataType::Utf8 => Arc::new(StringArray::from(text()?)),
        DataType::LargeUtf8 => Arc::new(LargeStringArray::from(text()?)),
        DataType::Utf8View => Arc::new(StringViewArray::from(text()?)),
        DataType::Binary => Arc::new(BinaryArray::from(vec![plain])),
        DataType::LargeBinary => Arc::new(LargeBinaryArray::from(vec![plain])),
        DataType::BinaryView => Arc::new(BinaryViewArray::from(vec![plain])),
        DataType::FixedSizeBinary(width) if *width as usize != plain.len() => return None,
        DataType::FixedSizeBinary(_) => fixed_width_row(plain, data_type)?,
        DataType::Boolean => {
            Arc::new(BooleanArray::from(vec![storage.number(plain)? == i256::ONE]))
        }
        _ => {
            let number = storage.number(plain)?;
            let bytes = number.to_le_bytes();
            let narrowed = &bytes[..data_type.primitive_width()?];
            let is_signed = !data_type.is_unsigned_integer() && !data_type.is_floating();
            if widen(narrowed, is_signed) != Some(number) {
                return None;
            }
            fixed_width_row(narrowed, data_type)?
        }
    })
}

/// A byte array as `Utf8` if `data_type` is text and the bytes are valid, and otherwise as `Binary`.
pub(super) fn text_or_binary(plain: &[u8], data_type: &DataType) -> ArrayRef {
    match str::from_utf8(plain) {
        Ok(text) if data_type.is_string() => Arc::new(StringArray::from(vec![text])),
        _ => Arc::new(BinaryArray::from(vec![plain])),
    }
}

fn fixed_width_row(bytes: &[u8], data_type: &DataType) -> Option<ArrayRef> {
    let data = ArrayData::builder(data_type.clone()).len(1).add_buffer(Buffer::from(bytes));
    data.build().ok().map(make_array)
}

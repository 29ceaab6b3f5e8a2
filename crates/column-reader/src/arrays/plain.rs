//! Arrays that hold their values themselves, and not as keys.

use std::sync::Arc;

use arrow_array::types::{
    BinaryType, BinaryViewType, LargeBinaryType, LargeUtf8Type, StringViewType, Utf8Type,
};
use arrow_array::{
    ArrayRef, BooleanArray, FixedSizeBinaryArray, NullArray, PrimitiveArray, downcast_primitive,
};
use arrow_schema::DataType;
use lamella_kernels::{Bitmap, compare};

use super::bytes;
use crate::error::Result;
use crate::{ErrorKind, Values, ensure_room};

/// The array of `values` as `data_type`, which is no dictionary.
pub(super) fn array(mut values: Values, data_type: &DataType) -> Result<ArrayRef> {
    values.look_up()?;
    let mismatch = || Err(ErrorKind::Type(values.format.physical, data_type.clone()).into());
    match data_type {
        DataType::Null => return Ok(Arc::new(NullArray::new(values.len))),
        _ if !values.format.has_views() => {}
        DataType::BinaryView => return bytes::views::<BinaryViewType>(values),
        DataType::Binary => return bytes::offsets::<BinaryType>(values),
        DataType::LargeBinary => return bytes::offsets::<LargeBinaryType>(values),
        DataType::Utf8View if values.format.text => return bytes::views::<StringViewType>(values),
        DataType::Utf8 if values.format.text => return bytes::offsets::<Utf8Type>(values),
        DataType::LargeUtf8 if values.format.text => {
            return bytes::offsets::<LargeUtf8Type>(values);
        }
        _ => match data_type.primitive_width().filter(|_| data_type.is_decimal()) {
            Some(width) => values.slots = bytes::decimals(&values, width)?,
            None => return mismatch(),
        },
    }
    let Values { slots, len, nulls, .. } = values;
    macro_rules! primitive {
        ($type:ty) => {
            Arc::new(
                PrimitiveArray::<$type>::try_new(slots.into(), nulls)?
                    .with_data_type(data_type.clone()),
            )
        };
    }
    Ok(downcast_primitive! {
        data_type => (primitive),
        DataType::Boolean => {
            ensure_room(len / 8)?;
            let mut bits = Bitmap::with_capacity(len);
            compare(&slots, 1..=u8::MAX, &mut bits);
            Arc::new(BooleanArray::new(bits.into(), nulls))
        }
        DataType::FixedSizeBinary(size) => {
            Arc::new(FixedSizeBinaryArray::try_new_with_len(*size, slots, nulls, len)?)
        }
        _ => return mismatch(),
    })
}

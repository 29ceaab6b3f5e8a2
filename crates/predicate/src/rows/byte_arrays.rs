//! Arrow's layouts of text and bytes.

use arrow_array::cast::AsArray;
use arrow_array::{Array, BinaryViewArray};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;

/// Applies `test` to each row's number and value. `None` if the array holds neither text nor bytes.
#[inline]
pub(crate) fn test_byte_arrays(
    array: &dyn Array,
    mut test: impl FnMut(usize, &[u8]) -> bool,
) -> Option<BooleanBuffer> {
    macro_rules! test_all {
        ($array:expr) => {{
            let array = $array;
            BooleanBuffer::collect_bool(array.len(), |row| test(row, array.value(row).as_ref()))
        }};
    }
    Some(match array.data_type() {
        DataType::Utf8 => test_all!(array.as_string::<i32>()),
        DataType::LargeUtf8 => test_all!(array.as_string::<i64>()),
        DataType::Binary => test_all!(array.as_binary::<i32>()),
        DataType::LargeBinary => test_all!(array.as_binary::<i64>()),
        DataType::FixedSizeBinary(_) => test_all!(array.as_fixed_size_binary()),
        _ => test_all!(as_views(array)?),
    })
}

/// The array as views of bytes, if it holds views of text or of bytes.
pub(super) fn as_views(array: &dyn Array) -> Option<BinaryViewArray> {
    match array.as_string_view_opt() {
        Some(text) => Some(text.clone().to_binary_view()),
        None => array.as_binary_view_opt().cloned(),
    }
}

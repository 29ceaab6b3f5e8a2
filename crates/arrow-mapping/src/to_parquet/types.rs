//! What Arrow types have in common once they are stored.

use arrow_schema::{DataType, Field};

/// The type of the values, without the dictionary or the runs that hold them.
pub fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => value_type(values),
        DataType::RunEndEncoded(_, values) => value_type(values.data_type()),
        other => other,
    }
}

/// Whether this is text or bytes of any length, in any layout.
pub fn is_byte_array(data_type: &DataType) -> bool {
    data_type.is_string()
        || matches!(data_type, DataType::Binary | DataType::LargeBinary | DataType::BinaryView)
}

/// The element of any layout of list.
pub fn list_element(data_type: &DataType) -> Option<&Field> {
    match data_type {
        DataType::List(element)
        | DataType::LargeList(element)
        | DataType::ListView(element)
        | DataType::LargeListView(element)
        | DataType::FixedSizeList(element, _) => Some(element),
        _ => None,
    }
}

/// Whether `field` is stored as optional.
pub fn is_optional(field: &Field) -> bool {
    field.is_nullable() || value_type(field.data_type()).is_null()
}

//! The fields inside a struct, a list or a map.

use arrow_schema::{DataType, FieldRef};

/// `data_type` with each of its own fields replaced.
pub fn map_children(
    data_type: &DataType,
    mut replace: impl FnMut(&FieldRef) -> FieldRef,
) -> DataType {
    match data_type {
        DataType::Struct(fields) => DataType::Struct(fields.iter().map(replace).collect()),
        DataType::List(element) => DataType::List(replace(element)),
        DataType::LargeList(element) => DataType::LargeList(replace(element)),
        DataType::FixedSizeList(element, size) => DataType::FixedSizeList(replace(element), *size),
        DataType::Map(entries, is_sorted) => DataType::Map(replace(entries), *is_sorted),
        other => other.clone(),
    }
}

/// The fields that [`map_children`] goes through.
pub fn children_of(data_type: &DataType) -> Vec<FieldRef> {
    let mut children = Vec::new();
    map_children(data_type, |child| {
        children.push(child.clone());
        child.clone()
    });
    children
}

//! The room that Arrow gives to nulls, which take none in Parquet.

use std::ops::Range;

use arrow_schema::DataType;
use lamella_arrow_mapping::Node;

/// What a null list of a fixed size takes in Arrow, of which its pages give no sign.
pub(crate) struct Placeholder {
    /// The definition levels at which the list has a slot, but is null.
    levels: Range<u8>,
    bytes: usize,
}

impl Placeholder {
    /// The placeholder of `list`, which has a slot from `slot_definition` up.
    pub(crate) fn of(list: &Node, slot_definition: u8) -> Option<Self> {
        let data_type = list.field.data_type();
        matches!(data_type, DataType::FixedSizeList(..)).then(|| Self {
            levels: slot_definition..list.definition,
            bytes: least_bytes(data_type),
        })
    }

    /// What the entries at these `definition` levels take for `all` the lists around them.
    #[inline]
    pub(crate) fn bytes(all: &[Self], definition: &[u8]) -> usize {
        let mut total = 0_usize;
        for Self { levels, bytes } in all {
            let nulls = definition.iter().filter(|level| levels.contains(level)).count();
            total = total.saturating_add(nulls.saturating_mul(*bytes));
        }
        total
    }
}

/// About how many bytes Arrow needs for even a null of `data_type`.
pub fn least_bytes(data_type: &DataType) -> usize {
    match data_type {
        DataType::FixedSizeList(element, size) => {
            least_bytes(element.data_type()).saturating_mul(*size as usize).max(1)
        }
        DataType::Struct(fields) => {
            fields.iter().map(|field| least_bytes(field.data_type())).fold(0, usize::saturating_add)
        }
        DataType::FixedSizeBinary(width) => 1.max(*width as usize),
        DataType::Utf8View | DataType::BinaryView | DataType::LargeListView(_) => 16,
        DataType::LargeUtf8
        | DataType::LargeBinary
        | DataType::LargeList(_)
        | DataType::ListView(_) => 8,
        DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..) => 4,
        DataType::Dictionary(key, _) => least_bytes(key),
        other => other.primitive_width().unwrap_or(1),
    }
}

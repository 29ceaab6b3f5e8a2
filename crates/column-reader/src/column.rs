//! What the schema says of a leaf column.

use arrow_schema::DataType;
use lamella_arrow_mapping::Node;
use lamella_schema::Schema;

use crate::error::Result;
use crate::values::Format;

/// How the entries of one leaf column become slots and levels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeafColumn {
    pub(crate) number: usize,
    pub(crate) format: Format,
    pub(crate) max_definition: u8,
    pub(crate) max_repetition: u8,
    /// The level from which an entry has a slot: lower ones are null or empty lists.
    pub(crate) slot_definition: u8,
    /// Whether structs or lists are built from its levels.
    pub(crate) keeps_levels: bool,
    /// Whether dictionary-encoded pages are read as keys.
    pub(crate) keeps_keys: bool,
    /// Whether it is read as a dictionary whose order has a meaning.
    pub(crate) is_ordered: bool,
    /// The most distinct values in a batch, if it is read as a dictionary with narrow keys.
    pub(crate) most_distinct: Option<usize>,
}

impl LeafColumn {
    /// The leaf `number`, whose field is `node`, within lists that have elements from
    /// `slot_definition` up.
    pub(crate) fn new(
        schema: &Schema,
        node: &Node,
        number: usize,
        is_nested: bool,
        slot_definition: u8,
    ) -> Result<Self> {
        let stored = schema.column(number);
        let data_type = node.field.data_type();
        let mut format = Format::new(stored, data_type)?;
        if let Some(calendar) = &node.old_calendar {
            format = format.rebased(data_type, calendar);
        }
        let key_type = match data_type {
            DataType::Dictionary(key_type, _) => Some(&**key_type),
            _ => None,
        };
        Ok(Self {
            number,
            format,
            max_definition: stored.max_definition(),
            max_repetition: stored.max_repetition(),
            slot_definition,
            keeps_levels: is_nested && stored.max_definition() > 0,
            keeps_keys: key_type.is_some(),
            is_ordered: node.field.dict_is_ordered() == Some(true),
            most_distinct: key_type.and_then(narrow_key_range),
        })
    }
}

/// The most entries for keys of `key_type`, unless that is more than a page can hold.
pub(crate) fn narrow_key_range(key_type: &DataType) -> Option<usize> {
    match key_type {
        DataType::Int8 => Some(1 << 7),
        DataType::UInt8 => Some(1 << 8),
        DataType::Int16 => Some(1 << 15),
        DataType::UInt16 => Some(1 << 16),
        _ => None,
    }
}

//! The array of one leaf column.

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use bytemuck::cast_slice;

use super::dictionary::{self, dictionary_values};
use super::plain;
use crate::error::Result;
use crate::values::Values;

/// Values that are still dictionary-encoded.
#[derive(Debug)]
pub struct Keys<'a> {
    /// An index for each slot. That of a null is 0, even if the dictionary is empty.
    pub indexes: &'a [u32],
    /// The chunk's dictionary: the same `Arc` from batch to batch.
    pub dictionary: ArrayRef,
}

impl Values {
    /// The indexes and their dictionary as `data_type`, if the values are still encoded.
    pub fn keys(&self, data_type: &DataType) -> Result<Option<Keys<'_>>> {
        let Some(dictionary) = &self.dictionary else { return Ok(None) };
        let dictionary = dictionary_values(dictionary, self.format, data_type, &self.pool)?;
        Ok(Some(Keys { indexes: cast_slice(&self.slots), dictionary }))
    }

    /// The values as an array of `data_type`, which is the type of the field that was read.
    pub fn into_array(self, data_type: &DataType) -> Result<ArrayRef> {
        match data_type {
            DataType::Dictionary(key, entry) => dictionary::array(self, key, entry),
            _ => plain::array(self, data_type),
        }
    }
}

//! The extension types whose values are not spelled as their storage is.

use arrow_schema::Field;

pub fn is_uuid(field: &Field) -> bool {
    field.extension_type_name() == Some("arrow.uuid")
}

/// For a timestamp of 96 bits, which Arrow holds as decimal seconds, whether it is in UTC.
pub fn wide_timestamp_is_utc(field: &Field) -> Option<bool> {
    let is_wide_timestamp = field.extension_type_name() == Some("lamella.timestamp");
    is_wide_timestamp.then(|| field.extension_type_metadata() == Some("UTC"))
}

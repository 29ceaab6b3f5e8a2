//! A value as a folder's name, and back.

use std::borrow::Cow;

use arrow_array::Array;
use arrow_schema::Field;
use lamella_scan::Result;
use lamella_value_text::print;
use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::error::DatasetError;

/// Hive's word for null.
pub(super) const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
/// What DuckDB wrote for null before it took up Hive's word.
pub(super) const BARE_NULL: &str = "NULL";

/// The name of the folder for the value at `row` of the partition column `key`: `key=value`.
///
/// Give the files the schema from [`declare_partitions`](crate::declare_partitions), and the value
/// reads back as it was, with its type.
pub fn partition_folder(key: &Field, values: &dyn Array, row: usize) -> Result<String> {
    let value = match text(key, values, row)? {
        None => NULL.to_owned(),
        // Readers look for these words before they decode the escapes.
        Some(text) if text == NULL || text.eq_ignore_ascii_case(BARE_NULL) => escape(&text, true),
        Some(text) => escape(&text, false),
    };
    // A folder whose name starts with a dot is hidden.
    Ok(format!("{}={value}", escape(key.name(), key.name().starts_with('.'))))
}

/// Like [`partition_folder`], for a folder that has the value alone as its name.
pub fn partition_value(key: &Field, values: &dyn Array, row: usize) -> Result<String> {
    match text(key, values, row)? {
        Some(text) if !text.is_empty() => {
            let would_mislead = text.starts_with(['.', '_']) || text == BARE_NULL;
            Ok(escape(&text, would_mislead))
        }
        _ => {
            Err(unfit(key, "without its key, a folder cannot stand for null or empty text").into())
        }
    }
}

fn text(key: &Field, values: &dyn Array, row: usize) -> Result<Option<String>> {
    let field = Field::clone(key).with_data_type(values.data_type().clone());
    let value = values.slice(row, 1);
    Ok(print::text(&field, &value, 0).map_err(|error| unfit(key, error))?)
}

pub(super) fn unfit(key: &Field, reason: impl ToString) -> DatasetError {
    DatasetError::PartitionKey { key: key.name().clone(), reason: reason.to_string() }
}

/// Leaves letters and digits of any script as they are, which is the one way that all readers
/// agree on.
fn escape(text: &str, escapes_first: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_plain = character.is_alphanumeric() || "-._~".contains(character);
        // Windows drops a dot from the end of a name.
        let is_final_dot = character == '.' && at + 1 == text.len();
        if is_plain && !is_final_dot && !(escapes_first && at == 0) {
            escaped.push(character);
        } else {
            escaped.extend(character.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
        }
    }
    escaped
}

/// A percent sign that starts no escape, or escapes that are not UTF-8, stand for themselves.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text))
}

//! Literals for columns of text and of bytes.
//!
//! Binary values are printed in hexadecimal, and people paste them into filters. But old writers
//! store text as binary too. So `'cafe'` may mean two bytes or four, and a wrong guess loses rows.

use arrow_schema::Field;
use lamella_value_text::parse::{self, Value};

use crate::key::{holds_variable_binary, value_type};
use crate::literal::Literal;

/// The bytes that `literal` stands for in `field`, or what the field would take instead.
pub(super) fn bytes_of(literal: &Literal, field: &Field) -> Result<Vec<u8>, String> {
    let data_type = value_type(field.data_type());
    let text = match literal {
        Literal::Bytes(bytes) => return Ok(bytes.clone()),
        // Dates in ISO 8601 sort as their text does. Timestamps have too many spellings for that.
        Literal::Text(text) | Literal::Date(text) => text,
        _ => return Err("it takes text in single quotes".into()),
    };
    if holds_variable_binary(data_type) {
        return match parse::hexadecimal(text).filter(|bytes| !bytes.is_empty()) {
            Some(bytes) => Err(format!(
                "that may be hexadecimal or text; type {} for those bytes, or {} for that text",
                Literal::Bytes(bytes),
                Literal::from(text.as_bytes()),
            )),
            None => Ok(text.as_bytes().into()),
        };
    }
    // The width of fixed-length binary tells hexadecimal from text.
    match parse::value(text, field).map_err(|error| error.to_string())? {
        Value::Bytes(bytes) => Ok(bytes.into_owned()),
        _ => Ok(text.as_bytes().into()),
    }
}

/// Refuses a `LIKE` pattern that seems to be meant for the hexadecimal digits of binary values.
///
/// Digits alone may well be a year, and letters alone a word, so it takes a mix of both.
pub(super) fn check_pattern(pattern: &str, field: &Field) -> Result<(), String> {
    if value_type(field.data_type()).is_string() {
        return Ok(());
    }
    let text = pattern.replace(['%', '_', '-'], "");
    let is_hexadecimal = text.len() >= 4
        && text.chars().all(|character| character.is_ascii_hexdigit())
        && text.contains(char::is_numeric)
        && text.contains(char::is_alphabetic);
    if is_hexadecimal {
        return Err("a pattern matches bytes, not their hexadecimal digits; \
            for a prefix, type a range such as >= X'77de' AND < X'77df'"
            .into());
    }
    Ok(())
}

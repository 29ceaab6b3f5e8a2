//! The values that some typed or pasted text can stand for.
//!
//! `'a'` may be SQL for one letter, or three characters copied from a table, and `00ff` may be two
//! bytes or four. A Bloom filter is asked about each reading, so that "absent" holds for all.

use lamella_predicate::Literal;
use lamella_value_text::parse;

use crate::column::{LeafColumn, SHOWN};
use crate::{Error, Result};

/// Every value of `column` that `typed` may mean, the likeliest first.
pub(super) fn readings(typed: &str, column: &LeafColumn) -> Result<Vec<Literal>> {
    let trimmed = typed.trim();
    if trimmed.len() >= SHOWN && trimmed.ends_with('…') {
        return Err(Error::ShortenedValue);
    }
    if column.is_geometry() {
        let bytes = parse::hexadecimal(trimmed).ok_or(Error::GeometryAsText)?;
        return Ok(vec![Literal::Bytes(bytes)]);
    }

    let mut texts = Vec::from_iter(unquoted(trimmed));
    texts.extend([typed.to_owned(), trimmed.to_owned(), unescaped(typed)]);
    if !column.is_binary() {
        return Ok(texts.into_iter().map(Literal::Text).collect());
    }
    // `X'00ff'` and `b"text"` say which bytes they are.
    if ["X'", "x'", "b\""].iter().any(|mark| trimmed.starts_with(mark)) {
        return Ok(vec![Literal::Bytes(parse::binary(trimmed))]);
    }
    let digits = texts.iter().filter_map(|text| parse::hexadecimal(text));
    let letters = texts.iter().map(|text| text.as_bytes().to_vec());
    Ok(digits.chain(letters).map(Literal::Bytes).collect())
}

/// What stands between the quotes of `'it''s'` or `DATE '2024-03-01'`, as in SQL, or of `"a\nb"`, as
/// in JSON and in a [`Record`](super::anatomy::Record).
fn unquoted(text: &str) -> Option<String> {
    if let Some(inner) = text.strip_prefix('"') {
        return Some(unescaped(inner.strip_suffix('"')?));
    }
    let (type_name, inner) = text.strip_suffix('\'')?.split_once('\'')?;
    let is_type_name = ["", "date", "time", "timestamp", "timestamptz", "uuid"]
        .iter()
        .any(|name| type_name.trim_end().eq_ignore_ascii_case(name));
    is_type_name.then(|| inner.replace("''", "'"))
}

/// `text` with the characters that tables show as `\n`, `↵`, `\u001b` or `\u{1b}`.
fn unescaped(text: &str) -> String {
    let text = text.replace('↵', "\n");
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some((before, escape)) = rest.split_once('\\') {
        plain.push_str(before);
        let (character, after) = escaped_character(escape).unwrap_or(('\\', escape));
        plain.push(character);
        rest = after;
    }
    plain + rest
}

/// The character that a backslash stands for when `escape` follows it, and the text after that.
fn escaped_character(escape: &str) -> Option<(char, &str)> {
    if let Some(code) = escape.strip_prefix('u') {
        let (digits, after) = match code.strip_prefix('{') {
            Some(braced) => braced.split_once('}')?,
            None => code.split_at_checked(4)?,
        };
        return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, after));
    }
    let character = match escape.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        same @ ('\\' | '"') => same,
        _ => return None,
    };
    Some((character, &escape[1..]))
}

//! Binary values and UUIDs.

use super::error::Error;

/// The bytes that `text` spells as `00ff`, `0x00ff` or `X'00ff'`, if it does.
///
/// Old writers store text as plain binary, so a filter that meets such a word as `cafe` should ask
/// here whether it has two readings.
pub fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let in_quotes = || text.strip_prefix(['X', 'x'])?.strip_prefix('\'')?.strip_suffix('\'');
    let digits = text.strip_prefix("0x").or_else(in_quotes).unwrap_or(text);
    let (pairs, []) = digits.as_bytes().as_chunks() else { return None };
    let digit = |character: u8| char::from(character).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// A binary value: [`hexadecimal`], or `b"text"`, or else the bytes of the text itself.
pub fn binary(text: &str) -> Vec<u8> {
    let in_quotes = text.strip_prefix("b\"").and_then(|rest| rest.strip_suffix('"'));
    match in_quotes {
        Some(inner) => inner.into(),
        None => hexadecimal(text).unwrap_or_else(|| text.into()),
    }
}

/// 32 hexadecimal digits, with or without hyphens and braces.
pub fn uuid(text: &str) -> Result<[u8; 16], Error> {
    let digits = text.trim().trim_matches(['{', '}']).replace('-', "");
    hexadecimal(&digits).and_then(|bytes| bytes.try_into().ok()).ok_or(Error::NotAUuid)
}

//! Strings, and binary values in hexadecimal.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayAccessor};
use arrow_schema::{DataType, Field};

use super::{Values, each, each_token, geometry};

pub fn values<'a, const JSON: bool>(field: &Field, array: &'a dyn Array) -> Option<Values<'a>> {
    Some(match array.data_type() {
        DataType::Utf8 => strings::<JSON>(array.as_string::<i32>()),
        DataType::LargeUtf8 => strings::<JSON>(array.as_string::<i64>()),
        DataType::Utf8View => strings::<JSON>(array.as_string_view()),
        DataType::FixedSizeBinary(16) if field.extension_type_name() == Some("arrow.uuid") => {
            let array = array.as_fixed_size_binary();
            each_token::<JSON>(|index, out| uuid(array.value(index), out))
        }
        DataType::Binary => binary::<JSON>(field, array.as_binary::<i32>()),
        DataType::LargeBinary => binary::<JSON>(field, array.as_binary::<i64>()),
        DataType::BinaryView => binary::<JSON>(field, array.as_binary_view()),
        DataType::FixedSizeBinary(_) => binary::<JSON>(field, array.as_fixed_size_binary()),
        _ => return None,
    })
}

/// Like `Iterator::any`, but with no early exit, so that it runs on vectors.
#[inline]
pub fn any(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    let in_block =
        |block: &[u8]| block.iter().fold(0, |found, &byte| found | u8::from(test(byte))) != 0;
    match bytes.last_chunk::<16>() {
        Some(last) => {
            bytes.as_chunks::<16>().0.iter().any(|block| in_block(block)) || in_block(last)
        }
        None => in_block(bytes),
    }
}

#[inline]
pub fn json_string(text: &str, out: &mut Vec<u8>) {
    if any(text.as_bytes(), |byte| (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        serde_json::to_writer(out, text).expect("a vector takes any write");
    } else {
        super::token::<true>(out, |out| out.extend_from_slice(text.as_bytes()));
    }
}

fn strings<'a, const JSON: bool>(array: impl ArrayAccessor<Item = &'a str> + 'a) -> Values<'a> {
    each(move |index, out| match array.value(index) {
        text if JSON => json_string(text, out),
        text => out.extend_from_slice(text.as_bytes()),
    })
}

fn binary<'a, const JSON: bool>(
    field: &Field,
    array: impl ArrayAccessor<Item = &'a [u8]> + 'a,
) -> Values<'a> {
    if field.extension_type_name() == Some("geoarrow.wkb") {
        return each_token::<JSON>(move |index, out| {
            // Curves and damaged values have no text here, but their bytes lose nothing.
            geometry::write(array.value(index), out)
                .unwrap_or_else(|_| hex(array.value(index), out));
        });
    }
    each_token::<JSON>(move |index, out| hex(array.value(index), out))
}

fn hex(bytes: &[u8], out: &mut Vec<u8>) {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    out.extend(bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}

fn uuid(bytes: &[u8], out: &mut Vec<u8>) {
    for group in [0..4, 4..6, 6..8, 8..10, 10..16] {
        out.extend((group.start > 0).then_some(b'-'));
        hex(&bytes[group], out);
    }
}

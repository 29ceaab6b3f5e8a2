//! Strings, UUIDs, and binary values in hexadecimal.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayAccessor, GenericStringArray, OffsetSizeTrait, StringViewArray};
use arrow_data::{ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::{DataType, Field};

use super::escape::{Padded, hexadecimal_pair};
use super::printer::{Style, Write, token};
use crate::extension;

pub(super) fn values<'a>(style: Style, field: &Field, array: &'a dyn Array) -> Option<Write<'a>> {
    Some(match array.data_type() {
        DataType::Utf8 => offset_strings(style, array.as_string::<i32>()),
        DataType::LargeUtf8 => offset_strings(style, array.as_string::<i64>()),
        DataType::Utf8View => view_strings(style, array.as_string_view()),
        DataType::FixedSizeBinary(16) if extension::is_uuid(field) => {
            let array = array.as_fixed_size_binary();
            token(style, |index, out| uuid(array.value(index), out))
        }
        DataType::Binary => binaries(style, field, array.as_binary::<i32>()),
        DataType::LargeBinary => binaries(style, field, array.as_binary::<i64>()),
        DataType::BinaryView => binaries(style, field, array.as_binary_view()),
        DataType::FixedSizeBinary(_) => binaries(style, field, array.as_fixed_size_binary()),
        _ => return None,
    })
}

/// Appends two lower-case digits for each byte.
pub fn hexadecimal(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend(bytes.iter().flat_map(|&byte| hexadecimal_pair(byte)));
}

fn offset_strings<Offset: OffsetSizeTrait>(
    style: Style,
    array: &GenericStringArray<Offset>,
) -> Write<'_> {
    let offsets = array.value_offsets();
    let data = array.value_data();
    strings(
        style,
        #[inline(always)]
        move |index| {
            let start = offsets[index].as_usize();
            Padded { onward: &data[start..], length: offsets[index + 1].as_usize() - start }
        },
    )
}

fn view_strings(style: Style, array: &StringViewArray) -> Write<'_> {
    let views: &[u128] = array.views();
    let view_bytes = array.views().inner().as_slice();
    let buffers = array.data_buffers();
    strings(
        style,
        #[inline(always)]
        move |index| {
            let view = ByteView::from(views[index]);
            // A short string lies in its own view, after the four bytes of its length.
            let onward = if view.length <= MAX_INLINE_VIEW_LEN {
                &view_bytes[index * size_of::<u128>() + 4..]
            } else {
                &buffers[view.buffer_index as usize][view.offset as usize..]
            };
            Padded { onward, length: view.length as usize }
        },
    )
}

fn strings<'a>(style: Style, string: impl Fn(usize) -> Padded<'a> + 'a) -> Write<'a> {
    match style {
        Style::Plain => Box::new(move |index, out| string(index).append_plain(out)),
        Style::Json => Box::new(move |index, out| string(index).append_json(out)),
        Style::Csv { delimiter } => {
            Box::new(move |index, out| string(index).append_csv(delimiter, out))
        }
    }
}

#[cfg_attr(not(feature = "geometry"), expect(unused_variables))]
fn binaries<'a>(
    style: Style,
    field: &Field,
    array: impl ArrayAccessor<Item = &'a [u8]> + 'a,
) -> Write<'a> {
    #[cfg(feature = "geometry")]
    if field.extension_type_name() == Some("geoarrow.wkb") {
        let write = token(style, move |index, out| {
            // Curves and damaged values have no text here, but their bytes lose nothing.
            if super::geometry::write(array.value(index), out).is_err() {
                hexadecimal(array.value(index), out);
            }
        });
        return super::escape::as_cell(style, write);
    }
    token(style, move |index, out| match array.value(index) {
        [] if matches!(style, Style::Csv { .. }) => out.extend_from_slice(b"\"\""),
        bytes => hexadecimal(bytes, out),
    })
}

fn uuid(bytes: &[u8], out: &mut Vec<u8>) {
    hexadecimal(&bytes[..4], out);
    for group in [4..6, 6..8, 8..10, 10..16] {
        out.push(b'-');
        hexadecimal(&bytes[group], out);
    }
}

//! Which codec describes a section of a page.

use std::ops::Range;

use lamella_delta_encodings as delta;
use lamella_page_header::Encoding;
use lamella_plain::describe as plain;
use lamella_rle_hybrid::{self as hybrid, BitWidth};
use lamella_schema::{Column, PhysicalType};
use lamella_spans::Spans;

use crate::ErrorKind;
use crate::error::Result;
use crate::values::Format;

/// Adds to `spans` the `count` levels up to `max` that lie at `range` of a page's `body`.
pub fn describe_levels(
    body: &[u8],
    (range, encoding): (Range<usize>, Encoding),
    max: u8,
    count: usize,
    spans: &mut Spans,
) -> Result<()> {
    let input = &body[range.clone()];
    let width = BitWidth::of(max.into());
    spans.within(range.start, |spans| match encoding {
        Encoding::BitPacked => Ok(lamella_bit_packing::msb::describe(input, width, count, spans)?),
        _ => Ok(hybrid::describe(input, width, count, spans)?),
    })
}

/// Adds to `spans` the `count` values of `column` that `section` holds.
pub fn describe_values(
    section: &[u8],
    encoding: Encoding,
    column: Column<'_>,
    count: usize,
    spans: &mut Spans,
) -> Result<()> {
    use PhysicalType::{Boolean, ByteArray, Double, Float};
    let physical = column.physical_type();
    let width = Format::new(column, &arrow_schema::DataType::Null)?.stored;
    match (encoding, physical) {
        _ if section.is_empty() => {}
        (Encoding::RleDictionary | Encoding::PlainDictionary, _) => {
            lamella_dictionary::describe(section, count, spans)?;
        }
        (Encoding::Plain, Boolean) => plain::fixed(section, 1, count, spans)?,
        (Encoding::Plain, ByteArray) => plain::byte_arrays(section, count, spans)?,
        (Encoding::Plain, _) => plain::fixed(section, 8 * width, count, spans)?,
        (Encoding::Rle, Boolean) => {
            let (length, runs) = section.split_first_chunk().ok_or(hybrid::Error::Truncated)?;
            spans.number("length", 0..length.len(), u32::from_le_bytes(*length).into());
            spans.within(length.len(), |spans| {
                hybrid::describe(runs, BitWidth::of(1), count, spans)
            })?;
        }
        (Encoding::ByteStreamSplit, _) => {
            lamella_byte_stream_split::describe(section, width, spans)?
        }
        (Encoding::DeltaBinaryPacked, _) => {
            delta::binary_packed::describe(section, spans)?;
        }
        (Encoding::DeltaLengthByteArray, _) => delta::length_byte_array::describe(section, spans)?,
        (Encoding::DeltaByteArray, _) => delta::byte_array::describe(section, spans)?,
        (Encoding::Alp, Float) => lamella_alp::describe::<f32>(section, spans)?,
        (Encoding::Alp, Double) => lamella_alp::describe::<f64>(section, spans)?,
        _ => return Err(ErrorKind::Encoding(encoding, physical).into()),
    }
    Ok(())
}

//! A page's values to bytes, in every encoding but the dictionary's.

use bytemuck::cast_slice;
use lamella_delta_encodings::{binary_packed, byte_array};
use lamella_kernels::Bits;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType::{Double, Float, Int32, Int64};

use super::slice::ValueSlice::{self, Booleans, Fixed, Variable};
use crate::workspace::PageBody;

/// Appends `values` in `encoding`, which must be one of their type's.
pub(crate) fn encode(values: ValueSlice<'_>, encoding: Encoding, body: &mut PageBody) {
    let start = body.bytes.len();
    let out = &mut body.bytes;
    match (encoding, values) {
        (Encoding::Plain, Booleans(bits)) => lamella_plain::boolean::encode_bits(bits, out),
        (Encoding::Plain, Fixed { bytes, .. }) => out.extend_from_slice(bytes),
        (Encoding::Plain, Variable { starts, bytes }) => {
            out.extend_from_slice(&bytes[starts[0] as usize..starts[values.len()] as usize]);
        }
        (Encoding::Rle, Booleans(bits)) => encode_boolean_runs(bits, out),
        (Encoding::DeltaBinaryPacked, Fixed { physical_type: Int32, bytes, .. }) => {
            binary_packed::encode::<i32>(cast_slice(bytes), out);
        }
        (Encoding::DeltaBinaryPacked, Fixed { physical_type: Int64, bytes, .. }) => {
            binary_packed::encode::<i64>(cast_slice(bytes), out);
        }
        (Encoding::Alp, Fixed { physical_type: Float, bytes, .. }) => {
            lamella_alp::encode::<f32>(cast_slice(bytes), out);
        }
        (Encoding::Alp, Fixed { physical_type: Double, bytes, .. }) => {
            lamella_alp::encode::<f64>(cast_slice(bytes), out);
        }
        (Encoding::ByteStreamSplit, Fixed { width, bytes, .. }) => {
            lamella_byte_stream_split::encode(bytes, width, out);
            body.cuts.extend((1..width).map(|stream| start + stream * values.len()));
        }
        (Encoding::DeltaLengthByteArray, Variable { .. }) => {
            let lengths: Vec<i32> = values.iter().map(|value| value.len() as i32).collect();
            binary_packed::encode(&lengths, out);
            body.cuts.push(out.len());
            for value in values.iter() {
                out.extend_from_slice(value);
            }
        }
        (Encoding::DeltaByteArray, _) => byte_array::encode(values.iter(), out),
        _ => unreachable!("{encoding} is not among the column's encodings"),
    }
}

/// The runs follow their length, in four bytes.
fn encode_boolean_runs(bits: Bits<'_>, out: &mut Vec<u8>) {
    let words: Vec<u64> = bits.words().collect();
    let start = out.len();
    out.extend([0; 4]);
    lamella_rle_hybrid::encode_bits(cast_slice(&words), 0, bits.len(), out);
    let len = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&len.to_le_bytes());
}

//! A page's values to bytes, in every encoding but the dictionary's.

use bytemuck::cast_slice;
use lamella_delta_encodings::{binary_packed, byte_array};
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType::{Double, Float, Int32, Int64};

use super::Slice;
use crate::page::Body;

impl Slice<'_> {
    /// Appends the values in `encoding`, which must be one of their type's.
    pub fn encode(self, encoding: Encoding, body: &mut Body) {
        use {Encoding::*, Slice::*};
        let start = body.bytes.len();
        let out = &mut body.bytes;
        match (encoding, self) {
            (Plain, Booleans(bits)) => lamella_plain::boolean::encode_bits(bits, out),
            (Plain, Fixed { bytes, .. }) => out.extend_from_slice(bytes),
            (Plain, Variable { .. }) => {
                out.reserve(self.plain_bytes());
                lamella_plain::byte_array::encode(self.iter(), out).expect("a page is under 2 GiB");
            }
            (Rle, Booleans(bits)) => {
                let words: Vec<u64> = bits.words().collect();
                out.extend([0; 4]);
                lamella_rle_hybrid::encode_bits(cast_slice(&words), 0, bits.len(), out);
                let len = (out.len() - start - 4) as u32;
                out[start..start + 4].copy_from_slice(&len.to_le_bytes());
            }
            (DeltaBinaryPacked, Fixed { physical_type: Int32, bytes, .. }) => {
                binary_packed::encode::<i32>(cast_slice(bytes), out);
            }
            (DeltaBinaryPacked, Fixed { physical_type: Int64, bytes, .. }) => {
                binary_packed::encode::<i64>(cast_slice(bytes), out);
            }
            (Alp, Fixed { physical_type: Float, bytes, .. }) => {
                lamella_alp::encode::<f32>(cast_slice(bytes), out);
            }
            (Alp, Fixed { physical_type: Double, bytes, .. }) => {
                lamella_alp::encode::<f64>(cast_slice(bytes), out);
            }
            (ByteStreamSplit, Fixed { width, bytes, .. }) => {
                lamella_byte_stream_split::encode(bytes, width, out);
                body.cuts.extend((1..width).map(|stream| start + stream * self.len()));
            }
            (DeltaLengthByteArray, Variable { offsets, bytes }) => {
                let lengths = offsets.windows(2).map(|pair| (pair[1] - pair[0]) as i32);
                binary_packed::encode(&lengths.collect::<Vec<_>>(), out);
                body.cuts.push(out.len());
                out.extend_from_slice(&bytes[offsets[0] as usize..offsets[self.len()] as usize]);
            }
            (DeltaByteArray, _) => byte_array::encode(self.iter(), out),
            _ => unreachable!("{encoding} is not among the column's encodings"),
        }
    }
}

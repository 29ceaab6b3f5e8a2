//! The worked examples of Encodings.md, decoded by the codec crates alone.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use lamella_bit_packing::{BitWidth, msb};
use lamella_delta_encodings::{binary_packed, byte_array, length_byte_array};

use crate::report::{Outcome, Report};

type Example = fn() -> Result<()>;

const EXAMPLES: [(&str, Example); 7] = [
    ("PLAIN", plain),
    ("RLE", hybrid),
    ("BIT_PACKED", bit_packed),
    ("DELTA_BINARY_PACKED", delta_integers),
    ("DELTA_LENGTH_BYTE_ARRAY", delta_lengths),
    ("DELTA_BYTE_ARRAY", delta_strings),
    ("BYTE_STREAM_SPLIT", byte_stream_split),
];

pub fn check(report: &mut Report) {
    for (encoding, example) in EXAMPLES {
        let section = ("Encodings.md", format!("{encoding}, byte example"));
        report.add(encoding, [section], example().map(|()| Outcome::Passed));
    }
}

fn same<T: PartialEq + Debug>(found: T, expected: T) -> Result<()> {
    ensure!(found == expected, "decoded {found:?}, not {expected:?}");
    Ok(())
}

/// The text gives the layout only: a length of four little-endian bytes, then the bytes.
fn plain() -> Result<()> {
    let mut places = [0..0, 0..0];
    lamella_plain::byte_array::Decoder::new(b"\x05\0\0\0Hello\0\0\0\0").read(&mut places)?;
    same(places, [4..9, 13..13])
}

fn hybrid() -> Result<()> {
    let one_group = 1 << 1 | 1;
    let bytes = [one_group, 0b1000_1000, 0b1100_0110, 0b1111_1010];
    let mut values = [0u8; 8];
    lamella_rle_hybrid::Decoder::new(bytes, BitWidth::of(7)).read(&mut values)?;
    same(values, [0, 1, 2, 3, 4, 5, 6, 7])
}

fn bit_packed() -> Result<()> {
    let mut values = [0; 8];
    msb::Decoder::new([0b0000_0101, 0b0011_1001, 0b0111_0111], BitWidth::of(7))
        .read(&mut values)?;
    same(values, [0, 1, 2, 3, 4, 5, 6, 7])
}

// Each stream below is: block size 8, one miniblock, the count, the first value (zigzag); then the least
// delta (zigzag), the bit width and the packed deltas.

fn delta_integers() -> Result<()> {
    let mut first = [0i32; 5];
    let mut second = [0i64; 8];
    binary_packed::Decoder::new([8, 1, 5, 2, 2, 0])?.read(&mut first)?;
    binary_packed::Decoder::new([8, 1, 8, 14, 3, 2, 0b1100_0000, 0b0011_1111])?
        .read(&mut second)?;
    same(first, [1, 2, 3, 4, 5])?;
    same(second, [7, 5, 3, 1, 2, 3, 4, 5])
}

fn delta_lengths() -> Result<()> {
    let bytes = [&[8, 1, 4, 10, 0, 1, 0b010][..], b"HelloWorldFoobarABCDEF"].concat();
    let mut lengths = [0; 4];
    let joined = length_byte_array::Decoder::new(&bytes)?.read(&mut lengths)?;
    same(lengths, [5, 5, 6, 6])?;
    same(&bytes[joined], b"HelloWorldFoobarABCDEF")
}

fn delta_strings() -> Result<()> {
    let prefixes = [8, 1, 4, 0, 3, 3, 0b0100_0100, 0b1, 0]; // 0, 2, 0, 3
    let suffixes = [8, 1, 4, 8, 3, 3, 0b0111_0000, 0, 0]; // 4, 2, 6, 5
    let bytes = [&prefixes[..], &suffixes, b"axislebabbleyhood"].concat();
    let mut lengths = [0; 4];
    let mut joined = [0; 64];
    let (_, len) = byte_array::Decoder::new(bytes)?.read(&mut lengths, &mut joined)?;
    same(lengths, [4, 4, 6, 8])?;
    same(&joined[..len], b"axisaxlebabblebabyhood")
}

fn byte_stream_split() -> Result<()> {
    let streams = [0xaa, 0x00, 0xa3, 0xbb, 0x11, 0xb4, 0xcc, 0x22, 0xc5, 0xdd, 0x33, 0xd6];
    let mut values = [0; 12];
    lamella_byte_stream_split::Decoder::new(streams, 4)?.read(&mut values)?;
    same(values, [0xaa, 0xbb, 0xcc, 0xdd, 0x00, 0x11, 0x22, 0x33, 0xa3, 0xb4, 0xc5, 0xd6])
}

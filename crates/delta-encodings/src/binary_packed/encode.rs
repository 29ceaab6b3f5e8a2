use bytemuck::cast_slice;
use fearless_simd::{dispatch, prelude::*};
use integer_encoding::VarInt;
use lamella_bit_packing::{BitWidth, Packer, SLACK, Word};

use super::Value;

const MINIBLOCKS: usize = 4;
/// The most bytes that a 64-bit varint takes.
const VARINT: usize = 10;

/// Appends `values` to `out`, in blocks of 128 if they have 32 bits and of 256 if they have 64.
#[inline]
pub fn encode<T: Value>(values: &[T], out: &mut Vec<u8>) {
    match size_of::<T>() {
        4 => encode_u32(cast_slice(values), out),
        _ => encode_u64(cast_slice(values), out),
    }
}

fn encode_u32(values: &[u32], out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_blocks::<_, _, 32>(simd, values, out));
}

fn encode_u64(values: &[u64], out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_blocks::<_, _, 64>(simd, values, out));
}

#[inline(always)]
fn encode_blocks<S: Simd, T: Word + SimdIntElement, const LEN: usize>(
    simd: S,
    values: &[T],
    out: &mut Vec<u8>,
) {
    let block_len = MINIBLOCKS * LEN;
    let first = values.first().map_or(0, |&first| signed(first));
    let mut block = [0; VARINT + MINIBLOCKS + MINIBLOCKS * 64 * 8 + SLACK];
    let mut size = 0;
    for field in [block_len, MINIBLOCKS, values.len()] {
        size += (field as u64).encode_var(&mut block[size..]);
    }
    size += first.encode_var(&mut block[size..]);
    out.extend_from_slice(&block[..size]);

    // With its sign bit flipped, a difference compares as unsigned the way it should as signed.
    let sign = T::truncate(1 << (<T as Word>::BITS - 1));
    let mut miniblocks = [[sign; LEN]; MINIBLOCKS];
    for start in (1..values.len()).step_by(block_len) {
        let len = block_len.min(values.len() - start);
        let (deltas, padding) = miniblocks.as_flattened_mut().split_at_mut(len);
        let mut least = T::truncate(u64::MAX);
        for ((delta, &value), &before) in
            deltas.iter_mut().zip(&values[start..]).zip(&values[start - 1..])
        {
            *delta = minus(minus(value, before), sign);
            least = least.min(*delta);
        }
        padding.fill(least);

        let widths = signed(minus(least, sign)).encode_var(&mut block);
        let mut size = widths + MINIBLOCKS;
        // An unused miniblock is all padding, so it gets width 0 and no bytes.
        for (index, miniblock) in miniblocks.iter_mut().enumerate() {
            let mut most = T::Native::splat(simd, T::default());
            for deltas in miniblock.chunks_exact_mut(T::Native::<S>::LEN) {
                let vector = T::Native::from_slice(simd, deltas) - least;
                vector.store_slice(deltas);
                most |= vector;
            }
            let width = BitWidth::of(most.reduce_max().into());
            block[widths + index] = width.get() as u8;
            Packer::new(simd, width).pack(miniblock, &mut block[size..]);
            size += width.bytes_for(LEN);
        }
        out.extend_from_slice(&block[..size]);
    }
}

#[inline(always)]
fn minus<T: Word>(left: T, right: T) -> T {
    T::truncate(left.into().wrapping_sub(right.into()))
}

#[inline(always)]
fn signed<T: Word>(value: T) -> i64 {
    (value.into() << (64 - T::BITS)) as i64 >> (64 - T::BITS)
}

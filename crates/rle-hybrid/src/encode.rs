//! Values to runs.

use bytemuck::cast_slice;
use fearless_simd::{dispatch, prelude::*, u8x64, u32x16};
use integer_encoding::VarInt;
use lamella_bit_packing::Packer;

use crate::{BitWidth, Value, bitmap};

/// The longest run that the format allows.
const LONGEST_REPEAT: usize = i32::MAX as usize;
/// Some readers unpack a whole run at once, so packed runs are kept to a modest size.
const MOST_GROUPS: usize = 1024;

/// Appends `values`, each of which must fit `width`, to `out` as runs.
///
/// # Panics
/// If `width` is more than a `T` has.
#[inline]
pub fn encode<T: Value>(values: &[T], width: BitWidth, out: &mut Vec<u8>) {
    match T::BITS {
        8 => encode_u8(cast_slice(values), width, out),
        _ => encode_u32(cast_slice(values), width, out),
    }
}

fn encode_u8(values: &[u8], width: BitWidth, out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_runs(simd, values, width, out));
}

fn encode_u32(values: &[u32], width: BitWidth, out: &mut Vec<u8>) {
    dispatch!(lamella_kernels::level(), simd => encode_runs(simd, values, width, out));
}

#[inline(always)]
fn encode_runs<S: Simd, T: Value>(simd: S, mut values: &[T], width: BitWidth, out: &mut Vec<u8>) {
    let packer = Packer::<S, T>::new(simd, width);
    // A repeat costs its own header and value, and a header for the packed run after it.
    let worthwhile_groups = match width.get() {
        1 => 4,
        2 | 3 => 2,
        _ => 1,
    };
    while let Some(&first) = values.first() {
        let repeats = leading_repeats(simd, values);
        let len = if repeats >= 8 * worthwhile_groups || repeats == values.len() {
            encode_repeat(first.into() as u32, repeats, width, out);
            repeats
        } else {
            let len = next_repeat(simd, values, worthwhile_groups).min(values.len());
            let groups = len.div_ceil(8);
            put_header(groups << 1 | 1, out);
            // Packing whole vectors and cutting them back is quicker than packing part of one.
            let end = out.len() + groups * width.get() as usize;
            packer.append(&values[..len.next_multiple_of(T::LANES).min(values.len())], out);
            out.resize(end, 0);
            len
        };
        values = &values[len..];
    }
}

/// The number of values that equal the first.
#[inline(always)]
fn leading_repeats<S: Simd, T: Value>(simd: S, values: &[T]) -> usize {
    let mut len = 0;
    loop {
        let same = same_as_next(simd, &values[len..]);
        if same != u64::MAX {
            return len + same.trailing_ones() as usize + 1;
        }
        len += 64;
    }
}

/// Where a packed run should end: at the first group, past the very first, that starts `groups`
/// groups of one value. It may be past the end of `values`.
#[inline(always)]
fn next_repeat<S: Simd, T: Value>(simd: S, values: &[T], groups: usize) -> usize {
    const GROUP_STARTS: u64 = 0x0101_0101_0101_0101;
    let mut at = 8;
    while at < values.len().min(8 * MOST_GROUPS) {
        // Each step doubles the stretch of equal neighbours that a set bit vouches for.
        let mut same = same_as_next(simd, &values[at..]);
        same &= same >> 1;
        same &= same >> 2;
        same &= same >> 3;
        same &= same >> if groups >= 2 { 7 } else { 0 } & same >> if groups >= 2 { 8 } else { 0 };
        same &= same >> if groups >= 4 { 15 } else { 0 } & same >> if groups >= 4 { 16 } else { 0 };
        if same & GROUP_STARTS != 0 {
            return at + (same & GROUP_STARTS).trailing_zeros() as usize;
        }
        at += 8 * (9 - groups);
    }
    at
}

/// A bit for each of the first 64 values: whether there is a next value, and it is the same.
#[inline(always)]
fn same_as_next<S: Simd, T: Value>(simd: S, values: &[T]) -> u64 {
    let Some(values) = values.first_chunk::<65>() else {
        return values.windows(2).rfold(0, |same, pair| same << 1 | u64::from(pair[0] == pair[1]));
    };
    if T::BITS == 8 {
        let values: &[u8] = cast_slice(values);
        let next = u8x64::from_slice(simd, &values[1..]);
        return u8x64::from_slice(simd, &values[..64]).simd_eq(next).to_bitmask();
    }
    let values: &[u32] = cast_slice(values);
    let mut same = 0;
    for at in [0, 16, 32, 48] {
        let next = u32x16::from_slice(simd, &values[at + 1..][..16]);
        same |= u32x16::from_slice(simd, &values[at..][..16]).simd_eq(next).to_bitmask() << at;
    }
    same
}

/// Appends `len` copies of `value`, which must fit `width`, to `out`.
///
/// # Panics
/// If `width` is over 32.
#[inline]
pub fn encode_repeat(value: u32, mut len: usize, width: BitWidth, out: &mut Vec<u8>) {
    while len > 0 {
        let run = len.min(LONGEST_REPEAT);
        put_header(run << 1, out);
        out.extend_from_slice(&value.to_le_bytes());
        out.truncate(out.len() - (4 - width.bytes_for(1)));
        len -= run;
    }
}

/// Appends `len` values of width 1 to `out` as runs. They are the bits of `bitmap` from bit `at`,
/// least significant first.
///
/// # Panics
/// If `bitmap` has fewer than `at + len` bits.
pub fn encode_bits(bitmap: &[u8], at: usize, len: usize, out: &mut Vec<u8>) {
    // Once the bits start on a byte, each byte is a group, and packing is copying.
    let bitmap = &bitmap[..(at + len).div_ceil(8)];
    let words: Vec<u64> = (at..at + len).step_by(64).map(|at| bitmap::load(bitmap, at)).collect();
    let mut groups = &cast_slice::<u64, u8>(&words)[..len.div_ceil(8)];
    let mut left = len;
    while let Some(&first) = groups.first() {
        let fill = (first & 1).wrapping_neg();
        let whole = groups.iter().take_while(|&&group| group == fill).count();
        let odd = groups.get(whole).map_or(0, |group| (group ^ fill).trailing_zeros() as usize);
        if 8 * whole + odd >= left {
            return encode_repeat(u32::from(first & 1), left, BitWidth::ONE, out);
        }
        let taken = if whole >= 4 {
            encode_repeat(u32::from(first & 1), 8 * whole, BitWidth::ONE, out);
            whole
        } else {
            let groups = &groups[..groups.len().min(MOST_GROUPS)];
            let repeat = groups.windows(4).position(|four| four == [0; 4] || four == [0xFF; 4]);
            let packed = &groups[..repeat.unwrap_or(groups.len())];
            put_header(packed.len() << 1 | 1, out);
            out.extend_from_slice(packed);
            if let Some(last) = out.last_mut() {
                // The bits past the last value are none of the reader's business.
                *last &= 0xFF >> (8 * packed.len()).saturating_sub(left);
            }
            packed.len()
        };
        (groups, left) = (&groups[taken..], left.saturating_sub(8 * taken));
    }
}

#[inline(always)]
fn put_header(header: usize, out: &mut Vec<u8>) {
    let mut bytes = [0; 8];
    let size = (header as u64).encode_var(&mut bytes);
    out.extend_from_slice(&bytes);
    out.truncate(out.len() - (8 - size));
}

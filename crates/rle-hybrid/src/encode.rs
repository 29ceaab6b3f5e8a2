//! Values to runs.

use bytemuck::cast_slice;
use fearless_simd::{Simd, dispatch};
use integer_encoding::VarInt;
use lamella_bit_packing::Packer;

use crate::repeats::Repeats;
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
fn encode_runs<S: Simd, T: Value>(simd: S, values: &[T], width: BitWidth, out: &mut Vec<u8>) {
    let packer = Packer::<S, T>::new(simd, width);
    let repeats = Repeats::find(simd, values);
    // A repeat costs its own header and value, and a header for the packed run after it.
    let worthwhile_groups = match width.get() {
        1 => 4,
        2 | 3 => 2,
        _ => 1,
    };
    let mut at = 0;
    while let rest @ &[first, ..] = &values[at..] {
        let mut len = repeats.len_from(at);
        if len >= 8 * worthwhile_groups || len == rest.len() {
            encode_repeat(first.into() as u32, len, width, out);
        } else {
            len = repeats.distance_to_next(at, worthwhile_groups, rest.len().min(8 * MOST_GROUPS));
            let groups = len.div_ceil(8);
            put_header(groups << 1 | 1, out);
            // Packing whole vectors and cutting them back is quicker than packing part of one.
            let end = out.len() + groups * width.get() as usize;
            packer.append(&rest[..len.next_multiple_of(T::LANES).min(rest.len())], out);
            out.resize(end, 0);
        }
        at += len;
    }
}

/// Appends `len` copies of `value`, which must fit `width`, to `out`.
///
/// # Panics
/// If `width` is over 32.
#[inline(always)]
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
        groups = &groups[taken..];
        left = left.saturating_sub(8 * taken);
    }
}

#[inline(always)]
fn put_header(header: usize, out: &mut Vec<u8>) {
    if header < 0x80 {
        return out.push(header as u8);
    }
    let mut bytes = [0; 5];
    let size = (header as u64).encode_var(&mut bytes);
    for &byte in &bytes[..size] {
        out.push(byte);
    }
}

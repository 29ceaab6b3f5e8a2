//! Runs to slices of integers.
//!
//! Each run is stored in whole vectors. What spills past its end, the next run overwrites.

use std::hint::select_unpredictable;

use bytemuck::cast_slice_mut;
use fearless_simd::{dispatch, prelude::*, u8x64, u32x16};
use lamella_bit_packing::{Unpacker, WINDOW};
use lamella_kernels::level;

use crate::runs::{Cursor, Run, ShortHeader, whole_bytes};
use crate::{Error, Value};

pub(crate) fn read_u8(cursor: &mut Cursor, input: &[u8], out: &mut [u8]) -> Result<(), Error> {
    read(cursor, input, out)
}

pub(crate) fn read_u32(cursor: &mut Cursor, input: &[u8], out: &mut [u32]) -> Result<(), Error> {
    read(cursor, input, out)
}

#[inline(always)]
fn read<T: Value>(cursor: &mut Cursor, input: &[u8], mut out: &mut [T]) -> Result<(), Error> {
    // A batch is often all long repeats, which are filled before an unpacker could be set up.
    while !out.is_empty() {
        let Some((value, len)) = cursor.take_repeat(input, out.len().min(64), out.len())? else {
            return dispatch!(level(), simd => read_any_runs(simd, cursor, input, out));
        };
        match T::BITS {
            8 => out[..len].fill(T::truncate(value.into())),
            _ => dispatch!(level(), simd => fill(splat::<_, T>(simd, value), out, len)),
        }
        out = &mut out[len..];
    }
    Ok(())
}

#[inline(always)]
fn read_any_runs<S: Simd, T: Value>(
    simd: S,
    saved: &mut Cursor,
    input: &[u8],
    mut out: &mut [T],
) -> Result<(), Error> {
    let mut cursor = *saved;
    let width = cursor.width;
    let aligned = Unpacker::<S, T>::new(simd, width, 0);
    while !out.is_empty() {
        if cursor.left == 0 {
            out = read_short_runs(simd, &aligned, &mut cursor, input, out);
            if out.is_empty() {
                break;
            }
        }
        let len = match cursor.take(input, out.len())? {
            Run::Repeat { value, len } => {
                fill(splat::<S, T>(simd, value), out, len);
                len
            }
            Run::Packed { bytes, first, len } => {
                let (byte, bit) = width.locate(first);
                let unpacker = if bit == 0 { aligned } else { Unpacker::new(simd, width, bit) };
                unpacker.unpack(&bytes[byte..], out, len, |values| values);
                len
            }
        };
        out = &mut out[len..];
    }
    *saved = cursor;
    Ok(())
}

/// Decodes runs for as long as they are short and far from both ends, with no branch on their kind
/// or length. Returns the rest of `out`.
#[inline(always)]
fn read_short_runs<'a, S: Simd, T: Value>(
    simd: S,
    unpacker: &Unpacker<S, T>,
    cursor: &mut Cursor,
    input: &[u8],
    mut out: &'a mut [T],
) -> &'a mut [T] {
    let (vectors, longest) = if T::BITS == 8 { (1, 63) } else { (2, 32) };
    let width = cursor.width;
    let mut rest = &input[cursor.next..];
    while let Some(run) = rest.first_chunk::<{ 1 + 2 * WINDOW }>()
        && let Some(room) = out.get_mut(..vectors * T::LANES)
    {
        let ShortHeader { packed, len, size } = ShortHeader::new(run[0], width);
        let value = u32::from_le_bytes([run[1], run[2], run[3], run[4]]);
        let value = value & select_unpredictable(packed, 0, whole_bytes(width));
        if len > longest || u64::from(value) > width.max_value() {
            break;
        }
        let keep = u32x16::splat(simd, u32::from(packed).wrapping_neg()).to_bytes();
        let repeat = splat::<S, T>(simd, value);
        for (index, room) in cast_slice_mut::<T, u8>(room).as_chunks_mut().0.iter_mut().enumerate()
        {
            let window = run[1 + index * unpacker.stride()..].first_chunk();
            let values = unpacker.vector(window.expect("a stride is shorter than a window"));
            (values & keep | repeat).store_array(room);
        }
        rest = &rest[size..];
        out = &mut out[len..];
    }
    cursor.next = input.len() - rest.len();
    out
}

#[inline(always)]
fn splat<S: Simd, T: Value>(simd: S, value: u32) -> u8x64<S> {
    match T::BITS {
        8 => u8x64::splat(simd, value as u8),
        _ => u32x16::splat(simd, value).to_bytes(),
    }
}

/// Stores `repeat` over the first `len` values of `out`, and perhaps some more.
#[inline(always)]
fn fill<S: Simd, T: Value>(repeat: u8x64<S>, out: &mut [T], len: usize) {
    let out = cast_slice_mut::<T, u8>(out);
    let size = len * size_of::<T>();
    if out.len() < 64 {
        return out[..size].copy_from_slice(&repeat.to_array()[..size]);
    }
    // A store at each end, and between them stores that do not straddle cache lines.
    let end = size.max(64);
    repeat.store_slice(&mut out[..64]);
    repeat.store_slice(&mut out[end - 64..end]);
    let line = 64 - out.as_ptr().addr() % 64;
    for vector in out[line..end].as_chunks_mut().0 {
        repeat.store_array(vector);
    }
}

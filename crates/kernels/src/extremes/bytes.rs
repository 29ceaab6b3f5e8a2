//! Byte strings. Nearly all are ruled out by their first bytes, which are compared as one vector.
//!
//! A value's *head* is its first 31 bytes, padded with zeros, and then its length, up to 32. Heads
//! sort as their values do, except that long values can share one.

use fearless_simd::{Simd, dispatch, prelude::*, u8x32};

use crate::level;

const HEAD: usize = 32;

/// For each length, which bytes of a head are the value's, and what the others hold.
static SHAPES: [[[u8; HEAD]; 2]; HEAD + 1] = {
    let mut shapes = [[[0; HEAD]; 2]; HEAD + 1];
    let mut len = 1;
    while len <= HEAD {
        shapes[len] = shapes[len - 1];
        shapes[len][0][len - 1] = if len < HEAD { u8::MAX } else { 0 };
        shapes[len][1][HEAD - 1] = len as u8;
        len += 1;
    }
    shapes
};

/// The least and the greatest of `count` byte strings. If they are `signed`, they are big-endian
/// integers of one length.
///
/// For each position, `value` gives the bytes from the value's start to the end of what holds it,
/// and its length. The bytes after a short value let it be loaded whole.
#[inline(always)]
pub fn byte_extremes<'a>(
    count: usize,
    signed: bool,
    value: impl Fn(usize) -> (&'a [u8], usize),
) -> Option<[&'a [u8]; 2]> {
    // Sorted values have both extremes at their ends, and then none between has to be looked at.
    let (last, len) = value(count.checked_sub(1)?);
    let mut found = Found { values: [&last[..len]; 2], sign: u8::from(signed) << 7 };
    dispatch!(level(), simd => {
        let sign = u8x32::from_fn(simd, |at| if at == 0 { found.sign } else { 0 });
        let [mut low, mut high] = found.fences(simd, sign);
        for at in 0..count {
            let (onward, len) = value(at);
            let head = head(simd, onward, len) ^ sign;
            if precedes(head, low) | precedes(high, head) && found.offer(&onward[..len]) {
                [low, high] = found.fences(simd, sign);
            }
        }
    });
    Some(found.values)
}

struct Found<'a> {
    values: [&'a [u8]; 2],
    /// The bit that is flipped to make two's complement sort as bytes do.
    sign: u8,
}

impl<'a> Found<'a> {
    /// Says whether `value` is a new extreme.
    #[inline]
    fn offer(&mut self, value: &'a [u8]) -> bool {
        let key = |value: &'a [u8]| (value.first().map(|byte| byte ^ self.sign), value);
        let side = match self.values {
            [least, _] if key(value) < key(least) => 0,
            [_, greatest] if key(value) > key(greatest) => 1,
            _ => return false,
        };
        self.values[side] = value;
        true
    }

    /// The heads between which no value is new. The head of a long extreme lies just outside.
    #[inline(always)]
    fn fences<S: Simd>(&self, simd: S, sign: u8x32<S>) -> [u8x32<S>; 2] {
        let [least, greatest] = self.values;
        let mut low = padded(least);
        let mut high = padded(greatest);
        low[HEAD - 1] = least.len().min(HEAD) as u8 + u8::from(least.len() >= HEAD);
        high[HEAD - 1] = greatest.len().min(HEAD - 1) as u8;
        [u8x32::from_slice(simd, &low) ^ sign, u8x32::from_slice(simd, &high) ^ sign]
    }
}

#[inline(always)]
fn head<S: Simd>(simd: S, onward: &[u8], len: usize) -> u8x32<S> {
    let [own, other] = &SHAPES[len.min(HEAD)];
    let bytes = match onward.first_chunk::<HEAD>() {
        Some(bytes) => u8x32::from_slice(simd, bytes),
        None => u8x32::from_slice(simd, &padded(onward)),
    };
    bytes & u8x32::from_slice(simd, own) | u8x32::from_slice(simd, other)
}

#[inline(never)]
fn padded(bytes: &[u8]) -> [u8; HEAD] {
    let mut head = [0; HEAD];
    let len = bytes.len().min(HEAD);
    head[..len].copy_from_slice(&bytes[..len]);
    head
}

/// Whether `left` has a lesser byte before its first greater one.
#[inline(always)]
fn precedes<S: Simd>(left: u8x32<S>, right: u8x32<S>) -> bool {
    left.simd_lt(right).to_bitmask() & left.simd_gt(right).to_bitmask().wrapping_sub(1) != 0
}

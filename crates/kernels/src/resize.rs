//! Signed integers from one width and byte order to another.

use fearless_simd::{Simd, dispatch, prelude::*};

use crate::level;

/// Which end of an integer is stored first.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Endian {
    /// The least significant byte.
    Little,
    /// The most significant byte.
    Big,
}

/// Converts two's complement integers of `from` bytes to little-endian ones of `to` bytes.
/// `None` if one does not fit.
///
/// # Panics
/// If `to` is zero, or `out` does not have a place for each value.
pub fn resize(endian: Endian, from: usize, values: &[u8], to: usize, out: &mut [u8]) -> Option<()> {
    assert_eq!(values.len(), out.len() / to * from);
    let vectors = (1..=to).contains(&from) && to.is_power_of_two() && values.len() >= 128;
    let done = if vectors {
        dispatch!(level(), simd => widen(simd, endian, from, values, to, out))
    } else {
        0
    };
    for (index, slot) in out.chunks_exact_mut(to).enumerate().skip(done) {
        let value = values[index * from..][..from].iter().copied();
        match endian {
            Endian::Little => resize_one(value, slot)?,
            Endian::Big => resize_one(value.rev(), slot)?,
        }
    }
    Some(())
}

#[inline]
fn resize_one(mut low_first: impl Iterator<Item = u8>, slot: &mut [u8]) -> Option<()> {
    let mut sign = 0;
    for byte in slot {
        *byte = low_first.next().unwrap_or(sign);
        sign = (byte.cast_signed() >> 7).cast_unsigned();
    }
    low_first.all(|byte| byte == sign).then_some(())
}

/// One shuffle puts each byte in its place and the top byte in every place above it, where only its
/// sign is then kept. Returns how many values it wrote.
#[inline(always)]
fn widen<S: Simd>(
    simd: S,
    endian: Endian,
    from: usize,
    values: &[u8],
    to: usize,
    out: &mut [u8],
) -> usize {
    let len = S::i8s::LEN;
    let shift = to.trailing_zeros();
    if to > len {
        return 0;
    }
    let lane = S::u8s::from_fn(simd, |lane| lane as u8);
    let place = lane & (to - 1) as u8;
    let top = (from - 1) as u8;
    let within = if endian == Endian::Big {
        S::u8s::splat(simd, top) - place.min(top)
    } else {
        place.min(top)
    };
    let sources = ((lane >> shift) * from as u8 + within).to_bytes();
    let above = place.simd_gt(top);
    let per_vector = len >> shift;

    let mut done = 0;
    for (slots, stored) in
        out.chunks_exact_mut(len).zip(values.windows(len).step_by(per_vector * from))
    {
        let bytes = S::u8s::from_slice(simd, stored).swizzle_dyn(sources);
        let signs = bytes.simd_gt(0x7F).select(S::u8s::splat(simd, 0xFF), S::u8s::splat(simd, 0));
        above.select(signs, bytes).store_slice(slots);
        done += per_vector;
    }
    done
}

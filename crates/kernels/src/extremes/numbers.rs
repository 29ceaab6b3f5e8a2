//! Plain loops, which the compiler turns into vectors.

use fearless_simd::dispatch;

use crate::level;

/// The least and the greatest `key` of the values of `N` bytes in `bytes`, unless there are none.
#[inline(always)]
pub fn extremes<const N: usize, K: Copy + Ord>(
    bytes: &[u8],
    key: impl Fn([u8; N]) -> K,
) -> Option<[K; 2]> {
    let values = bytes.as_chunks().0;
    let first = key(*values.first()?);
    dispatch!(level(), _ => {
        let mut least = first;
        let mut greatest = first;
        for &value in values {
        least = least.min(key(value));
        greatest = greatest.max(key(value));
        }
        Some([least, greatest])
    })
}

/// The bits of the least and the greatest of little-endian floats, and how many are NaN.
///
/// The order is IEEE 754's total one, but a NaN is an extreme only if there is nothing else.
///
/// # Panics
/// If `width` is not 2, 4 or 8.
pub fn float_extremes(width: usize, bytes: &[u8]) -> Option<([u64; 2], usize)> {
    match width {
        2 => halves(bytes),
        4 => singles(bytes),
        8 => doubles(bytes),
        _ => panic!("no float has {width} bytes"),
    }
}

macro_rules! floats {
    ($name:ident, $bits:ty, $infinity:expr) => {
        fn $name(bytes: &[u8]) -> Option<([u64; 2], usize)> {
            // Flipping all but the sign of a negative float makes it sort as an integer, and back.
            let flip = |bits: $bits| bits ^ (bits >> (<$bits>::BITS - 1) & <$bits>::MAX);
            let key = |value| flip(<$bits>::from_le_bytes(value));
            let is_nan = |key: $bits| flip(key) & <$bits>::MAX > $infinity;
            let mut found = extremes(bytes, key)?;
            let mut nans = 0;
            // NaNs sort to the ends, so they need looking for only if one is there.
            if found.into_iter().any(is_nan) {
                let mut least = <$bits>::MAX;
                let mut greatest = <$bits>::MIN;
                dispatch!(level(), _ => for &value in bytes.as_chunks().0 {
                    let key = key(value);
                    nans += usize::from(is_nan(key));
                    least = least.min(if is_nan(key) { <$bits>::MAX } else { key });
                    greatest = greatest.max(if is_nan(key) { <$bits>::MIN } else { key });
                });
                found = if least <= greatest { [least, greatest] } else { found };
            }
            Some((found.map(|key| flip(key).cast_unsigned().into()), nans))
        }
    };
}

floats!(halves, i16, 0x7C00);
floats!(singles, i32, f32::INFINITY.to_bits() as i32);
floats!(doubles, i64, f64::INFINITY.to_bits() as i64);

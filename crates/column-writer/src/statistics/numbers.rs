//! The bounds of numbers, in plain loops that the compiler turns into vectors.

use bytemuck::{Pod, bytes_of, cast_slice};
use fearless_simd::dispatch;
use lamella_kernels::level;

use super::Bounds;

pub(super) fn integers<T: Pod + Ord>(values: &[T]) -> Option<Bounds> {
    let first = *values.first()?;
    let (min, max) = dispatch!(level(), _ => {
        let (mut min, mut max) = (first, first);
        for &value in values {
            (min, max) = (min.min(value), max.max(value));
        }
        (min, max)
    });
    Some(Bounds::exact(bytes_of(&min), bytes_of(&max)))
}

/// The bounds of floats of `width` bytes, and how many are NaN.
pub(super) fn floats(width: usize, bytes: &[u8], is_total: bool) -> (Option<Bounds>, usize) {
    match width {
        2 => halves(cast_slice(bytes), is_total),
        4 => singles(cast_slice(bytes), is_total),
        _ => doubles(cast_slice(bytes), is_total),
    }
}

macro_rules! float_bounds {
    ($name:ident, $bits:ty, $infinity:expr) => {
        fn $name(values: &[$bits], is_total: bool) -> (Option<Bounds>, usize) {
            // Flipping all but the sign of a negative float makes it sort as an integer, and back.
            let flip = |bits: $bits| bits ^ (bits >> (<$bits>::BITS - 1) & <$bits>::MAX);
            let is_nan = |bits: $bits| bits & <$bits>::MAX > $infinity;
            let (mut min, mut max) = dispatch!(level(), _ => {
                let (mut min, mut max) = (<$bits>::MAX, <$bits>::MIN);
                for &value in values {
                    (min, max) = (min.min(flip(value)), max.max(flip(value)));
                }
                (flip(min), flip(max))
            });
            // NaNs sort to the ends, so they need looking for only if one is there.
            let mut nans = 0;
            if is_nan(min) || is_nan(max) {
                let (least, greatest, count) = dispatch!(level(), _ => {
                    let (mut min, mut max, mut nans) = (<$bits>::MAX, <$bits>::MIN, 0u32);
                    for &value in values {
                        nans += u32::from(is_nan(value));
                        min = min.min(if is_nan(value) { <$bits>::MAX } else { flip(value) });
                        max = max.max(if is_nan(value) { <$bits>::MIN } else { flip(value) });
                    }
                    (flip(min), flip(max), nans as usize)
                });
                nans = count;
                match nans < values.len() {
                    true => (min, max) = (least, greatest),
                    false if is_total => {}
                    false => return (None, nans),
                }
            }
            // The type's own order does not tell the zeros apart, so the bounds must admit both.
            if !is_total {
                min = if min == 0 { <$bits>::MIN } else { min };
                max = if max == <$bits>::MIN { 0 } else { max };
            }
            (Some(Bounds::exact(bytes_of(&min), bytes_of(&max))), nans)
        }
    };
}

float_bounds!(halves, i16, 0x7C00);
float_bounds!(singles, i32, f32::INFINITY.to_bits() as i32);
float_bounds!(doubles, i64, f64::INFINITY.to_bits() as i64);

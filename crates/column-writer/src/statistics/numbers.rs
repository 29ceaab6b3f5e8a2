//! The bounds of numbers.

use bytemuck::{Pod, bytes_of};
use lamella_kernels::{extremes, float_extremes};

use super::Bounds;

pub(super) fn integers<const N: usize, T: Pod + Ord>(
    bytes: &[u8],
    read: impl Fn([u8; N]) -> T,
) -> Option<Bounds> {
    let [min, max] = extremes(bytes, read)?;
    Some(Bounds::exact(bytes_of(&min), bytes_of(&max)))
}

/// The bounds of floats of `width` bytes, and how many are NaN.
pub(super) fn floats(width: usize, bytes: &[u8], is_total: bool) -> (Option<Bounds>, usize) {
    let Some(([mut min, mut max], nans)) = float_extremes(width, bytes) else { return (None, 0) };
    if !is_total {
        if nans == bytes.len() / width {
            return (None, nans);
        }
        // The type's own order does not tell the zeros apart, so the bounds must admit both.
        let negative_zero = 1 << (8 * width - 1);
        min = if min == 0 { negative_zero } else { min };
        max = if max == negative_zero { 0 } else { max };
    }
    (Some(Bounds::exact(&min.to_le_bytes()[..width], &max.to_le_bytes()[..width])), nans)
}

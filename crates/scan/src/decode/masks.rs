//! Masks with a bit for each row of a window, and masks with a bit for each row that was decoded.

use std::ops::Range;

use arrow_buffer::BooleanBuffer;
use lamella_kernels::{Bitmap, Bits};

/// How many bits of `mask` are set.
pub(super) fn count(mask: &BooleanBuffer) -> usize {
    Bits::from(mask).count_ones()
}

fn build(fill: impl FnOnce(&mut Bitmap)) -> BooleanBuffer {
    let mut bitmap = Bitmap::default();
    fill(&mut bitmap);
    bitmap.into()
}

/// `bitmap`, and zeros up to `len`.
pub(super) fn padded(mut bitmap: Bitmap, len: usize) -> BooleanBuffer {
    bitmap.grow(len - bitmap.len());
    bitmap.into()
}

/// The bits of `all` at the rows that were `read`.
pub(super) fn gather(all: &BooleanBuffer, read: &BooleanBuffer) -> BooleanBuffer {
    build(|bitmap| bitmap.extend_selected(Bits::from(all), Bits::from(read)))
}

/// The rows that were `read` and whose bit in `passes` is set.
pub(super) fn scatter(passes: BooleanBuffer, read: &BooleanBuffer) -> BooleanBuffer {
    if passes.len() == read.len() {
        return passes;
    }
    build(|bitmap| bitmap.extend_scattered(Bits::from(&passes), Bits::from(read)))
}

/// A bit for each row of `window`, set in the ascending `ranges`.
pub(super) fn of_rows(
    window: Range<u64>,
    ranges: impl IntoIterator<Item = Range<u64>>,
) -> BooleanBuffer {
    let position = |row| (row - window.start) as usize;
    build(|bitmap| {
        for range in ranges {
            bitmap.grow(position(range.start) - bitmap.len());
            bitmap.push_ones(position(range.end) - bitmap.len());
        }
        bitmap.grow(position(window.end) - bitmap.len());
    })
}

/// The first `count` set bits, and the rest.
pub(super) fn split(rows: &BooleanBuffer, count: usize) -> (BooleanBuffer, BooleanBuffer) {
    let cut = Bits::from(rows).nth_one(count).unwrap_or(rows.len());
    let before = of_rows(0..rows.len() as u64, Some(0..cut as u64));
    (rows & &before, rows & &!&before)
}

/// How many set bits of `all` come before the first that is set in `part`.
pub(super) fn rank_of_first(all: &BooleanBuffer, part: &BooleanBuffer) -> usize {
    let first = Bits::from(part).first_one().unwrap_or(0);
    Bits::from(all).slice(0..first).count_ones()
}

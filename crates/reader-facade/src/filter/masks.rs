//! Between bits for all the rows of a window and bits for only those that were read.

use std::ops::Range;

use arrow_buffer::{BooleanBuffer, Buffer};
use lamella_kernels::{Bitmap, Bits};

pub(super) fn bits(buffer: &BooleanBuffer) -> Bits<'_> {
    Bits::new(buffer.values(), buffer.offset()..buffer.offset() + buffer.len())
}

fn build(fill: impl FnOnce(&mut Bitmap)) -> BooleanBuffer {
    let mut bitmap = Bitmap::default();
    fill(&mut bitmap);
    let len = bitmap.len();
    padded(bitmap, len)
}

/// `bitmap`, and zeros up to `len`.
pub(super) fn padded(mut bitmap: Bitmap, len: usize) -> BooleanBuffer {
    bitmap.grow(len - bitmap.len());
    BooleanBuffer::new(Buffer::from_vec(bitmap.into_words()), 0, len)
}

/// The bits of `all` at the rows that were `read`.
pub(super) fn gather(all: &BooleanBuffer, read: &BooleanBuffer) -> BooleanBuffer {
    build(|bitmap| bitmap.extend_selected(bits(all), bits(read)))
}

/// The rows that were `read` and whose bit in `passes` is set.
pub(super) fn scatter(passes: BooleanBuffer, read: &BooleanBuffer) -> BooleanBuffer {
    if passes.len() == read.len() {
        return passes;
    }
    build(|bitmap| bitmap.extend_scattered(bits(&passes), bits(read)))
}

/// A bit for each row of `window`, set in the ascending `ranges`.
pub(crate) fn of_rows(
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
    let cut = bits(rows).nth_one(count).unwrap_or(rows.len());
    let before = of_rows(0..rows.len() as u64, Some(0..cut as u64));
    (rows & &before, rows & &!&before)
}

//! Between values and one bit for each.

use std::ops::RangeInclusive;

use fearless_simd::{dispatch, mask8x64, prelude::*, u8x64};

use crate::{Bitmap, Bits, level};

/// Appends a bit for each of `values`, set where it lies in `range`.
pub fn compare(values: &[u8], range: RangeInclusive<u8>, out: &mut Bitmap) {
    let Some(span) = range.end().checked_sub(*range.start()) else {
        out.grow(values.len());
        return;
    };
    let mut writer = out.writer(values.len());
    let (whole, tail) = values.as_chunks::<64>();
    let mut last = [0; 64];
    last[..tail.len()].copy_from_slice(tail);
    dispatch!(level(), simd => {
        let start = u8x64::splat(simd, *range.start());
        let span = u8x64::splat(simd, span);
        writer.push_words(whole.iter().map(#[inline(always)] |chunk| within(simd, chunk, start, span)));
        writer.push(within(simd, &last, start, span) & ((1 << tail.len()) - 1), tail.len());
    });
}

/// Values below `start` wrap around to above the span, so one comparison checks both ends.
#[inline(always)]
fn within<S: Simd>(simd: S, values: &[u8; 64], start: u8x64<S>, span: u8x64<S>) -> u64 {
    (u8x64::load_array_ref(simd, values) - start).simd_le(span).to_bitmask()
}

/// Appends a bit for each of `values`, set where it passes `test`.
///
/// A test with no branches becomes vector compares. Its outcomes go to 64 bytes, which one more
/// compare squeezes into a word.
#[inline(always)]
pub fn test_each<T: Copy>(values: &[T], test: impl Fn(T) -> bool, out: &mut Bitmap) {
    let mut writer = out.writer(values.len());
    let (whole, tail) = values.as_chunks::<64>();
    dispatch!(level(), simd => {
        writer.push_words(whole.iter().map(#[inline(always)] |chunk| passing(simd, chunk, &test)));
        writer.push(passing(simd, tail, &test), tail.len());
    });
}

#[inline(always)]
fn passing<S: Simd, T: Copy>(simd: S, values: &[T], test: &impl Fn(T) -> bool) -> u64 {
    let mut outcomes = [0; 64];
    for (outcome, &value) in outcomes.iter_mut().zip(values) {
        *outcome = u8::from(test(value));
    }
    u8x64::from_slice(simd, &outcomes).simd_gt(0).to_bitmask()
}

/// Writes each of `bits` as a byte, 0 or 1.
///
/// # Panics
/// If their lengths differ.
pub fn bits_to_bytes(bits: Bits<'_>, out: &mut [u8]) {
    assert_eq!(bits.len(), out.len());
    dispatch!(level(), simd => {
        let one = u8x64::splat(simd, 1);
        let zero = u8x64::splat(simd, 0);
        let mut words = bits.words();
        for chunk in out.chunks_mut(64) {
            let bytes = mask8x64::from_bitmask(simd, words.next().unwrap_or(0)).select(one, zero);
            match chunk.first_chunk_mut() {
                Some(whole) => bytes.store_array(whole),
                None => chunk.copy_from_slice(&bytes.as_slice()[..chunk.len()]),
            }
        }
    });
}

/// The largest of `values`, or zero if there are none.
pub fn max<T: Copy + Default + Ord>(values: &[T]) -> T {
    dispatch!(level(), _ => {
        let mut largest = T::default();
        for &value in values {
            largest = largest.max(value);
        }
        largest
    })
}

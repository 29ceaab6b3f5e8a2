//! Byte matrices, between one row for each value and one stream for each byte of a value.
//!
//! In scalar terms, `values[i * width + k] = streams[k * stride + i]`. On vectors, riffling `N`
//! streams together log2(`N`) times transposes them, as perfect shuffles do to a deck of cards.

use fearless_simd::{dispatch, prelude::*};

/// The values that go through scratch space at once, at widths with no riffle of their own.
const TILE: usize = 256;

/// Fills `values`, of `width` bytes each, from `width` streams that start `stride` bytes apart.
///
/// # Panics
/// If `width` is zero or a stream is too short.
pub fn join_streams(streams: &[u8], stride: usize, width: usize, values: &mut [u8]) {
    dispatch!(crate::level(), simd => match width {
        1 => values.copy_from_slice(&streams[..values.len()]),
        2 => join::<_, 2>(simd, streams, stride, 2, values.as_chunks_mut().0),
        4 => join::<_, 4>(simd, streams, stride, 4, values.as_chunks_mut().0),
        8 => join::<_, 8>(simd, streams, stride, 8, values.as_chunks_mut().0),
        _ => join_any(simd, streams, stride, width, values),
    });
}

/// Deals `values`, of `width` bytes each, into `width` streams that start `stride` bytes apart.
///
/// # Panics
/// If `width` is zero or a stream is too short.
pub fn split_streams(values: &[u8], width: usize, streams: &mut [u8], stride: usize) {
    dispatch!(crate::level(), simd => match width {
        1 => streams[..values.len()].copy_from_slice(values),
        2 => split::<_, 2>(simd, values.as_chunks().0, streams, stride, 2),
        4 => split::<_, 4>(simd, values.as_chunks().0, streams, stride, 4),
        8 => split::<_, 8>(simd, values.as_chunks().0, streams, stride, 8),
        _ => split_any(simd, values, width, streams, stride),
    });
}

/// Joins `count` streams, at most `N`. Any further bytes of a value repeat the last stream.
#[inline(always)]
fn join<S: Simd, const N: usize>(
    simd: S,
    streams: &[u8],
    stride: usize,
    count: usize,
    values: &mut [[u8; N]],
) {
    let len = values.len();
    let lanes = S::u8s::LEN;
    let mut sources = [streams; N];
    for (k, source) in sources.iter_mut().enumerate() {
        *source = &streams[k.min(count - 1) * stride..][..len];
    }
    if len < lanes {
        for (i, value) in values.iter_mut().enumerate() {
            *value = sources.map(|source| source[i]);
        }
        return;
    }
    // Riffles are quickest within 16-byte blocks, so values first move to the block they will end in.
    let blocks = lanes / 16;
    let per_block = 16 / N;
    let source = |i: usize| (i % 16 / per_block * blocks + i / 16) * per_block + i % per_block;
    let deal = S::u8s::from_fn(simd, |i| source(i) as u8);
    for step in 0..len.div_ceil(lanes) {
        // The last step overlaps the one before it.
        let at = (step * lanes).min(len - lanes);
        let mut vectors = [S::u8s::splat(simd, 0); N];
        for k in 0..N {
            vectors[k] = S::u8s::from_slice(simd, &sources[k][at..at + lanes]).swizzle_dyn(deal);
        }
        for _ in 0..N.ilog2() {
            let deck = vectors;
            for k in 0..N / 2 {
                vectors[2 * k] = riffle::<S>(deck[k], deck[k + N / 2], 0);
                vectors[2 * k + 1] = riffle::<S>(deck[k], deck[k + N / 2], 8);
            }
        }
        let out = values[at..at + lanes].as_flattened_mut();
        for k in 0..N {
            vectors[k].store_slice(&mut out[k * lanes..][..lanes]);
        }
    }
}

/// Within each 16-byte block, eight bytes of `a` and of `b` by turns, starting from byte `from`.
#[inline(always)]
fn riffle<S: Simd>(a: S::u8s, b: S::u8s, from: u8) -> S::u8s {
    let simd = a.token();
    let twice = S::u8s::from_fn(simd, |i| from + i as u8 % 16 / 2);
    let even = S::u8s::from_fn(simd, |i| i as u8 % 2).simd_eq(0);
    even.select(a.swizzle_dyn_within_blocks(twice), b.swizzle_dyn_within_blocks(twice))
}

/// Deals the first `count` bytes of each value, at most `N`, into streams.
#[inline(always)]
fn split<S: Simd, const N: usize>(
    simd: S,
    values: &[[u8; N]],
    streams: &mut [u8],
    stride: usize,
    count: usize,
) {
    let len = values.len();
    let lanes = S::u8s::LEN;
    if len < lanes {
        for (i, value) in values.iter().enumerate() {
            for k in 0..count {
                streams[k * stride + i] = value[k];
            }
        }
        return;
    }
    for step in 0..len.div_ceil(lanes) {
        let at = (step * lanes).min(len - lanes);
        let source = values[at..at + lanes].as_flattened();
        let mut vectors = [S::u8s::splat(simd, 0); N];
        for k in 0..N {
            vectors[k] = S::u8s::from_slice(simd, &source[k * lanes..][..lanes]);
        }
        for _ in 0..N.ilog2() {
            let deck = vectors;
            for k in 0..N / 2 {
                (vectors[k], vectors[k + N / 2]) = deck[2 * k].deinterleave(deck[2 * k + 1]);
            }
        }
        for (k, vector) in vectors.iter().enumerate() {
            if k < count {
                vector.store_slice(&mut streams[k * stride + at..][..lanes]);
            }
        }
    }
}

/// The first bytes of the 8-byte words that cover a value. The last may overlap the one before.
#[inline(always)]
fn word_starts(width: usize) -> impl Iterator<Item = usize> {
    (0..width).step_by(8).map(move |start| start.min(width.saturating_sub(8)))
}

/// Joins eight streams at a time into words, and stores each word in its value.
#[inline(always)]
fn join_any<S: Simd>(simd: S, streams: &[u8], stride: usize, width: usize, values: &mut [u8]) {
    let mut words = [[0; 8]; TILE];
    for (tile, values) in values.chunks_mut(TILE * width).enumerate() {
        let words = &mut words[..values.len() / width];
        for start in word_starts(width) {
            join(simd, &streams[start * stride + tile * TILE..], stride, width.min(8), words);
            for (i, word) in words.iter().enumerate() {
                // A narrow value's word spills into the next value, which is stored after it.
                match values.get_mut(i * width + start..i * width + start + 8) {
                    Some(room) => room.copy_from_slice(word),
                    None => values[i * width..][..width].copy_from_slice(&word[..width]),
                }
            }
        }
    }
}

/// Loads a word from each value, and deals the words into eight streams at a time.
#[inline(always)]
fn split_any<S: Simd>(simd: S, values: &[u8], width: usize, streams: &mut [u8], stride: usize) {
    let mut words = [[0; 8]; TILE];
    for (tile, values) in values.chunks(TILE * width).enumerate() {
        let words = &mut words[..values.len() / width];
        for start in word_starts(width) {
            for (i, word) in words.iter_mut().enumerate() {
                match values.get(i * width + start..i * width + start + 8) {
                    Some(bytes) => word.copy_from_slice(bytes),
                    None => word[..width].copy_from_slice(&values[i * width..][..width]),
                }
            }
            split(simd, words, &mut streams[start * stride + tile * TILE..], stride, width.min(8));
        }
    }
}

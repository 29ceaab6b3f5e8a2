//! Pages of 64-bit numbers that are close to their neighbours, such as ids and timestamps.
//!
//! Such a number compresses to a *pair*: a literal of its low bytes, and a copy of the rest from a
//! number just before it. Moving each element alone is slow, because the copy loads bytes from two
//! stores that are still on their way to the cache, and has to wait for both. Here a pair is put
//! together in a register and stored as one word, which the next load takes straight from the store.

use std::hint::select_unpredictable as select;

use fearless_simd::{Simd, prelude::*, u8x64, u32x16};

use super::element::{LONGEST_COPY, Progress, Result, load};

const WORD: usize = 8;
/// With this many near copies in 64 bytes of input, waiting for stores would take most of the time.
const LEAST_NEAR_COPIES: u32 = 6;
/// An irregular element costs about as much as pairs save in this many bytes of input.
const BYTES_PER_IRREGULAR: usize = 40;
/// The longest literal of a pair. With its tag and a copy, it is read as one word.
const LONGEST_LITERAL: u64 = 4;
/// The most that decoding one pair overwrites.
const PAIR_REACH: usize = LONGEST_COPY + 2 * WORD;

/// The commonest pair, as in ids that count up: one literal byte, and seven from the word before.
const COUNTING: u32 = 0x080D_0000;
/// The bits of that pair that are not its literal.
const COUNTING_MASK: u32 = 0xFFFF_00FF;
const COUNTING_TWICE: u64 = COUNTING as u64 * (1 << 32 | 1);
const COUNTING_MASK_TWICE: u64 = COUNTING_MASK as u64 * (1 << 32 | 1);

/// Whether the elements that start `input` mostly copy from one or two words back.
#[inline(always)]
pub(super) fn suits<S: Simd>(simd: S, input: &[u8]) -> bool {
    let Some(sample) = input.first_chunk::<65>() else { return false };
    let tags = u8x64::from_slice(simd, &sample[..64]);
    let offsets = u8x64::from_slice(simd, &sample[1..]);
    let is_copy = (tags & 0xE3).simd_eq(1) | (tags & 3).simd_eq(2);
    let is_near = offsets.simd_eq(8) | offsets.simd_eq(16);
    (is_copy & is_near).to_bitmask().count_ones() >= LEAST_NEAR_COPIES
}

/// Decodes from `at` until about `stop` in the input, or until either side is near its end.
///
/// Also says whether that was quick: whether nearly all elements were in pairs that made whole words.
#[inline(always)]
pub(super) fn decode<S: Simd>(
    simd: S,
    input: &[u8],
    output: &mut [u8],
    mut at: Progress,
    stop: usize,
) -> Result<(Progress, bool)> {
    let start = at.read;
    let mut irregular = 0;
    // The input bytes of counting pairs, which save three times as much as others.
    let mut counted = 0;
    let stop = stop.min(input.len().saturating_sub(WORD));
    let end = output.len().saturating_sub(PAIR_REACH);
    // The last two pairs, without the bytes of their literals.
    let mut last_shapes = [0; 2];
    while at.read < stop && at.written < end {
        let bytes = u64::from_le_bytes(load(&input[at.read..]));
        if bytes & COUNTING_MASK_TWICE == COUNTING_TWICE && at.written >= WORD {
            let before = at.read;
            at = decode_counting(simd, input, output, at);
            if at.read > before {
                counted += at.read - before;
                continue;
            }
        }
        let pair = Pair::parse(bytes);
        if !pair.is_sound || pair.offset < WORD || pair.offset > at.written {
            at = at.after_element(input, output)?;
            irregular += 1;
            continue;
        }
        let shape = bytes & pair.shape_mask();
        if (shape == last_shapes[0])
            & (shape == last_shapes[1])
            & (pair.offset == WORD)
            & (pair.len == WORD)
        {
            at = pair.decode_run(shape, input, output, at);
            continue;
        }
        last_shapes = [shape, last_shapes[0]];
        irregular += usize::from(!pair.len.is_multiple_of(WORD));

        let window = &mut output[at.written - pair.offset..];
        let earlier = u64::from_le_bytes(load(window));
        let word = earlier & !pair.literal_mask | bytes >> 8 & pair.literal_mask;
        window[pair.offset..][..WORD].copy_from_slice(&word.to_le_bytes());
        // A number that comes twice is common enough to be copied unasked.
        let mut done = WORD;
        loop {
            let word: [u8; WORD] = load(&window[done..]);
            window[pair.offset + done..][..WORD].copy_from_slice(&word);
            done += WORD;
            if done >= pair.len {
                break;
            }
        }
        at = Progress { read: at.read + pair.size, written: at.written + pair.len };
    }
    Ok((at, irregular * BYTES_PER_IRREGULAR <= at.read - start + 2 * counted))
}

/// Decodes [`COUNTING`] pairs, 32 at a time, for as long as they last.
#[inline(always)]
fn decode_counting<S: Simd>(
    simd: S,
    input: &[u8],
    output: &mut [u8],
    mut at: Progress,
) -> Progress {
    const PAIRS: usize = 32;
    const PAIR: usize = size_of::<u32>();
    let copied = u64::from_le_bytes(load(&output[at.written - WORD..])) & !0xFF;
    while let Some(pairs) = input[at.read..].first_chunk::<{ PAIRS * PAIR }>()
        && let Some(words) = output[at.written..].first_chunk_mut::<{ PAIRS * WORD }>()
    {
        let mut matching = 0;
        for half in 0..2 {
            let pairs = u32x16::from_bytes(u8x64::from_slice(simd, &pairs[64 * half..][..64]));
            matching |= (pairs & COUNTING_MASK).simd_eq(COUNTING).to_bitmask() << (16 * half);
        }
        // Words past the last matching pair are overwritten by what follows.
        for (word, &pair) in words.as_chunks_mut().0.iter_mut().zip(pairs.as_chunks().0) {
            *word = (copied | u64::from(u32::from_le_bytes(pair) >> 8 & 0xFF)).to_le_bytes();
        }
        let count = matching.trailing_ones() as usize;
        if count < PAIRS {
            return Progress { read: at.read + count * PAIR, written: at.written + count * WORD };
        }
        at.read += PAIRS * PAIR;
        at.written += PAIRS * WORD;
    }
    at
}

/// A short literal and the copy after it.
struct Pair {
    /// Whether the bytes really are such a pair. If not, the other fields mean nothing.
    is_sound: bool,
    /// The bytes of a word that the literal gives.
    literal_mask: u64,
    offset: usize,
    /// The input bytes of both elements.
    size: usize,
    /// The output bytes of both elements.
    len: usize,
}

impl Pair {
    #[inline(always)]
    fn parse(bytes: u64) -> Self {
        let literal_len = (bytes >> 2 & (LONGEST_LITERAL - 1)) + 1;
        let copy = bytes >> 16 >> (2 * (bytes & 0x0C));
        let kind = copy & 3;
        let count = copy >> 2 & 63;
        let (copy_len, offset) = select(
            kind == 1,
            (4 + (count & 7), (copy & 0xE0) << 3 | copy >> 8 & 0xFF),
            (count + 1, copy >> 8 & 0xFFFF),
        );
        Self {
            is_sound: (bytes & 0xF3 == 0) & (kind.wrapping_sub(1) < 2),
            literal_mask: (1 << (8 * literal_len)) - 1,
            offset: offset as usize,
            size: (literal_len + 2 + kind) as usize,
            len: (literal_len + copy_len) as usize,
        }
    }

    /// The bits of the input that are tags and the offset.
    #[inline(always)]
    fn shape_mask(&self) -> u64 {
        u64::MAX >> (64 - 8 * self.size) & !(self.literal_mask << 8)
    }

    /// Decodes pairs for as long as they have this `shape`, which makes one word from the one before.
    /// No pair has to be parsed to find the next, and the copied bytes never change.
    #[inline(always)]
    fn decode_run(
        &self,
        shape: u64,
        input: &[u8],
        output: &mut [u8],
        mut at: Progress,
    ) -> Progress {
        let shape_mask = self.shape_mask();
        let copied = u64::from_le_bytes(load(&output[at.written - WORD..])) & !self.literal_mask;
        for word in output[at.written..].as_chunks_mut().0 {
            let Some(&bytes) = input[at.read..].first_chunk() else { break };
            let bytes = u64::from_le_bytes(bytes);
            if bytes & shape_mask != shape {
                break;
            }
            *word = (copied | bytes >> 8 & self.literal_mask).to_le_bytes();
            at.read += self.size;
            at.written += WORD;
        }
        at
    }
}

//! Runs of width 1 to a bitmap.

use std::hint::select_unpredictable;
use std::ops::Range;

use bytemuck::cast_slice_mut;

use crate::runs::{Cursor, Run, ShortHeader};
use crate::{BitWidth, Error};

/// The most bits that one word holds wherever in a byte they start.
const STEP: usize = 56;

pub(crate) fn read(
    saved: &mut Cursor,
    input: &[u8],
    words: &mut [u64],
    Range { start: mut at, end }: Range<usize>,
) -> Result<(), Error> {
    let words = &mut words[..end.div_ceil(64)];
    let mut cursor = *saved;
    while at < end {
        if cursor.left == 0 {
            at = read_short_runs(&mut cursor, input, &mut cast_slice_mut(words)[..end / 8], at);
            if at == end {
                break;
            }
        }
        at += match cursor.take(input, end - at)? {
            Run::Repeat { value, len } => {
                put(words, at..at + len, |_| u64::from(value).wrapping_neg());
                len
            }
            Run::Packed { bytes, first, len } => {
                put(words, at..at + len, |index| load(bytes, first + index));
                len
            }
        };
    }
    *saved = cursor;
    Ok(())
}

/// Decodes runs for as long as they are short and far from both ends, with no branch on their kind
/// or length. Returns the bit reached.
#[inline(always)]
fn read_short_runs(cursor: &mut Cursor, input: &[u8], bitmap: &mut [u8], mut at: usize) -> usize {
    // The unfinished byte stays in a register, so the bitmap is only ever stored to.
    let mut unfinished = u64::from(bitmap.get(at / 8).copied().unwrap_or(0));
    let mut next = cursor.next;
    while let Some(&[header, ref body @ ..]) = input[next..].first_chunk::<9>()
        && let Some(room) = bitmap[at / 8..].first_chunk_mut()
    {
        let ShortHeader { packed, len, size } = ShortHeader::new(header, BitWidth::ONE);
        let value = u64::from(body[0]);
        if len > STEP || select_unpredictable(packed, 0, value) > 1 {
            break;
        }
        let bits = select_unpredictable(packed, u64::from_le_bytes(*body), value.wrapping_neg());
        let word = unfinished | (bits & !(u64::MAX << len)) << (at % 8);
        *room = word.to_le_bytes();
        unfinished = word >> ((at % 8 + len) & !7);
        at += len;
        next += size;
    }
    cursor.next = next;
    at
}

/// Sets `range` of the bitmap, where `bits(i)` gives 64 values from the `i`th.
#[inline(always)]
fn put(words: &mut [u64], range: Range<usize>, bits: impl Fn(usize) -> u64) {
    let [whole @ .., last] = &mut words[range.start / 64..range.end.div_ceil(64)] else { return };
    let mut word = bits(0) << (range.start % 64);
    for (index, room) in whole.iter_mut().enumerate() {
        *room |= word;
        word = bits(64 * (index + 1) - range.start % 64);
    }
    *last |= word & u64::MAX >> (range.end.wrapping_neg() % 64);
}

/// The 64 bits of `bytes` from bit `at`, with zeros past the end.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], at: usize) -> u64 {
    let rest = &bytes[at / 8..];
    let wide = match rest.first_chunk() {
        Some(&chunk) => u128::from_le_bytes(chunk),
        None => rest.iter().rfold(0, |wide, &byte| wide << 8 | u128::from(byte)),
    };
    (wide >> (at % 8)) as u64
}

//! A whole block, and the choice of a loop for each stretch of it.

use fearless_simd::{Simd, dispatch, prelude::*};
use integer_encoding::VarInt;

use super::element::{CUT, Progress, Result, TOO_LONG};
use super::moves::Moves;
use super::table::Table;
use super::words;

/// The input bytes after which the choice of a loop is made again.
const STRETCH: usize = 2 << 10;
/// Each time the loop for words is slow, it is left out for twice as much input, up to this.
const LONGEST_PAUSE: usize = 32 * STRETCH;

/// Returns the length that `input` states, and fills `output` if that is its length too.
pub(crate) fn decompress(input: &[u8], output: &mut [u8]) -> Result<usize> {
    let (stated, start) = u64::decode_var(input).ok_or(CUT)?;
    if stated != output.len() as u64 {
        return usize::try_from(stated).or(Err(TOO_LONG));
    }
    let Progress { read, written } = decode_elements(&input[start..], output)?;
    if start + read < input.len() { Err(TOO_LONG) } else { Ok(written) }
}

/// Whether `head` is all that comes before the bytes of a block that is one literal of `len`.
#[inline]
pub(crate) fn is_one_literal(head: &[u8], len: usize) -> bool {
    let Some((stated, size)) = u64::decode_var(head) else { return false };
    let last = match head[size..] {
        [tag] if tag & 3 == 0 && tag >> 2 < 60 => usize::from(tag >> 2),
        [0xF0, low] => low.into(),
        [0xF4, low, high] => u16::from_le_bytes([low, high]).into(),
        _ => return false,
    };
    stated == len as u64 && last + 1 == len
}

/// Decodes elements until `input` ends or `output` is full.
pub(crate) fn decode_elements(input: &[u8], output: &mut [u8]) -> Result<Progress> {
    dispatch!(lamella_kernels::level(), simd => decode_with(simd, input, output))
}

#[inline(always)]
fn decode_with<S: Simd>(simd: S, input: &[u8], output: &mut [u8]) -> Result<Progress> {
    let mut at = Progress::default();
    let mut table = Table::new();
    let mut moves = None;
    let mut retry_words_at = 0;
    let mut pause = 0;
    while at.read < input.len() && at.written < output.len() {
        let before = at.read;
        let stop = before + STRETCH;
        let has_near_copies = words::suits(simd, &input[at.read..]);
        if has_near_copies && at.read >= retry_words_at {
            let was_quick;
            (at, was_quick) = words::decode(simd, input, output, at, stop)?;
            pause = if was_quick { 0 } else { (2 * pause).clamp(STRETCH, LONGEST_PAUSE) };
            retry_words_at = at.read + pause;
        } else if !has_near_copies && S::u8s::LEN == 64 {
            while at.read < stop && Moves::has_room(input, output, at) {
                at = moves.get_or_insert_with(Moves::new).decode(simd, input, output, at)?;
            }
        }
        if at.read == before {
            at = table.decode(simd, input, output, at, stop)?;
        }
        if at.read == before {
            while at.read < input.len() && at.written < output.len() {
                at = at.after_element(input, output)?;
            }
        }
    }
    Ok(at)
}

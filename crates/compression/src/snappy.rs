//! Snappy's raw format, decompressed without a branch on the kind of each element.
//!
//! After its uncompressed length, a block is a run of elements, each led by a tag byte:
//!
//! ```text
//! LLLLLL00 [n bytes] bytes   a literal of L + 1 bytes; from L = 60 on, the next L - 59 bytes hold L
//! OOOLLL01 OOOOOOOO          a copy of L + 4 bytes from O bytes back
//! LLLLLL10 <u16>             a copy of L + 1 bytes
//! LLLLLL11 <u32>             the same, from further back
//! ```
//!
//! Columns compress to elements of a few bytes in no predictable order, so the usual decoder spends its
//! time on mispredicted branches and on finding the next tag. This one first reads every byte of a
//! stretch of input as if it were a tag, which runs on vectors. Following the real tags through that
//! [`Plan`] then costs one load and one fixed-size move each.

use std::hint::select_unpredictable as select;

use fearless_simd::{Simd, prelude::*, u8x64};
use integer_encoding::VarInt;

/// The input bytes planned at a time. With the longest step from the last of them, it fits a `u8`.
const STRETCH: usize = 192;
/// The bytes moved for a short element, whatever its length. The next element overwrites the excess.
const MOVE: usize = 32;
/// The longest copy.
const LONGEST: usize = 64;

/// A stretch, and what its last elements reach beyond it.
type View = [u8; STRETCH + MOVE];
type Result<T> = std::result::Result<T, &'static str>;

const CUT: &str = "it ends inside an element";
const TOO_LONG: &str = "it holds more bytes than it states";

/// Returns the length that `input` states, and fills `output` if that is its length too.
pub(crate) fn decompress(input: &[u8], output: &mut [u8]) -> Result<usize> {
    let (stated, start) = u64::decode_var(input).ok_or(CUT)?;
    if stated != output.len() as u64 {
        return usize::try_from(stated).or(Err(TOO_LONG));
    }
    fearless_simd::dispatch!(lamella_kernels::level(), simd => elements(simd, &input[start..], output))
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

#[inline(always)]
fn elements<S: Simd>(simd: S, input: &[u8], output: &mut [u8]) -> Result<usize> {
    let mut plan = Plan {
        next: [0; STRETCH],
        after_next: [0; STRETCH],
        len: [0; STRETCH],
        offset: [0; STRETCH],
    };
    let mut read = 0;
    let mut written = 0;
    while let Some(view) = input[read..].first_chunk() {
        plan.fill(view);
        plan.link(simd);
        let mut at = 0;
        while at < STRETCH {
            (at, written) = plan.follow::<S>(view, at, output, written);
            if at < STRETCH {
                let (size, len) = element(&input[read + at..], output, written)?;
                (at, written) = (at + size, written + len);
            }
        }
        read += at;
    }
    while read < input.len() {
        let (size, len) = element(&input[read..], output, written)?;
        (read, written) = (read + size, written + len);
    }
    Ok(written)
}

/// For each byte of a stretch, the element that would start there.
#[repr(C, align(64))]
struct Plan {
    /// Where the following element would start.
    next: [u8; STRETCH],
    /// Where the one after that would, if vectors are wide enough to work it out.
    after_next: [u8; STRETCH],
    /// Its length; more than [`MOVE`] if one move will not do.
    len: [u8; STRETCH],
    /// How far back it copies from; 0 for a literal.
    offset: [u16; STRETCH],
}

impl Plan {
    #[inline(always)]
    fn fill(&mut self, view: &View) {
        for at in 0..STRETCH {
            let tag = view[at];
            let kind = view[at] & 3;
            let count = view[at] >> 2;
            let len = select(kind == 1, 4 + (count & 7), count + 1);
            let low = select(kind == 0, 0, view[at + 1]);
            let high = select(kind == 1, tag >> 5, select(kind == 0, 0, view[at + 2]));
            // This also catches a copy from 0 bytes back, which must not pass for a literal.
            let overlaps = (kind != 0) & (high == 0) & (low < len);
            self.next[at] = (at as u8).wrapping_add(select(kind == 0, count + 2, kind + 1));
            self.len[at] = select(overlaps | (kind == 3), u8::MAX, len);
            self.offset[at] = u16::from_le_bytes([low, high]);
        }
    }

    /// Looks `next` up in itself, so that [`follow`](Self::follow) waits for half as many loads.
    #[inline(always)]
    fn link<S: Simd>(&mut self, simd: S) {
        if S::u8s::LEN == 64 {
            let part = |part: usize| &self.next[64 * part..][..64];
            let [low, middle, high] = [part(0), part(1), part(2)];
            let low = u8x64::from_slice(simd, low);
            let middle = u8x64::from_slice(simd, middle);
            let high = u8x64::from_slice(simd, high);
            for (next, out) in
                [low, middle, high].into_iter().zip(self.after_next.as_chunks_mut().0)
            {
                let near = low.concat_swizzle_dyn(middle, next & 127);
                let far = high.swizzle_dyn(next & 63);
                next.simd_lt(128).select(near, far).store_array(out);
            }
        }
    }

    /// Decodes short elements from `at` on, up to the stretch's end or one that needs care.
    #[inline(always)]
    fn follow<S: Simd>(
        &self,
        view: &View,
        mut at: usize,
        output: &mut [u8],
        mut written: usize,
    ) -> (usize, usize) {
        let Some(last) = output.len().checked_sub(MOVE) else { return (at, written) };
        while self.step(view, at, output, last, &mut written) {
            let second = self.next[at].into();
            if !self.step(view, second, output, last, &mut written) {
                return (second, written);
            }
            at = if S::u8s::LEN == 64 { self.after_next[at] } else { self.next[second] }.into();
        }
        (at, written)
    }

    /// Decodes the element at `at`, if one move will do and may start no later than `last`.
    #[inline(always)]
    fn step(
        &self,
        view: &View,
        at: usize,
        output: &mut [u8],
        last: usize,
        written: &mut usize,
    ) -> bool {
        if at >= STRETCH || *written > last {
            return false;
        }
        let len = usize::from(self.len[at]);
        let offset = usize::from(self.offset[at]);
        if len > MOVE || offset > *written {
            return false;
        }
        let literal = &view[at + 1..][..MOVE];
        let copy = &output[*written - offset..][..MOVE];
        let bytes: [u8; MOVE] = load(select(offset == 0, literal, copy));
        output[*written..][..MOVE].copy_from_slice(&bytes);
        *written += len;
        true
    }
}

#[inline(always)]
fn load<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("the caller checked for room")
}

/// Decodes the element that starts `input`, with every check. Returns its size and its length.
#[inline(always)]
fn element(input: &[u8], output: &mut [u8], written: usize) -> Result<(usize, usize)> {
    let tag = usize::from(input[0]);
    let count = usize::from(input[0] >> 2);
    let number = |bytes: usize| {
        let bytes = input.get(1..=bytes).ok_or(CUT)?;
        Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (size, len, offset) = match tag & 3 {
        0 => {
            let extra = count.saturating_sub(59);
            let len = if extra == 0 { count } else { number(extra)? }.saturating_add(1);
            let literal = input[1 + extra..].get(..len).ok_or(CUT)?;
            output[written..].get_mut(..len).ok_or(TOO_LONG)?.copy_from_slice(literal);
            return Ok((1 + extra + len, len));
        }
        1 => (2, 4 + (count & 7), number(1)? | (tag >> 5) << 8),
        2 => (3, count + 1, number(2)?),
        _ => (5, count + 1, number(4)?),
    };
    if offset == 0 || offset > written {
        return Err("a copy starts outside what precedes it");
    }
    copy(&mut output[written - offset..], offset, len)?;
    Ok((size, len))
}

/// Repeats the first `offset` bytes of `window` through the `len` after them.
#[inline(always)]
fn copy(window: &mut [u8], offset: usize, len: usize) -> Result<()> {
    if window.len() < offset + 2 * LONGEST {
        let window = window.get_mut(..offset + len).ok_or(TOO_LONG)?;
        for at in 0..len {
            window[offset + at] = window[at];
        }
    } else if offset <= 8 && offset.is_power_of_two() {
        // A run of one number. Multiplying by 0x01…01, with the right gaps, repeats it through a word.
        let ones = [0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x0000_0001_0000_0001, 1];
        let value = u64::from_le_bytes(load(window)) & (u64::MAX >> (64 - 8 * offset));
        let word = value * ones[offset.trailing_zeros() as usize];
        window[offset..][..LONGEST].as_chunks_mut().0.fill(word.to_le_bytes());
    } else {
        let pattern: [u8; LONGEST] = load(window);
        let mut at = offset;
        while at < offset + len {
            window[at..][..LONGEST].copy_from_slice(&pattern);
            at += offset;
        }
    }
    Ok(())
}

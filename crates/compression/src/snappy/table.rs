//! Short elements without a branch on their kind, on vectors of any width.
//!
//! Every byte of a span of input is first read as if it were a tag. Following the real tags through
//! that table then costs one load and one fixed-size move each.

use std::hint::select_unpredictable as select;

use fearless_simd::{Simd, prelude::*, u8x64};

use super::element::{Progress, Result, load};

/// The input bytes in a table. With the longest step from the last of them, it fits a `u8`.
const SPAN: usize = 192;
/// The bytes moved for a short element, whatever its length. The next element overwrites the excess.
const MOVE: usize = 32;

/// A span, and what its last elements reach beyond it.
type View = [u8; SPAN + MOVE];

/// For each byte of a span, the element that would start there.
#[repr(C, align(64))]
pub(super) struct Table {
    /// Where the following element would start.
    next: [u8; SPAN],
    /// Where the one after that would, if vectors are wide enough to work it out.
    after_next: [u8; SPAN],
    /// Its length; more than [`MOVE`] if one move will not do.
    len: [u8; SPAN],
    /// How far back it copies from; 0 for a literal.
    offset: [u16; SPAN],
}

impl Table {
    #[inline(always)]
    pub fn new() -> Self {
        Self { next: [0; SPAN], after_next: [0; SPAN], len: [0; SPAN], offset: [0; SPAN] }
    }

    /// Decodes from `at` until about `stop` in the input, or until less than a span is left.
    #[inline(always)]
    pub fn decode<S: Simd>(
        &mut self,
        simd: S,
        input: &[u8],
        output: &mut [u8],
        mut at: Progress,
        stop: usize,
    ) -> Result<Progress> {
        while at.read < stop
            && let Some(view) = input[at.read..].first_chunk()
        {
            self.fill(view);
            self.link(simd);
            let start = at.read;
            while at.read < start + SPAN {
                let place = self.follow::<S>(view, at.read - start, output, &mut at.written);
                at.read = start + place;
                if place < SPAN {
                    if at.written == output.len() {
                        return Ok(at);
                    }
                    at = at.after_element(input, output)?;
                }
            }
        }
        Ok(at)
    }

    #[inline(always)]
    fn fill(&mut self, view: &View) {
        for at in 0..SPAN {
            let tag = view[at];
            let kind = tag & 3;
            let count = tag >> 2;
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
            let low = u8x64::from_slice(simd, &self.next[..64]);
            let middle = u8x64::from_slice(simd, &self.next[64..128]);
            let high = u8x64::from_slice(simd, &self.next[128..]);
            for (next, out) in
                [low, middle, high].into_iter().zip(self.after_next.as_chunks_mut().0)
            {
                let near = low.concat_swizzle_dyn(middle, next & 127);
                let far = high.swizzle_dyn(next & 63);
                next.simd_lt(128).select(near, far).store_array(out);
            }
        }
    }

    /// Decodes short elements from `at` on. Returns the place past the span, or of an element that
    /// needs care.
    #[inline(always)]
    fn follow<S: Simd>(
        &self,
        view: &View,
        mut at: usize,
        output: &mut [u8],
        written: &mut usize,
    ) -> usize {
        let Some(last) = output.len().checked_sub(MOVE) else { return at };
        while self.step(view, at, output, last, written) {
            let second = self.next[at].into();
            if !self.step(view, second, output, last, written) {
                return second;
            }
            at = if S::u8s::LEN == 64 { self.after_next[at] } else { self.next[second] }.into();
        }
        at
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
        if at >= SPAN || *written > last {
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

//! Short elements without a branch on their kind, on vectors of any width.
//!
//! Every byte of a span of input is first read as if it were a tag. Following the real tags through
//! that table then costs one load and one fixed-size move each.

use std::hint::select_unpredictable as select;

use fearless_simd::{Simd, prelude::*, u8x32, u8x64};

use super::element::{LONGEST_COPY, Progress, Result, load};

/// The input bytes in a table. With the longest step from the last of them, it fits a `u8`.
const SPAN: usize = 192;
/// The bytes moved for a short element, whatever its length. The next element overwrites the excess.
const MOVE: usize = 32;

/// The one tag whose element fits a move, but whose step is too long to be [linked](Table::link).
const LITERAL_OF_32: u8 = 31 << 2;

/// A span, and what its last elements reach beyond it.
type View = [u8; SPAN + MOVE];

/// For each byte of a span, the element that would start there.
#[repr(C, align(64))]
pub(super) struct Table {
    /// Where the following element would start.
    next: [u8; SPAN + 64],
    /// Where the one after that would, if vectors are wide enough to work it out.
    after_next: [u8; SPAN],
    /// Its length; more than [`MOVE`] if one move will not do.
    len: [u8; SPAN],
    /// How far back it copies from; 0 for a literal.
    offset: [[u8; 2]; SPAN],
}

impl Table {
    #[inline(always)]
    pub fn new() -> Self {
        Self { next: [0; _], after_next: [0; SPAN], len: [0; SPAN], offset: [[0; 2]; SPAN] }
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
            self.fill(simd, view);
            self.link(simd);
            let start = at.read;
            while at.read < start + SPAN {
                let place = self.follow::<S>(view, at.read - start, output, &mut at.written);
                at.read = start + place;
                if place < SPAN {
                    if at.written == output.len() {
                        return Ok(at);
                    }
                    at = match self.long_copy(place, output, at) {
                        Some(after) => after,
                        None => at.after_element(input, output)?,
                    };
                }
            }
        }
        Ok(at)
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, view: &View) {
        let lanes = S::u8s::from_fn(simd, |lane| lane as u8);
        let zero = S::u8s::splat(simd, 0);
        let width = S::u8s::LEN;
        for start in (0..SPAN).step_by(width) {
            let tags = S::u8s::from_slice(simd, &view[start..][..width]);
            let low = S::u8s::from_slice(simd, &view[start + 1..][..width]);
            let high = S::u8s::from_slice(simd, &view[start + 2..][..width]);
            let kinds = tags & 3;
            let counts = tags >> 2;
            let is_literal = kinds.simd_eq(0);
            let is_near_copy = kinds.simd_eq(1);
            let lens = is_near_copy.select((counts & 7) + 4, counts + 1);
            let low = is_literal.select(zero, low);
            let high = is_near_copy.select(tags >> 5, is_literal.select(zero, high));
            // This also catches a copy from 0 bytes back, which must not pass for a literal.
            let overlaps = !is_literal & high.simd_eq(0) & low.simd_lt(lens);
            let needs_care = overlaps | kinds.simd_eq(3) | tags.simd_eq(LITERAL_OF_32);
            let next = lanes + start as u8 + is_literal.select(counts + 2, kinds + 1);
            next.store_slice(&mut self.next[start..][..width]);
            needs_care.select(!zero, lens).store_slice(&mut self.len[start..][..width]);
            let (first, second) = low.interleave(high);
            let offsets = self.offset[start..][..width].as_flattened_mut();
            first.store_slice(&mut offsets[..width]);
            second.store_slice(&mut offsets[width..]);
        }
    }

    /// Looks `next` up in itself, so that [`follow`](Self::follow) waits for half as many loads.
    #[inline(always)]
    fn link<S: Simd>(&mut self, simd: S) {
        if S::u8s::LEN == 64 {
            let low = u8x64::from_slice(simd, &self.next[..64]);
            let middle = u8x64::from_slice(simd, &self.next[64..128]);
            let high = u8x64::from_slice(simd, &self.next[128..SPAN]);
            for (next, out) in
                [low, middle, high].into_iter().zip(self.after_next.as_chunks_mut().0)
            {
                let near = low.concat_swizzle_dyn(middle, next & 127);
                let far = high.swizzle_dyn(next & 63);
                next.simd_lt(128).select(near, far).store_array(out);
            }
        } else if S::u8s::LEN == 32 {
            // These shuffles stay within 16 bytes. A step ends in its own 16 or in the next two.
            for start in (0..SPAN).step_by(32) {
                let next = u8x32::from_slice(simd, &self.next[start..][..32]);
                let second = u8x32::from_slice(simd, &self.next[start + 16..][..32]);
                let third = u8x32::from_slice(simd, &self.next[start + 32..][..32]);
                let reach = next - u8x32::from_fn(simd, |lane| lane as u8 & 16) - start as u8;
                let within = next & 15;
                let later = (reach & 32).simd_eq(0).select(
                    second.swizzle_dyn_within_blocks(within),
                    third.swizzle_dyn_within_blocks(within),
                );
                let own = next.swizzle_dyn_within_blocks(within);
                (reach & 48)
                    .simd_eq(0)
                    .select(own, later)
                    .store_slice(&mut self.after_next[start..][..32]);
            }
        }
    }

    /// Decodes the element at `place`, if it is a long copy that does not overlap its source.
    #[inline(always)]
    fn long_copy(&self, place: usize, output: &mut [u8], at: Progress) -> Option<Progress> {
        let len = usize::from(self.len[place]);
        let offset = usize::from(u16::from_le_bytes(self.offset[place]));
        if !(MOVE + 1..=LONGEST_COPY).contains(&len) || offset == 0 {
            return None;
        }
        let bytes: [u8; LONGEST_COPY] = *output[at.written.checked_sub(offset)?..].first_chunk()?;
        *output[at.written..].first_chunk_mut()? = bytes;
        // Only a copy with an offset of two bytes is this long.
        Some(Progress { read: at.read + 3, written: at.written + len })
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
            at = if S::u8s::LEN >= 32 { self.after_next[at] } else { self.next[second] }.into();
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
        let offset = usize::from(u16::from_le_bytes(self.offset[at]));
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

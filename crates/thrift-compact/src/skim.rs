//! Skipping many similar structs.
//!
//! Where a struct ends depends only on its field headers, its lengths and the continuation bits
//! of its integers. Two structs that agree in those bits are equally long, and in a list most
//! neighbours do agree. So a struct that was walked leaves a stencil of those bits, and the next
//! costs a few masked vector comparisons instead of a branch or three for each field.

use std::ops::Range;

use crate::skip::Payload;
use crate::{Error, Reader};

const BLOCK: usize = 32;
/// Longer structs are always walked.
const LONGEST: usize = 256;
const STENCILS: usize = 4;
/// Trying stencils and cutting one cost about as much as a walk. Each hit earns a credit, up to
/// this many...
const MOST_CREDIT: u32 = 32;
/// ...each miss costs this many...
const MISS: u32 = 2;
/// ...and with none left, this many structs are only walked.
const PAUSE: u32 = 64;

/// Skips structs, fastest when they resemble the ones just before. Allocates nothing.
#[derive(Clone, Debug)]
pub struct Skimmer {
    stencils: [Stencil; STENCILS],
    last_hit: usize,
    next_cut: usize,
    credit: u32,
    pause: u32,
}

impl Default for Skimmer {
    fn default() -> Self {
        let stencils = [Stencil::BLANK; STENCILS];
        Self { stencils, last_hit: 0, next_cut: 0, credit: MISS * STENCILS as u32, pause: 0 }
    }
}

impl Skimmer {
    /// Moves `reader` past one struct, as [`Reader::skip`] would.
    #[inline]
    pub fn skip_struct(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        self.pause = self.pause.saturating_sub(1);
        let Some(window) = reader.rest().first_chunk().filter(|_| self.pause == 0) else {
            return reader.skip_struct(&mut ());
        };
        for index in (self.last_hit..self.last_hit + STENCILS).map(|n| n % STENCILS) {
            if self.stencils[index].fits(window) {
                self.last_hit = index;
                self.credit = MOST_CREDIT.min(self.credit + 1);
                return reader.bytes(self.stencils[index].len).map(drop);
            }
        }
        match self.credit.checked_sub(MISS) {
            Some(credit) => self.credit = credit,
            None => (self.credit, self.pause) = (MISS, PAUSE),
        }
        self.cut(reader, window)
    }

    /// Walks the struct that `window` starts with, and keeps its stencil.
    fn cut(&mut self, reader: &mut Reader<'_>, window: &[u8; LONGEST]) -> Result<(), Error> {
        let mut cutter = Cutter { start: reader.position(), mask: [0xFF; LONGEST] };
        reader.skip_struct(&mut cutter)?;
        let len = reader.position() - cutter.start;
        if let Some(beyond) = cutter.mask.get_mut(len..) {
            beyond.fill(0);
            self.stencils[self.next_cut] = Stencil { len, mask: cutter.mask, model: *window };
            self.last_hit = self.next_cut;
            self.next_cut = (self.next_cut + 1) % STENCILS;
        }
        Ok(())
    }
}

/// A struct of `len` bytes, and the bits of it that made it that long.
#[derive(Clone, Debug)]
struct Stencil {
    len: usize,
    model: [u8; LONGEST],
    mask: [u8; LONGEST],
}

impl Stencil {
    const BLANK: Self = Self { len: 0, model: [0; LONGEST], mask: [0; LONGEST] };

    #[inline]
    fn fits(&self, window: &[u8; LONGEST]) -> bool {
        let [window, model, mask] =
            [window, &self.model, &self.mask].map(|b| b.as_chunks::<BLOCK>().0);
        let mut blocks = window.iter().zip(model).zip(mask).take(self.len.div_ceil(BLOCK));
        self.len > 0
            && blocks.all(|((window, model), mask)| {
                (0..BLOCK).fold(0, |differs, n| differs | (window[n] ^ model[n]) & mask[n]) == 0
            })
    }
}

/// Clears the payload bits of a mask while a struct is walked.
struct Cutter {
    start: usize,
    mask: [u8; LONGEST],
}

impl Payload for Cutter {
    #[inline(always)]
    fn mark(&mut self, bytes: Range<usize>, bits: u8) {
        if let Some(mask) = self.mask.get_mut(bytes.start - self.start..bytes.end - self.start) {
            mask.fill(!bits);
        }
    }
}

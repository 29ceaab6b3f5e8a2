//! Skipping many similar structs.
//!
//! Where a struct ends depends only on its field headers, its lengths and the continuation bits of
//! its integers. Two structs that agree in those bits are equally long, and in a list most
//! neighbours do agree. So skipping a struct field by field also records those bits as a *template*.
//! Skipping the next one then costs a few masked vector comparisons, in place of several branches
//! for each field.

use std::ops::Range;

use crate::decode::Reader;
use crate::error::Error;
use crate::skip::PayloadObserver;

/// How many bytes are compared at once.
const BLOCK: usize = 32;
/// A struct of more bytes than this is always skipped field by field.
const MAX_TEMPLATE_LEN: usize = 256;
/// How many templates are kept.
const TEMPLATES: usize = 4;

/// Trying the templates in vain and recording a new one doubles the cost of a struct. So a score
/// tracks whether they help: a match adds 1 to it, up to this limit.
const MAX_SCORE: u32 = 32;
/// A struct that matches no template takes this much from the score.
const MISS_PENALTY: u32 = 2;
/// When the score runs out, this many structs are skipped without trying templates.
const PAUSE: u32 = 64;

/// Skips structs, fastest when they resemble the ones just before. Allocates nothing.
#[derive(Clone, Debug)]
pub struct Skimmer {
    templates: [Template; TEMPLATES],
    last_matched: usize,
    next_replaced: usize,
    score: u32,
    /// How many more structs to skip without trying templates.
    pause: u32,
}

impl Default for Skimmer {
    fn default() -> Self {
        Self {
            templates: [Template::BLANK; TEMPLATES],
            last_matched: 0,
            next_replaced: 0,
            score: MISS_PENALTY * TEMPLATES as u32,
            pause: 0,
        }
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
        for attempt in 0..TEMPLATES {
            let index = (self.last_matched + attempt) % TEMPLATES;
            if self.templates[index].matches(window) {
                self.last_matched = index;
                self.score = MAX_SCORE.min(self.score + 1);
                return reader.bytes(self.templates[index].len).map(drop);
            }
        }
        if self.score >= MISS_PENALTY {
            self.score -= MISS_PENALTY;
        } else {
            self.score = MISS_PENALTY;
            self.pause = PAUSE;
        }
        self.skip_and_record(reader, window)
    }

    /// Skips the struct that `window` starts with, field by field, and keeps its template.
    fn skip_and_record(
        &mut self,
        reader: &mut Reader<'_>,
        window: &[u8; MAX_TEMPLATE_LEN],
    ) -> Result<(), Error> {
        let mut recorder =
            MaskRecorder { start: reader.position(), mask: [0xFF; MAX_TEMPLATE_LEN] };
        reader.skip_struct(&mut recorder)?;
        let len = reader.position() - recorder.start;
        if let Some(after_struct) = recorder.mask.get_mut(len..) {
            after_struct.fill(0);
            self.templates[self.next_replaced] =
                Template { len, mask: recorder.mask, bytes: *window };
            self.last_matched = self.next_replaced;
            self.next_replaced = (self.next_replaced + 1) % TEMPLATES;
        }
        Ok(())
    }
}

/// A struct of `len` bytes, and a mask of the bits that made it that long.
#[derive(Clone, Debug)]
struct Template {
    len: usize,
    bytes: [u8; MAX_TEMPLATE_LEN],
    mask: [u8; MAX_TEMPLATE_LEN],
}

impl Template {
    /// Matches nothing.
    const BLANK: Self = Self { len: 0, bytes: [0; MAX_TEMPLATE_LEN], mask: [0; MAX_TEMPLATE_LEN] };

    #[inline]
    fn matches(&self, window: &[u8; MAX_TEMPLATE_LEN]) -> bool {
        let found = window.as_chunks::<BLOCK>().0;
        let expected = self.bytes.as_chunks::<BLOCK>().0;
        let masks = self.mask.as_chunks::<BLOCK>().0;
        let mut blocks = found.iter().zip(expected).zip(masks).take(self.len.div_ceil(BLOCK));
        self.len > 0 && blocks.all(|((found, expected), mask)| agree(found, expected, mask))
    }
}

/// Whether two blocks are equal in the bits of `mask`. With no branch, it becomes one vector test.
#[inline(always)]
fn agree(left: &[u8; BLOCK], right: &[u8; BLOCK], mask: &[u8; BLOCK]) -> bool {
    let mut differences = 0;
    for at in 0..BLOCK {
        differences |= (left[at] ^ right[at]) & mask[at];
    }
    differences == 0
}

/// Clears the payload bits of a mask while a struct is skipped.
struct MaskRecorder {
    start: usize,
    mask: [u8; MAX_TEMPLATE_LEN],
}

impl PayloadObserver for MaskRecorder {
    #[inline(always)]
    fn mark(&mut self, bytes: Range<usize>, bits: u8) {
        if let Some(mask) = self.mask.get_mut(bytes.start - self.start..bytes.end - self.start) {
            mask.fill(!bits);
        }
    }
}

//! The walk from one run header to the next.

use std::hint::select_unpredictable;

use integer_encoding::VarInt;

use crate::{BitWidth, Error};

/// Some or all of one run's values, as they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run<'a> {
    /// One value many times.
    Repeat {
        /// The value, which fits the bit width.
        value: u32,
        /// How many times.
        len: usize,
    },
    /// Bit-packed values.
    Packed {
        /// The input, from the run's first value to the end of all runs.
        bytes: &'a [u8],
        /// The index in `bytes` of the first value handed out.
        first: usize,
        /// How many values. `bytes` holds them all.
        len: usize,
    },
}

/// A place among the runs. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub width: BitWidth,
    /// Where the next run's header is.
    pub next: usize,
    /// The values left in the current run.
    pub left: usize,
    pub current: Current,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Current {
    Repeat(u32),
    Packed { start: usize, first: usize },
}

impl Cursor {
    #[inline]
    pub fn new(width: BitWidth) -> Self {
        // At width 0 every value is zero whatever the runs say, and some writers leave them out.
        let left = if width == BitWidth::ZERO { usize::MAX } else { 0 };
        Self { width, next: 0, left, current: Current::Repeat(0) }
    }

    #[inline]
    pub fn check_width(&self, bits: u32) -> Result<(), Error> {
        let width = self.width;
        if width.get() <= bits { Ok(()) } else { Err(Error::TooWide { width, bits }) }
    }

    /// Makes sure that the current run has a value left.
    #[inline(always)]
    pub fn refill(&mut self, input: &[u8]) -> Result<(), Error> {
        while self.left == 0 {
            self.check_width(u32::BITS)?;
            let width = self.width;
            let rest = input.get(self.next..).unwrap_or_default();
            // Given few bytes, the varint decoder is small enough to inline.
            let short = rest.first_chunk::<3>().and_then(|short| u64::decode_var(short));
            let (header, size) = short.or_else(|| u64::decode_var(rest)).ok_or(Error::Truncated)?;
            let start = self.next + size;
            let body = &rest[size..];
            let count = usize::try_from(header >> 1).unwrap_or(usize::MAX);
            if header & 1 == 1 {
                let size = count.saturating_mul(width.get() as usize);
                // A last run may stop at its last value, short of the groups that it declares.
                self.left = match size <= body.len() {
                    true => count.saturating_mul(8),
                    false => body.len().saturating_mul(8) / width.get() as usize,
                };
                self.current = Current::Packed { start, first: 0 };
                self.next = start + size.min(body.len());
            } else {
                let bytes = body.get(..width.bytes_for(1)).ok_or(Error::Truncated)?;
                let value = match body.first_chunk() {
                    Some(&word) => u32::from_le_bytes(word) & whole_bytes(width),
                    None => bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)),
                };
                if u64::from(value) > width.max_value() {
                    return Err(Error::RepeatTooLarge { value, width });
                }
                self.left = count;
                self.current = Current::Repeat(value);
                self.next = start + bytes.len();
            }
        }
        Ok(())
    }

    /// Consumes up to `max` values of the current run.
    #[inline(always)]
    pub fn take<'a>(&mut self, input: &'a [u8], max: usize) -> Result<Run<'a>, Error> {
        self.refill(input)?;
        let len = self.left.min(max);
        self.left -= len;
        Ok(match &mut self.current {
            Current::Repeat(value) => Run::Repeat { value: *value, len },
            Current::Packed { start, first } => {
                *first += len;
                Run::Packed { bytes: &input[*start..], first: *first - len, len }
            }
        })
    }

    /// Consumes up to `max` values of the current run, if it is a repeat with `min` or more left.
    #[inline(always)]
    pub fn take_repeat(
        &mut self,
        input: &[u8],
        min: usize,
        max: usize,
    ) -> Result<Option<(u32, usize)>, Error> {
        self.refill(input)?;
        Ok(match self.current {
            Current::Repeat(value) if self.left >= min => {
                let len = self.left.min(max);
                self.left -= len;
                Some((value, len))
            }
            _ => None,
        })
    }

    #[inline(always)]
    pub fn skip(&mut self, input: &[u8], mut count: usize) -> Result<(), Error> {
        while count > 0 {
            if self.left == 0 {
                count -= self.skip_short_runs(input, count - 1);
            }
            let (Run::Repeat { len, .. } | Run::Packed { len, .. }) = self.take(input, count)?;
            count -= len;
        }
        Ok(())
    }

    /// Steps over whole runs that have a header of one byte, and returns their values: up to `most`.
    #[inline(always)]
    fn skip_short_runs(&mut self, input: &[u8], most: usize) -> usize {
        let mut skipped = 0;
        while let Some(&byte @ ..0x80) = input.get(self.next) {
            let ShortHeader { len, size, .. } = ShortHeader::new(byte, self.width);
            if skipped + len > most || self.next + size > input.len() {
                break;
            }
            skipped += len;
            self.next += size;
        }
        skipped
    }

    /// Consumes `count` values, and replaces each of `positions` among them with its value.
    pub fn pick(&mut self, input: &[u8], count: usize, positions: &mut [u32]) -> Result<(), Error> {
        let mut cursor = *self;
        let mut done = 0;
        let mut picked = 0;
        while let Some(&position) = positions.get(picked) {
            cursor.skip(input, position as usize - done)?;
            let start = position as usize;
            let run = cursor.take(input, count - start)?;
            let (Run::Repeat { len, .. } | Run::Packed { len, .. }) = run;
            done = start + len;
            while let Some(slot) = positions.get_mut(picked).filter(|it| (**it as usize) < done) {
                *slot = run.value_at(*slot as usize - start, cursor.width);
                picked += 1;
            }
        }
        cursor.skip(input, count - done)?;
        *self = cursor;
        Ok(())
    }
}

impl Run<'_> {
    /// The value at `index` among those that were handed out.
    #[inline(always)]
    fn value_at(self, index: usize, width: BitWidth) -> u32 {
        match self {
            Self::Repeat { value, .. } => value,
            Self::Packed { bytes, first, .. } => {
                let (byte, bit) = width.locate(first + index);
                let word = match bytes[byte..].first_chunk() {
                    Some(&word) => u64::from_le_bytes(word),
                    None => bytes[byte..].iter().rfold(0, |word, &it| word << 8 | u64::from(it)),
                };
                (word >> bit & width.max_value()) as u32
            }
        }
    }
}

/// A mask of the bytes in which a run stores its repeated value.
#[inline(always)]
pub(crate) fn whole_bytes(width: BitWidth) -> u32 {
    !u32::MAX.unbounded_shl(width.get().next_multiple_of(8))
}

/// What a header of one byte says, worked out without a branch: among short runs, the kind of the
/// next one is close to a coin toss.
pub(crate) struct ShortHeader {
    pub packed: bool,
    /// The number of values. It is 64 or more if the header really has more bytes.
    pub len: usize,
    /// The size of the run in bytes, with the header.
    pub size: usize,
}

impl ShortHeader {
    #[inline(always)]
    pub fn new(byte: u8, width: BitWidth) -> Self {
        let packed = byte & 1 == 1;
        let count = usize::from(byte >> 1);
        let body = select_unpredictable(packed, count * width.get() as usize, width.bytes_for(1));
        Self { packed, len: select_unpredictable(packed, count * 8, count), size: 1 + body }
    }
}

use bytemuck::cast_slice_mut;

use crate::runs::{Cursor, Run};
use crate::{BitWidth, Error, Value, bitmap, values};

/// Reads runs from bytes that it borrows or owns.
///
/// The runs do not say how many values they hold: the last may be padded or cut short. The caller
/// knows the count, and strips any length prefix.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    cursor: Cursor,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Starts at the first run of `input`. A width over 32 makes every read fail.
    #[inline]
    pub fn new(input: B, width: BitWidth) -> Self {
        Self { input, cursor: Cursor::new(width) }
    }

    /// The width of the values. None that is decoded exceeds it.
    #[inline]
    pub fn width(&self) -> BitWidth {
        self.cursor.width
    }

    /// Fills `out` with the next values.
    #[inline]
    pub fn read<T: Value>(&mut self, out: &mut [T]) -> Result<(), Error> {
        self.cursor.check_width(T::BITS)?;
        match T::BITS {
            8 => values::read_u8(&mut self.cursor, self.input.as_ref(), cast_slice_mut(out)),
            _ => values::read_u32(&mut self.cursor, self.input.as_ref(), cast_slice_mut(out)),
        }
    }

    /// Reads `len` values of width 1 into a bitmap, least significant bit first, from bit `at`.
    /// Those bits must be zero beforehand; all others are left as they are.
    ///
    /// # Panics
    /// If `words` has fewer than `at + len` bits.
    #[inline]
    pub fn read_bits(&mut self, words: &mut [u64], at: usize, len: usize) -> Result<(), Error> {
        self.cursor.check_width(1)?;
        bitmap::read(&mut self.cursor, self.input.as_ref(), words, at..at + len)
    }

    /// Steps over `count` values without unpacking them.
    #[inline]
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.cursor.skip(self.input.as_ref(), count)
    }

    /// Consumes `count` values, and replaces each of `positions` among them with its value. The
    /// others are not unpacked, which is quicker than reading them all if few are wanted.
    ///
    /// # Panics
    /// If `positions` are not in order, or one is not below `count`.
    #[inline]
    pub fn pick(&mut self, count: usize, positions: &mut [u32]) -> Result<(), Error> {
        let are_within = positions.last().is_none_or(|&last| (last as usize) < count);
        assert!(are_within && positions.is_sorted());
        self.cursor.pick(self.input.as_ref(), count, positions)
    }

    /// Hands out what is left of the current run, or else the next, up to `max` values.
    #[inline]
    pub fn next_run(&mut self, max: usize) -> Result<Run<'_>, Error> {
        self.cursor.take(self.input.as_ref(), max)
    }

    /// If a repeat with at least `min` values left comes next, consumes up to `max` of them, and
    /// returns the value and their number.
    #[inline]
    pub fn take_repeat(&mut self, min: usize, max: usize) -> Result<Option<(u32, usize)>, Error> {
        self.cursor.take_repeat(self.input.as_ref(), min, max)
    }
}

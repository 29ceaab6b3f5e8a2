//! The small steps that dates, times and periods are read in.

use std::ops::RangeInclusive;

/// The text that is yet to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

/// The digits after a decimal point, as a part of a second.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub nanoseconds: i64,
    /// Whether all digits after the ninth are zeros.
    pub is_exact: bool,
}

impl Cursor<'_> {
    #[inline]
    pub fn is_at_end(self) -> bool {
        self.0.is_empty()
    }

    /// Steps over the next byte if it is one of `wanted`.
    #[inline]
    pub fn take(&mut self, wanted: &[u8]) -> Option<u8> {
        let (first, rest) = self.0.split_first()?;
        if !wanted.iter().any(|byte| byte == first) {
            return None;
        }
        self.0 = rest;
        Some(*first)
    }

    /// Steps over a sign, if there is one, and gives -1 or 1.
    #[inline]
    pub fn sign(&mut self) -> i64 {
        if self.take(b"+-") == Some(b'-') { -1 } else { 1 }
    }

    /// A number with as many digits as `lengths` allows, which is at most 19.
    #[inline]
    pub fn number(&mut self, lengths: RangeInclusive<usize>) -> Option<u64> {
        let mut number = 0;
        let mut length = 0;
        while length < *lengths.end()
            && let Some(digit @ b'0'..=b'9') = self.0.get(length)
        {
            number = number * 10 + u64::from(digit - b'0');
            length += 1;
        }
        self.0 = &self.0[length..];
        (length >= *lengths.start()).then_some(number)
    }

    /// A point and its digits. Without a point the fraction is zero.
    #[inline]
    pub fn fraction(&mut self) -> Option<Fraction> {
        if self.take(b".").is_none() {
            return Some(Fraction::ZERO);
        }
        let length_before = self.0.len();
        let digits = self.number(1..=9)? as i64;
        let missing_digits = 9 - (length_before - self.0.len()) as u32;
        let mut is_exact = true;
        while let Some(digit) = self.take(b"0123456789") {
            is_exact &= digit == b'0';
        }
        Some(Fraction { nanoseconds: digits * 10i64.pow(missing_digits), is_exact })
    }
}

impl Fraction {
    pub const ZERO: Self = Self { nanoseconds: 0, is_exact: true };

    /// `seconds` and this fraction, times `sign`, in nanoseconds and rounded down.
    #[inline]
    pub fn after(self, sign: i64, seconds: i128) -> i128 {
        let magnitude = seconds * 1_000_000_000 + i128::from(self.nanoseconds);
        if sign < 0 { -magnitude - i128::from(!self.is_exact) } else { magnitude }
    }
}

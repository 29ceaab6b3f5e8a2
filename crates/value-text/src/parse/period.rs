//! Durations and intervals in ISO 8601, such as `P14M3DT0.005S`.

use super::cursor::Cursor;
use super::error::Error;

/// A length of time. Months and days have no fixed length, so each is counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// Years and months.
    pub months: i128,
    /// Weeks and days.
    pub days: i128,
    /// Hours, minutes and seconds, rounded down.
    pub nanoseconds: i128,
    /// Whether nothing was rounded.
    pub is_exact: bool,
}

impl Period {
    /// Reads all of `text`. The whole and each part may have a sign.
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        Self::read(Cursor(text)).ok_or(Error::NotAPeriod)
    }

    fn read(mut cursor: Cursor) -> Option<Self> {
        let whole_sign = cursor.sign();
        cursor.take(b"P")?;
        let mut period = Self { months: 0, days: 0, nanoseconds: 0, is_exact: true };
        let mut is_in_time = false;
        // Years, months, weeks, days, hours, minutes and seconds make seven parts at most.
        for _ in 0..7 {
            is_in_time = is_in_time || cursor.take(b"T").is_some();
            let sign = whole_sign * cursor.sign();
            let magnitude = i128::from(cursor.number(1..=19)?);
            let fraction = cursor.fraction()?;
            let count = i128::from(sign) * magnitude;
            match (is_in_time, cursor.take(b"YMWDHS")?) {
                (true, b'S') => {
                    period.nanoseconds += fraction.after(sign, magnitude);
                    period.is_exact &= fraction.is_exact;
                }
                _ if fraction.nanoseconds != 0 || !fraction.is_exact => return None,
                (true, b'M') => period.nanoseconds += fraction.after(sign, magnitude * 60),
                (true, b'H') => period.nanoseconds += fraction.after(sign, magnitude * 3600),
                (false, b'D') => period.days += count,
                (false, b'W') => period.days += count * 7,
                (false, b'M') => period.months += count,
                (false, b'Y') => period.months += count * 12,
                _ => return None,
            }
            if cursor.is_at_end() {
                return Some(period);
            }
        }
        None
    }
}

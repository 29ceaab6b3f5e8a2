//! Dates, times and moments in ISO 8601.

use super::cursor::{Cursor, Fraction};
use super::error::Error;
use super::zone;
use crate::calendar::{DAY, Date, SECOND};

/// A time of day, `HH:MM[:SS[.fraction]]`. Real files hold times before midnight and past the end of
/// the day, so it may have a sign and any number of hours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// Since midnight, rounded down.
    pub nanoseconds: i128,
    /// Whether nothing was rounded.
    pub is_exact: bool,
}

impl Clock {
    /// Reads all of `text`.
    #[inline]
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        let mut cursor = Cursor(text);
        let sign = cursor.sign();
        Self::read(&mut cursor, sign).filter(|_| cursor.is_at_end()).ok_or(Error::NotATime)
    }

    #[inline]
    fn read(cursor: &mut Cursor, sign: i64) -> Option<Self> {
        let hours = cursor.number(1..=15)?;
        cursor.take(b":")?;
        let minutes = cursor.number(1..=2).filter(|&minutes| minutes < 60)?;
        let mut seconds = hours * 3600 + minutes * 60;
        let mut fraction = Fraction::ZERO;
        if cursor.take(b":").is_some() {
            // The 60th is a leap second, which counts as the start of the next minute.
            seconds += cursor.number(1..=2).filter(|&seconds| seconds <= 60)?;
            fraction = cursor.fraction()?;
        }
        let nanoseconds = fraction.after(sign, seconds.into());
        Some(Self { nanoseconds, is_exact: fraction.is_exact })
    }
}

/// A date, with or without a time and an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The date, in days since 1970.
    pub days: i64,
    /// The time as it was written.
    pub clock: Option<Clock>,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
}

impl Moment {
    /// Reads all of `text`.
    #[inline]
    pub fn parse(text: &[u8]) -> Result<Self, Error> {
        Self::read(Cursor(text)).ok_or(Error::NotADate)
    }

    #[inline]
    fn read(mut cursor: Cursor) -> Option<Self> {
        let days = date(&mut cursor)?.days();
        if cursor.is_at_end() {
            return Some(Self { days, clock: None, offset: None });
        }
        cursor.take(b"Tt ")?;
        let clock = Clock::read(&mut cursor, 1).filter(|clock| clock.nanoseconds <= DAY.into())?;
        let offset = if cursor.is_at_end() { None } else { Some(offset(cursor)?) };
        Some(Self { days, clock: Some(clock), offset })
    }

    /// Whether the text had no digits finer than nanoseconds.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.clock.is_none_or(|clock| clock.is_exact)
    }

    /// The nanoseconds since 1970 that a column with this `zone` stores. A moment without an offset
    /// is read in that zone.
    pub fn nanoseconds_in(&self, zone: Option<&str>) -> Result<i128, Error> {
        let since_midnight = self.clock.map_or(0, |clock| clock.nanoseconds);
        let local = i128::from(self.days) * i128::from(DAY) + since_midnight;
        let offset = match (self.offset, zone) {
            (None | Some(0), None) => 0,
            (Some(_), None) => return Err(Error::UnwantedOffset),
            (Some(offset), Some(_)) => offset,
            (None, Some(zone)) => {
                zone::offset_at(zone, local.div_euclid(SECOND.into()), self.clock.is_none())?
            }
        };
        Ok(local - i128::from(offset) * i128::from(SECOND))
    }
}

/// The year has at least four digits, since in `01-02-03` any part could be the year.
#[inline]
fn date(cursor: &mut Cursor) -> Option<Date> {
    let sign = cursor.sign();
    let year = sign * cursor.number(4..=15)? as i64;
    cursor.take(b"-")?;
    let month = cursor.number(1..=2)? as u32;
    cursor.take(b"-")?;
    let day = cursor.number(1..=2)? as u32;
    Date::new(year, month, day)
}

/// `Z`, `UTC`, `+01`, `+0100` or `+01:00`, up to the end of the text.
#[inline]
fn offset(cursor: Cursor) -> Option<i32> {
    let mut cursor = Cursor(cursor.0.trim_ascii_start());
    if matches!(cursor.0, b"Z" | b"z" | b"UTC") {
        return Some(0);
    }
    let is_west = cursor.take(b"+-")? == b'-';
    let mut seconds = cursor.number(2..=2).filter(|&hours| hours < 24)? * 3600;
    // Offsets from before standard time have seconds too.
    for seconds_in_part in [60, 1] {
        if !cursor.is_at_end() {
            cursor.take(b":");
            seconds += cursor.number(2..=2).filter(|&part| part < 60)? * seconds_in_part;
        }
    }
    let seconds = seconds as i32;
    cursor.is_at_end().then_some(if is_west { -seconds } else { seconds })
}

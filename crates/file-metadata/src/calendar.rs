//! Which columns count their days in the old calendar.
//!
//! Parquet's calendar is the Gregorian one, extended backwards. Spark before 3.0, Spark's legacy
//! mode and Hive use the calendar of `java.util`, which is the Julian one before October 1582. Their
//! early dates must be *rebased* to be the dates that the writer was given.

use lamella_schema::{Column, LogicalType, PhysicalType, TimeUnit};

use crate::footer::Footer;
use crate::keys;

/// What a file stores in the old calendar.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct OldCalendar {
    dates: bool,
    timestamps: bool,
    int96: bool,
    zone: Option<String>,
}

impl OldCalendar {
    /// 1582-10-15, in days since 1970. Rebasing changes no date from this one on, and moves no
    /// earlier date to it or past it.
    pub const FIRST_UNMOVED_DAY: i32 = -141_427;
    /// 1900-01-01T00:00Z, in seconds since 1970. Rebasing changes no timestamp from this one on. It
    /// may move an earlier one up to a day past it, by the difference between two UTC offsets.
    pub const FIRST_UNMOVED_SECOND: i64 = -2_208_988_800;
    /// The keys of a footer that say so. They are false of values that have been rebased.
    pub const KEYS: [&str; 5] = [
        keys::SPARK_VERSION,
        keys::SPARK_LEGACY_DATE_TIME,
        keys::SPARK_LEGACY_INT96,
        keys::SPARK_TIME_ZONE,
        keys::WRITER_DATE_PROLEPTIC,
    ];

    /// Whether the stored values of `column` need rebasing.
    pub fn applies_to(&self, column: Column<'_>) -> bool {
        match (column.physical_type(), column.logical_type()) {
            (PhysicalType::Int96, _) => self.int96,
            (PhysicalType::Int32, Some(LogicalType::Date)) => self.dates,
            // Spark had neither nanoseconds nor timestamps without a zone in the old calendar.
            (PhysicalType::Int64, Some(LogicalType::Timestamp(timestamp))) => {
                self.timestamps
                    && timestamp.is_adjusted_to_utc
                    && matches!(timestamp.unit, TimeUnit::Millis | TimeUnit::Micros)
            }
            _ => false,
        }
    }

    /// The time zone in which timestamps kept their local date and time, if the file names it.
    pub fn zone(&self) -> Option<&str> {
        self.zone.as_deref()
    }
}

impl Footer {
    /// What the file stores in the old calendar; `None` if nothing could be.
    pub fn old_calendar(&self) -> Option<OldCalendar> {
        let spark = self.key_value(keys::SPARK_VERSION).and_then(major_and_minor);
        let is_old = |first_new: [u32; 2], legacy_key: &str| {
            spark.is_some_and(|version| version < first_new) || self.key_value(legacy_key).is_some()
        };
        let timestamps = is_old([3, 0], keys::SPARK_LEGACY_DATE_TIME);
        let int96 = is_old([3, 1], keys::SPARK_LEGACY_INT96);
        let proleptic = self.key_value(keys::WRITER_DATE_PROLEPTIC);
        let dates = timestamps || proleptic.is_some_and(|it| it.eq_ignore_ascii_case(b"false"));
        if !dates && !int96 {
            return None;
        }
        let zone = self.key_value(keys::SPARK_TIME_ZONE);
        let zone = zone.map(|name| String::from_utf8_lossy(name).into_owned());
        Some(OldCalendar { dates, timestamps, int96, zone })
    }

    /// Whether the stored values of the leaf `column` need rebasing, and with them its bounds.
    pub fn uses_old_calendar(&self, column: usize) -> bool {
        let column = self.schema().column(column);
        self.old_calendar().is_some_and(|calendar| calendar.applies_to(column))
    }
}

/// The first two numbers of a version such as `2.4.0-cdh6.3.2`.
fn major_and_minor(version: &[u8]) -> Option<[u32; 2]> {
    let mut numbers = str::from_utf8(version).ok()?.split(|c: char| !c.is_ascii_digit());
    let major = numbers.next()?.parse().ok()?;
    let minor = numbers.next()?.parse().ok()?;
    Some([major, minor])
}

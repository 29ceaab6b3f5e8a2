//! The choices that a writer has in storing Arrow types.

use arrow_schema::TimeUnit;

/// A release of the Parquet format, to whose logical types a file can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FormatVersion {
    /// As 2.4, and unsigned 32-bit integers are stored as signed 64-bit ones.
    V1_0,
    /// Timestamps in nanoseconds are stored in microseconds.
    V2_4,
    /// Every type is stored as it is.
    V2_6,
}

/// How to store the Arrow types for which Parquet has several forms. `None` leaves a choice to the
/// files that serve as models, or else to the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Storage {
    /// The release whose types to keep to. By default the newest.
    pub format_version: Option<FormatVersion>,
    /// The unit of all timestamps. By default their own.
    pub timestamp_unit: Option<TimeUnit>,
    /// Whether timestamps are INT96, which has no unit. By default they are not.
    pub int96_timestamps: Option<bool>,
    /// Whether decimals of up to 18 digits are INT32 or INT64, as they are by default.
    pub decimals_as_integers: Option<bool>,
    /// Whether a list's element is called `element`, as by default, or keeps its Arrow name.
    pub standard_list_names: Option<bool>,
    /// Whether all times of day are marked as adjusted to UTC.
    pub times_in_utc: bool,
}

impl Storage {
    pub(super) fn is_before(&self, version: FormatVersion) -> bool {
        self.format_version.is_some_and(|chosen| chosen < version)
    }

    /// The unit that was asked for timestamps of `unit`, if any was.
    pub(super) fn coerced_unit(&self, unit: TimeUnit) -> Option<TimeUnit> {
        match self.timestamp_unit.unwrap_or(unit) {
            TimeUnit::Nanosecond if self.is_before(FormatVersion::V2_6) => {
                Some(TimeUnit::Microsecond)
            }
            _ => self.timestamp_unit,
        }
    }
}

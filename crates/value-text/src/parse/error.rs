use std::fmt;

/// Why a text is not a value of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`reason` describes the variants")]
pub enum Error {
    NotABoolean,
    NotANumber,
    NotADate,
    NotATime,
    NotAPeriod,
    NotAUuid,
    UnwantedOffset,
    UnknownZone,
    AmbiguousLocalTime,
    Inexact,
    OutOfRange,
    WrongLength,
    UnsupportedType,
}

impl Error {
    /// What the type would take instead, worded to follow "but".
    pub fn reason(self) -> &'static str {
        match self {
            Self::NotABoolean => "it takes TRUE or FALSE",
            Self::NotANumber => "it takes a number",
            Self::NotADate => {
                "dates and times look like '2024-01-31' or '2024-01-31 13:45:00+01:00'"
            }
            Self::NotATime => "a time looks like '13:45:00.5'",
            Self::NotAPeriod => "a length of time looks like 'PT90.5S' or 'P1DT2H'",
            Self::NotAUuid => "a UUID has 32 hexadecimal digits",
            Self::UnwantedOffset => "the column has no time zone, so leave out the offset",
            Self::UnknownZone => {
                "its time zone is not known, so it needs an offset, such as +01:00"
            }
            Self::AmbiguousLocalTime => {
                "the clocks of that time zone changed then, so it needs an offset, such as +01:00"
            }
            Self::Inexact => "the type would round that value",
            Self::OutOfRange => "the type does not reach that value",
            Self::WrongLength => "the type holds another number of bytes",
            Self::UnsupportedType => "values of that type cannot be written as text",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.reason())
    }
}

impl std::error::Error for Error {}

/// Why ALP data could not be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input holds fewer values than were asked for.
    #[error("the ALP data ends before its last value")]
    Truncated,
    /// The header names a variant that the format only reserves.
    #[error("ALP compression mode {mode} with integer encoding {integers} is not supported")]
    Unsupported {
        /// The compression mode.
        mode: u8,
        /// The integer encoding.
        integers: u8,
    },
    /// A field is outside the range that the format allows.
    #[error("the ALP data has {value} as its {field}, which is out of range")]
    OutOfRange {
        /// What the field is.
        field: &'static str,
        /// What it holds.
        value: i64,
    },
}

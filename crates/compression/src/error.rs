use std::ops::RangeInclusive;

use crate::Codec;

/// Why bytes could not be compressed or decompressed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The input is not a valid stream, or holds more than the output has room for.
    #[error("the {codec} data is damaged: {reason}")]
    Damaged { codec: Codec, reason: String },
    /// The input is a valid stream of another length.
    #[error("the {codec} data holds {actual} bytes where {expected} were expected")]
    WrongSize { codec: Codec, expected: usize, actual: usize },
    /// The codec's Cargo feature is off.
    #[error("{0} compression was left out of this build")]
    Disabled(Codec),
    /// The codec can be read but not written.
    #[error("{0} can be read but not written; use lz4_raw or zstd")]
    ReadOnly(Codec),
    /// The library refused the input, which is too large for it.
    #[error("{codec} compression failed: {reason}")]
    Refused { codec: Codec, reason: String },
    /// No codec has this name.
    #[error("unknown codec {0:?}; choose none, snappy, gzip, brotli, zstd or lz4_raw")]
    UnknownName(String),
    /// The level is not one of the codec's.
    #[error("{codec} takes a level from {} to {}", levels.start(), levels.end())]
    Level { codec: Codec, levels: RangeInclusive<i32> },
    /// A level was given for a codec that has none.
    #[error("{0} takes no level")]
    NoLevels(Codec),
}

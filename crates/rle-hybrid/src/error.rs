use crate::BitWidth;

/// Why runs could not be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The runs hold fewer values than were asked for.
    #[error("the RLE data ends before its last value")]
    Truncated,
    /// The output is narrower than the encoded values.
    #[error("RLE values of {width} bits do not fit {bits} bits")]
    TooWide {
        /// The width of the encoded values.
        width: BitWidth,
        /// The width of the output.
        bits: u32,
    },
    /// A run repeats a value that the bit width cannot express.
    #[error("an RLE run repeats {value}, which does not fit its width of {width} bits")]
    RepeatTooLarge {
        /// The repeated value.
        value: u32,
        /// The width of the encoded values.
        width: BitWidth,
    },
}

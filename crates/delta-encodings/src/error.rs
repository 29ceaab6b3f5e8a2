/// Why delta-encoded values could not be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input holds fewer values than were asked for.
    #[error("the delta-encoded data ends before its last value")]
    Truncated,
    /// The header's blocks do not divide into miniblocks of whole bytes.
    #[error("delta blocks of {values} values cannot be made of {miniblocks} miniblocks")]
    BlockShape {
        /// The values in a block.
        values: u64,
        /// The miniblocks in a block.
        miniblocks: u64,
    },
    /// A miniblock in use claims more than 64 bits for each value.
    #[error("a delta miniblock has a width of {0} bits, which is over 64")]
    Width(u8),
    /// A byte array's length is negative, or more than the input has left.
    #[error("a delta-encoded byte array runs past the end of the data")]
    Length,
    /// A byte array shares more bytes with the one before it than that one has.
    #[error("a byte array takes a prefix of {prefix} bytes from one of {previous} bytes")]
    Prefix {
        /// The length of the prefix.
        prefix: u32,
        /// The length of the value before.
        previous: usize,
    },
}

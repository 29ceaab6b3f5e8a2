/// Why streams could not be joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The streams hold fewer values than were asked for.
    #[error("the BYTE_STREAM_SPLIT data ends before its last value")]
    Truncated,
    /// The input or the output is not a whole number of values.
    #[error("{len} bytes of BYTE_STREAM_SPLIT data do not divide into values of {width} bytes")]
    Ragged {
        /// The number of bytes.
        len: usize,
        /// The size of one value.
        width: usize,
    },
}

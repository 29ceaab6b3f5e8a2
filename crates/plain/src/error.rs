/// Bytes that are not PLAIN values, or values that PLAIN cannot hold.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input ends before the values asked for.
    #[error("the PLAIN data ends before its last value")]
    Truncated,
    /// A byte array's length does not fit its prefix.
    #[error("a value of {0} bytes is too long for a 32-bit length")]
    TooLong(usize),
}

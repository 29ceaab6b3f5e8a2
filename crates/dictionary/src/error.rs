//! What can be wrong with indexes.

/// Bytes that are not indexes into the dictionary.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The first byte is not a width from 0 to 32.
    #[error("dictionary indexes cannot be {0} bits wide")]
    BitWidth(u8),
    /// An index lies past the dictionary's end.
    #[error("index {index} is past the end of a dictionary of {entries} entries")]
    OutOfRange {
        /// The index.
        index: u32,
        /// The size of the dictionary.
        entries: usize,
    },
    /// The runs of indexes are damaged.
    #[error("dictionary indexes: {0}")]
    Runs(#[from] lamella_rle_hybrid::Error),
}

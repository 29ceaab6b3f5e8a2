//! What decryption deals in, whether or not this build can decrypt.

/// What is stored for a column chunk apart from its pages.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Index {
    /// The bounds of each page.
    Column,
    /// The place and first row of each page.
    Offset,
    /// The header of the Bloom filter.
    BloomHeader,
    /// The bits of the Bloom filter.
    BloomBitset,
}

/// Gives the contents of the file in which an encrypted file keeps its wrapped keys.
pub type KeyMaterialReader<'a> =
    dyn Fn() -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> + 'a;

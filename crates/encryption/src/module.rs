//! Modules: the parts of a file that are sealed one by one.

use std::fmt;

/// The bytes of a module's length.
pub(crate) const LENGTH: usize = 4;

/// The ciphers of a file.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq, serde::Deserialize)]
pub enum Algorithm {
    /// GCM throughout, so that any change is noticed.
    #[default]
    #[serde(rename = "AES_GCM_V1")]
    Gcm,
    /// CTR for pages, which leaves only their checksums to notice a change, and GCM for the rest.
    #[serde(rename = "AES_GCM_CTR_V1")]
    GcmCtr,
}

/// Which part of a file. Data pages are numbered within their chunk, without its dictionary.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[allow(missing_docs, reason = "the names are those of the specification")]
pub enum Module {
    Footer,
    ColumnMetaData,
    DataPage(u64),
    DictionaryPage,
    DataPageHeader(u64),
    DictionaryPageHeader,
    ColumnIndex,
    OffsetIndex,
    BloomFilterHeader,
    BloomFilterBitset,
}

impl Module {
    /// The number that stands for it in the AAD, and what messages call it.
    pub(crate) fn id_and_name(self) -> (u8, &'static str) {
        match self {
            Self::Footer => (0, "footer"),
            Self::ColumnMetaData => (1, "column metadata"),
            Self::DataPage(_) => (2, "data page"),
            Self::DictionaryPage => (3, "dictionary page"),
            Self::DataPageHeader(_) => (4, "data page header"),
            Self::DictionaryPageHeader => (5, "dictionary page header"),
            Self::ColumnIndex => (6, "column index"),
            Self::OffsetIndex => (7, "offset index"),
            Self::BloomFilterHeader => (8, "Bloom filter header"),
            Self::BloomFilterBitset => (9, "Bloom filter"),
        }
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id_and_name().1)
    }
}

/// The whole length of the module that starts `bytes`, if they reach far enough to say.
pub fn sealed_len(bytes: &[u8]) -> Option<usize> {
    Some((u32::from_le_bytes(*bytes.first_chunk()?) as usize).saturating_add(LENGTH))
}

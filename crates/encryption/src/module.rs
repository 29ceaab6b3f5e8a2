//! Modules: the parts of a file that are sealed one by one.

use std::fmt;
use std::sync::Arc;

use crate::key::{NONCE, TAG};
use crate::{Error, Key};

/// The bytes of a module's length.
const LENGTH: usize = 4;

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
#[allow(missing_docs)]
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
    fn id_and_name(self) -> (u8, &'static str) {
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

/// What all modules of a file share.
#[derive(Clone, Debug)]
pub(crate) struct FileContext {
    pub algorithm: Algorithm,
    /// The AAD prefix and the file's id.
    pub aad: Arc<[u8]>,
}

impl FileContext {
    pub fn cipher(&self, key: &Key, row_group: usize, column: usize) -> ChunkCipher {
        ChunkCipher { key: key.clone(), file: self.clone(), row_group, column }
    }
}

/// Seals and opens the modules of one column chunk.
#[derive(Clone, Debug)]
pub struct ChunkCipher {
    key: Key,
    file: FileContext,
    row_group: usize,
    column: usize,
}

impl ChunkCipher {
    /// Whether opening `module` proves that it is as it was written.
    pub fn authenticates(&self, module: Module) -> bool {
        let is_page = matches!(module, Module::DataPage(_) | Module::DictionaryPage);
        !is_page || self.file.algorithm == Algorithm::Gcm
    }

    /// How much longer `module` is when sealed.
    pub fn overhead(&self, module: Module) -> usize {
        LENGTH + NONCE + if self.authenticates(module) { TAG } else { 0 }
    }

    /// Appends `plain`, sealed.
    pub fn seal(&self, module: Module, plain: &[u8], out: &mut Vec<u8>) -> Result<(), Error> {
        let aad = self.aad(module)?;
        let nonce = self.key.nonce()?;
        let whole = i32::try_from(plain.len() + self.overhead(module));
        out.extend((whole.map_err(|_| Error::TooLarge(module))? - LENGTH as i32).to_le_bytes());
        if self.authenticates(module) {
            return self.key.seal(nonce, &aad, plain, out);
        }
        out.extend(nonce);
        let start = out.len();
        out.resize(start + plain.len(), 0);
        self.key.apply_ctr(&nonce, plain, &mut out[start..])
    }

    /// The plain bytes of `sealed`, which is exactly one module.
    pub fn open(&self, module: Module, sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let mut plain = vec![0; sealed.len().saturating_sub(self.overhead(module))];
        self.open_into(module, sealed, &mut plain).map(|()| plain)
    }

    /// The same into `plain`, which is shorter by the [`overhead`](Self::overhead).
    pub fn open_into(&self, module: Module, sealed: &[u8], plain: &mut [u8]) -> Result<(), Error> {
        let len = plain.len() + self.overhead(module);
        if sealed.len() != len || sealed_len(sealed) != Some(len) {
            return Err(Error::Length(module));
        }
        let sealed = &sealed[LENGTH..];
        if self.authenticates(module) {
            return self.key.open(&self.aad(module)?, sealed, plain).ok_or(Error::Refused(module));
        }
        self.key.apply_ctr(&sealed[..NONCE], &sealed[NONCE..], plain)
    }

    /// The nonce and the tag that sealing a plaintext `footer` gives.
    pub(crate) fn signature(&self, nonce: [u8; NONCE], footer: &[u8]) -> Result<Vec<u8>, Error> {
        let mut sealed = Vec::new();
        self.key.seal(nonce, &self.aad(Module::Footer)?, footer, &mut sealed)?;
        sealed.drain(NONCE..NONCE + footer.len());
        Ok(sealed)
    }

    fn aad(&self, module: Module) -> Result<Vec<u8>, Error> {
        let ordinal = |number: u64, what| {
            i16::try_from(number).map(i16::to_le_bytes).map_err(|_| Error::TooMany(what))
        };
        let mut aad = Vec::with_capacity(self.file.aad.len() + 7);
        aad.extend_from_slice(&self.file.aad);
        aad.push(module.id_and_name().0);
        if module != Module::Footer {
            aad.extend(ordinal(self.row_group as u64, "row groups")?);
            aad.extend(ordinal(self.column as u64, "columns")?);
        }
        if let Module::DataPage(page) | Module::DataPageHeader(page) = module {
            aad.extend(ordinal(page, "pages in a column chunk")?);
        }
        Ok(aad)
    }
}

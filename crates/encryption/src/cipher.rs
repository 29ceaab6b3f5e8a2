//! Sealing and opening modules, each bound to its place in its file.

use std::sync::Arc;

use crate::error::Error;
use crate::key::{Key, NONCE, TAG};
use crate::module::{Algorithm, LENGTH, Module, sealed_len};

/// What all modules of a file share.
#[derive(Clone, Debug)]
pub(crate) struct FileContext {
    pub algorithm: Algorithm,
    /// The AAD prefix and the file's id.
    pub aad: Arc<[u8]>,
}

impl FileContext {
    /// The cipher of the footer, which has no place in a row group.
    pub fn footer_cipher(&self, key: &Key) -> ChunkCipher {
        self.cipher(key, 0, 0)
    }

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
        let whole_len = plain.len() + self.overhead(module);
        let whole_len = i32::try_from(whole_len).map_err(|_| Error::TooLarge(module))?;
        out.extend((whole_len - LENGTH as i32).to_le_bytes());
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
        self.open_into(module, sealed, &mut plain)?;
        Ok(plain)
    }

    /// Opens `sealed` into `plain`, which is shorter than it by the [`overhead`](Self::overhead).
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

    /// The additional authenticated data of `module`, which says where it belongs.
    fn aad(&self, module: Module) -> Result<Vec<u8>, Error> {
        let ordinal = |number: u64, what| {
            i16::try_from(number).map(i16::to_le_bytes).map_err(|_| Error::TooMany(what))
        };
        let mut aad = Vec::with_capacity(self.file.aad.len() + 7);
        aad.extend_from_slice(&self.file.aad);
        let (id, _) = module.id_and_name();
        aad.push(id);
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

//! Reading encrypted files.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::{Decrypt, DecryptError};
use lamella_encryption::{ChunkCipher, Decryption, FileDecryptor, Module, key_material};

use crate::{ErrorKind, Footer, Index};

/// The keys that a caller gave.
#[derive(Clone, Debug, Default)]
pub(crate) struct Keys(pub Option<Decryption>);

/// The ciphers of an open file.
#[derive(Default)]
pub(crate) struct Ciphers(Option<FileDecryptor>);

impl Keys {
    /// `None` if there are no keys. Key material may lie beside the file at `path`.
    pub fn open_footer(
        &self,
        stored: &Bytes,
        is_encrypted: bool,
        path: Option<&str>,
    ) -> Result<Option<(Footer, Ciphers)>, ErrorKind> {
        let Some(decryption) = &self.0 else { return Ok(None) };
        let key_material = || {
            let path = path
                .map(Path::new)
                .ok_or("the file keeps its key material beside it, so open it by path")?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let path = path.with_file_name(key_material::file_name(&name));
            Ok(fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?)
        };
        let (footer, file) = decryption.open_footer(stored.clone(), is_encrypted, &key_material)?;
        Ok(Some((footer, Ciphers(file))))
    }
}

impl Ciphers {
    fn chunk(&self, row_group: usize, column: usize) -> Result<&ChunkCipher, ErrorKind> {
        let file = self.0.as_ref().ok_or(ErrorKind::EncryptedColumn)?;
        file.chunk(row_group, column)?.ok_or(ErrorKind::EncryptedColumn)
    }

    /// The cipher of an encrypted chunk's pages.
    pub fn pages(
        &self,
        footer: &Footer,
        row_group: usize,
        column: usize,
    ) -> Result<Arc<dyn Decrypt>, ErrorKind> {
        let cipher = self.chunk(row_group, column)?.clone();
        let chunk = footer.column_chunk(row_group, column)?;
        let start = chunk.location()?.range.start.try_into().ok();
        let has_dictionary = chunk.meta_data.is_some_and(|it| it.dictionary_page_offset == start);
        Ok(Arc::new(PageCipher { cipher, has_dictionary }))
    }

    /// The plain bytes of an encrypted chunk's `index`.
    pub fn index(
        &self,
        row_group: usize,
        column: usize,
        index: Index,
        stored: &[u8],
    ) -> Result<Bytes, ErrorKind> {
        let module = match index {
            Index::Column => Module::ColumnIndex,
            Index::Offset => Module::OffsetIndex,
            Index::BloomHeader => Module::BloomFilterHeader,
            Index::BloomBitset => Module::BloomFilterBitset,
        };
        Ok(self.chunk(row_group, column)?.open(module, stored)?.into())
    }
}

#[derive(Debug)]
struct PageCipher {
    cipher: ChunkCipher,
    has_dictionary: bool,
}

impl PageCipher {
    /// The page's number among the data pages, unless it is the dictionary.
    fn ordinal(&self, page: u64) -> Option<u64> {
        page.checked_sub(self.has_dictionary.into())
    }
}

impl Decrypt for PageCipher {
    fn header(&self, page: u64, sealed: &[u8]) -> Result<Vec<u8>, DecryptError> {
        let module =
            self.ordinal(page).map_or(Module::DictionaryPageHeader, Module::DataPageHeader);
        Ok(self.cipher.open(module, sealed)?)
    }

    fn body(&self, page: u64, sealed: &[u8], plain: &mut [u8]) -> Result<(), DecryptError> {
        let module = self.ordinal(page).map_or(Module::DictionaryPage, Module::DataPage);
        Ok(self.cipher.open_into(module, sealed, plain)?)
    }

    fn overhead(&self) -> usize {
        self.cipher.overhead(Module::DictionaryPage)
    }

    fn authenticates(&self) -> bool {
        self.cipher.authenticates(Module::DictionaryPage)
    }
}

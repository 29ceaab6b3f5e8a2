//! Reading encrypted files.

use std::sync::Arc;

use bytes::Bytes;
use lamella_column_reader::{Decrypt, DecryptError};
use lamella_encryption::{ChunkCipher, Decryption, FileDecryptor, Module};
use lamella_file_metadata::Footer;

use super::modules::{Index, KeyMaterialReader};
use crate::error::ErrorKind;

/// The ciphers of an open file.
#[derive(Default)]
pub(super) struct Ciphers(Option<FileDecryptor>);

/// Parses the `stored` footer, which is decrypted or checked against its signature first.
pub(super) fn open_footer(
    keys: &Decryption,
    stored: Bytes,
    is_encrypted: bool,
    key_material: &KeyMaterialReader<'_>,
) -> Result<(Footer, Ciphers), ErrorKind> {
    let (footer, file) = keys.open_footer(stored, is_encrypted, key_material)?;
    Ok((footer, Ciphers(file)))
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

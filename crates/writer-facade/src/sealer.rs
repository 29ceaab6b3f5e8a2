//! The last step of all that is written, which encrypts it if the file is to be encrypted.
#![cfg_attr(not(feature = "encryption"), allow(unused_variables, dead_code))]

use lamella_column_writer::Chunk;
#[cfg(feature = "encryption")]
use lamella_encryption::{ChunkCipher, FileEncryptor, Module};
use lamella_file_metadata::{FileMetaData, MAGIC, TRAILER_LEN};
use lamella_schema::Schema;

use crate::error::Result;
use crate::options::Options;
use crate::output::Output;

/// Which chunk of a file.
#[derive(Clone, Copy)]
pub(crate) struct ChunkPlace {
    pub row_group: usize,
    pub column: usize,
}

/// The two halves of the page index.
#[derive(Clone, Copy)]
pub(crate) enum IndexKind {
    Column,
    Offset,
}

pub(crate) struct Sealer {
    #[cfg(feature = "encryption")]
    encryptor: Option<FileEncryptor>,
}

impl Sealer {
    pub fn new(options: &Options, schema: &Schema) -> Result<Self> {
        Ok(Self {
            #[cfg(feature = "encryption")]
            encryptor: options.encryption.as_ref().map(|keys| keys.start(schema)).transpose()?,
        })
    }

    pub fn is_encrypting(&self) -> bool {
        #[cfg(feature = "encryption")]
        if self.encryptor.is_some() {
            return true;
        }
        false
    }

    #[cfg(feature = "encryption")]
    fn cipher(&self, place: ChunkPlace) -> Option<ChunkCipher> {
        self.encryptor.as_ref()?.chunk(place.row_group, place.column)
    }

    pub fn magic(&self) -> [u8; 4] {
        #[cfg(feature = "encryption")]
        if let Some(encryptor) = &self.encryptor {
            return encryptor.magic();
        }
        MAGIC
    }

    /// Writes the pages of `chunk`, and leaves its summary and Bloom filter true to the file.
    pub fn chunk(
        &self,
        place: ChunkPlace,
        chunk: &mut Chunk<'_>,
        output: &mut Output<'_>,
    ) -> Result<()> {
        #[cfg(feature = "encryption")]
        if let Some(cipher) = self.cipher(place) {
            return crate::sealed_chunk::write(&cipher, chunk, output);
        }
        output.put(chunk.dictionary_page)?;
        output.put(chunk.data_pages)
    }

    /// Appends `index`, which is in Thrift.
    pub fn index(
        &self,
        place: ChunkPlace,
        kind: IndexKind,
        index: &[u8],
        out: &mut Vec<u8>,
    ) -> Result<()> {
        #[cfg(feature = "encryption")]
        if let Some(cipher) = self.cipher(place) {
            let module = match kind {
                IndexKind::Column => Module::ColumnIndex,
                IndexKind::Offset => Module::OffsetIndex,
            };
            return Ok(cipher.seal(module, index, out)?);
        }
        out.extend_from_slice(index);
        Ok(())
    }

    /// Appends the footer, its length and the magic. Returns the footer in plain Thrift.
    pub fn footer(&self, footer: FileMetaData<'_>, out: &mut Vec<u8>) -> Result<Vec<u8>> {
        #[cfg(feature = "encryption")]
        if let Some(encryptor) = &self.encryptor {
            let plain = lamella_file_metadata::Thrift::to_bytes(&footer);
            encryptor.write_footer(footer, out)?;
            return Ok(plain);
        }
        let start = out.len();
        footer.write_footer(out)?;
        Ok(out[start..out.len() - TRAILER_LEN].to_vec())
    }
}

//! The last step of all that is written, which encrypts it if the file is to be encrypted.
#![cfg_attr(not(feature = "encryption"), allow(unused_variables))]

use lamella_column_writer::Chunk;
#[cfg(feature = "encryption")]
use lamella_encryption::{FileEncryptor, Module};
use lamella_file_metadata::{FileMetaData, MAGIC, Thrift};
use lamella_schema::Schema;

use crate::output::Output;
use crate::{Options, Result};

/// A row group's number and a column's.
pub(crate) type Place = (usize, usize);

#[derive(Clone, Copy)]
pub(crate) enum Index {
    Column,
    Offset,
}

pub(crate) struct Sealer {
    #[cfg(feature = "encryption")]
    file: Option<FileEncryptor>,
}

impl Sealer {
    pub fn new(options: &Options, schema: &Schema) -> Result<Self> {
        Ok(Self {
            #[cfg(feature = "encryption")]
            file: options.encryption.as_ref().map(|it| it.start(schema)).transpose()?,
        })
    }

    #[cfg(feature = "encryption")]
    fn cipher(&self, (row_group, column): Place) -> Option<lamella_encryption::ChunkCipher> {
        self.file.as_ref()?.chunk(row_group, column)
    }

    pub fn magic(&self) -> [u8; 4] {
        #[cfg(feature = "encryption")]
        if let Some(file) = &self.file {
            return file.magic();
        }
        MAGIC
    }

    /// Writes the pages of `chunk`, and leaves its summary and Bloom filter true to the file.
    pub fn chunk(
        &self,
        place: Place,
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

    pub fn index<'a>(
        &self,
        place: Place,
        kind: Index,
        index: &impl Thrift<'a>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        #[cfg(feature = "encryption")]
        if let Some(cipher) = self.cipher(place) {
            let module = match kind {
                Index::Column => Module::ColumnIndex,
                Index::Offset => Module::OffsetIndex,
            };
            return Ok(cipher.seal(module, &index.to_bytes(), out)?);
        }
        index.write(out);
        Ok(())
    }

    pub fn footer(&self, footer: FileMetaData<'_>, out: &mut Vec<u8>) -> Result<()> {
        #[cfg(feature = "encryption")]
        if let Some(file) = &self.file {
            return Ok(file.write_footer(footer, out)?);
        }
        Ok(footer.write_footer(out)?)
    }
}

//! The footer of a small file, to encrypt and to open again.

use lamella_encryption::{Decryption, Encryption, Error, FileDecryptor, FileEncryptor, Key};
use lamella_file_metadata::thrift::RowGroup;
use lamella_file_metadata::{
    ColumnChunk, ColumnMetaData, ENCRYPTED_MAGIC, FileMetaData, Footer, TRAILER_LEN,
};
use lamella_page_header::Statistics;
use lamella_schema::{PhysicalType::Int32, Repetition::Required, Schema, SchemaElement};

/// The maximum that every column states.
pub const SECRET: &[u8] = b"s3cr3t!";

pub fn key(byte: u8) -> Key {
    Key::new(&[byte; 16]).unwrap()
}

/// The columns are `id`, `card.number` and `card.numbers`.
fn elements() -> Vec<SchemaElement<'static>> {
    vec![
        SchemaElement::group("schema", Required, 2),
        SchemaElement::leaf("id", Required, Int32),
        SchemaElement::group("card", Required, 2),
        SchemaElement::leaf("number", Required, Int32),
        SchemaElement::leaf("numbers", Required, Int32),
    ]
}

pub fn schema() -> Schema {
    Schema::from_elements(elements()).unwrap()
}

/// A file that has been encrypted, of which only the footer exists.
pub struct Written {
    pub encryptor: FileEncryptor,
    /// The footer as it is stored, without the length and magic that follow it.
    pub footer: Vec<u8>,
}

pub fn write(encryption: &Encryption) -> Written {
    let schema = schema();
    let chunks = schema.columns().map(|column| ColumnChunk {
        meta_data: Some(ColumnMetaData {
            path_in_schema: column.path().into_iter().map(Into::into).collect(),
            statistics: Some(Statistics { max_value: Some(SECRET), ..Default::default() }),
            ..Default::default()
        }),
        ..Default::default()
    });
    let row_group = RowGroup { columns: chunks.collect(), ..Default::default() };
    let metadata =
        FileMetaData { schema: elements(), row_groups: vec![row_group; 2], ..Default::default() };

    let encryptor = encryption.start(&schema).unwrap();
    let mut footer = Vec::new();
    encryptor.write_footer(metadata, &mut footer).unwrap();
    footer.truncate(footer.len() - TRAILER_LEN);
    Written { encryptor, footer }
}

impl Written {
    pub fn open(&self, decryption: &Decryption) -> Result<(Footer, FileDecryptor), Error> {
        let is_encrypted = self.encryptor.magic() == ENCRYPTED_MAGIC;
        let no_file = || Err("there is no file of key material".into());
        let (footer, decryptor) =
            decryption.open_footer(self.footer.clone().into(), is_encrypted, &no_file)?;
        Ok((footer, decryptor.expect("the file is encrypted")))
    }
}

/// Whether the statistics of `column` can be read from `footer`.
pub fn shows_statistics(footer: &Footer, column: usize) -> bool {
    let metadata = footer.column_chunk(1, column).unwrap().meta_data;
    metadata
        .and_then(|metadata| metadata.statistics)
        .is_some_and(|stated| stated.max_value == Some(SECRET))
}

//! Choosing each column's key, and sealing or signing the footer.

use lamella_file_metadata::thrift::{
    AesGcm, ColumnCryptoMetaData, EncryptionAlgorithm, EncryptionWithColumnKey, FileCryptoMetaData,
};
use lamella_file_metadata::{self as metadata, ColumnMetaData, FileMetaData, Thrift};
use lamella_schema::Schema;

use crate::cipher::FileContext;
use crate::key::random;
use crate::{Algorithm, ChunkCipher, Error, Key, Module};

/// How to encrypt files.
#[derive(Clone, Debug)]
pub struct Encryption {
    footer_key: Key,
    columns: Vec<(String, Protection)>,
    algorithm: Algorithm,
    aad_prefix: Option<Vec<u8>>,
    store_aad_prefix: bool,
    plaintext_footer: bool,
}

#[derive(Clone, Debug)]
enum Protection {
    Plaintext,
    FooterKey,
    OwnKey(Key),
}

impl Encryption {
    /// Encrypts the footer and every column with `footer_key`.
    pub fn new(footer_key: Key) -> Self {
        Self {
            footer_key,
            columns: Vec::new(),
            algorithm: Algorithm::default(),
            aad_prefix: None,
            store_aad_prefix: true,
            plaintext_footer: false,
        }
    }

    /// Gives the column at the dotted `path`, or all columns below it, a key of its own.
    #[must_use]
    pub fn column(mut self, path: impl Into<String>, key: Key) -> Self {
        self.columns.push((path.into(), Protection::OwnKey(key)));
        self
    }

    /// Leaves the column at the dotted `path`, or all columns below it, unencrypted.
    #[must_use]
    pub fn plaintext_column(mut self, path: impl Into<String>) -> Self {
        self.columns.push((path.into(), Protection::Plaintext));
        self
    }

    /// The ciphers. The default is [`Algorithm::Gcm`].
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Binds the file to an identity. Unless it is stored, readers must know it.
    #[must_use]
    pub fn aad_prefix(self, prefix: impl Into<Vec<u8>>, store_aad_prefix: bool) -> Self {
        Self { aad_prefix: Some(prefix.into()), store_aad_prefix, ..self }
    }

    /// Only signs the footer, so that readers without keys see the schema and plaintext columns.
    #[must_use]
    pub fn plaintext_footer(self, plaintext_footer: bool) -> Self {
        Self { plaintext_footer, ..self }
    }

    /// Begins one file. Where several paths cover a column, the longest decides.
    pub fn start(&self, schema: &Schema) -> Result<FileEncryptor, Error> {
        let paths: Vec<_> = schema.columns().map(|column| column.path()).collect();
        let mut columns = vec![Protection::FooterKey; paths.len()];
        let mut rules: Vec<_> = self.columns.iter().collect();
        rules.sort_by_key(|(dotted, _)| dotted.len());
        for (dotted, protection) in rules {
            let mut covers_any = false;
            for (path, column) in paths.iter().zip(&mut columns) {
                if covers(dotted, path) {
                    *column = protection.clone();
                    covers_any = true;
                }
            }
            if !covers_any {
                return Err(Error::NoSuchColumn(dotted.clone()));
            }
        }
        let id = random()?;
        let aad = [self.aad_prefix.as_deref().unwrap_or_default(), &id].concat().into();
        let file = FileContext { algorithm: self.algorithm, aad };
        Ok(FileEncryptor { settings: self.clone(), columns, id, file })
    }
}

/// Whether `dotted` names the column at `path`, or a group above it. A name may itself hold dots.
fn covers(mut dotted: &str, path: &[&str]) -> bool {
    for name in path {
        match dotted.strip_prefix(name) {
            Some("") => return true,
            Some(rest) if rest.starts_with('.') => dotted = &rest[1..],
            _ => break,
        }
    }
    false
}

impl Algorithm {
    /// The algorithm as a footer states it.
    pub(crate) fn stating(self, parameters: AesGcm<'_>) -> EncryptionAlgorithm<'_> {
        match self {
            Self::Gcm => EncryptionAlgorithm::AesGcmV1(parameters),
            Self::GcmCtr => EncryptionAlgorithm::AesGcmCtrV1(parameters),
        }
    }
}

/// Encrypts one file.
#[derive(Debug)]
pub struct FileEncryptor {
    settings: Encryption,
    columns: Vec<Protection>,
    id: [u8; 8],
    file: FileContext,
}

impl FileEncryptor {
    /// What starts and ends the file.
    pub fn magic(&self) -> [u8; 4] {
        if self.settings.plaintext_footer { metadata::MAGIC } else { metadata::ENCRYPTED_MAGIC }
    }

    /// The cipher of a chunk's pages, indexes and Bloom filter, unless they stay plaintext.
    pub fn chunk(&self, row_group: usize, column: usize) -> Option<ChunkCipher> {
        let key = match self.columns.get(column)? {
            Protection::Plaintext => return None,
            Protection::FooterKey => &self.settings.footer_key,
            Protection::OwnKey(key) => key,
        };
        Some(self.file.cipher(key, row_group, column))
    }

    /// Appends what ends the file. `footer` is as it would be without encryption.
    pub fn write_footer(&self, footer: FileMetaData<'_>, out: &mut Vec<u8>) -> Result<(), Error> {
        let Encryption { footer_key, aad_prefix, store_aad_prefix, .. } = &self.settings;
        let sealed = self.seal_columns(&footer)?;
        let mut footer = footer;
        self.hide_columns(&mut footer, &sealed);
        let encryption_algorithm = self.file.algorithm.stating(AesGcm {
            aad_prefix: aad_prefix.as_deref().filter(|_| *store_aad_prefix),
            aad_file_unique: Some(&self.id),
            supply_aad_prefix: Some(aad_prefix.is_some() && !store_aad_prefix),
        });
        let start = out.len();
        let cipher = self.file.footer_cipher(footer_key);
        let key_metadata = footer_key.metadata();
        if self.settings.plaintext_footer {
            footer.encryption_algorithm = Some(encryption_algorithm);
            footer.footer_signing_key_metadata = key_metadata;
            footer.write(out);
            out.extend(cipher.signature(footer_key.nonce()?, &out[start..])?);
        } else {
            FileCryptoMetaData { encryption_algorithm, key_metadata }.write(out);
            cipher.seal(Module::Footer, &footer.to_bytes(), out)?;
        }
        let length = u32::try_from(out.len() - start).map_err(|_| metadata::Error::TooLarge)?;
        out.extend(length.to_le_bytes());
        out.extend(self.magic());
        Ok(())
    }

    /// Each chunk's metadata, sealed, or nothing where the footer's own encryption is enough.
    fn seal_columns(&self, footer: &FileMetaData<'_>) -> Result<Vec<Vec<u8>>, Error> {
        let mut all = Vec::new();
        for (row_group, group) in footer.row_groups.iter().enumerate() {
            for (column, chunk) in group.columns.iter().enumerate() {
                let mut sealed = Vec::new();
                let has_own_key = matches!(self.columns[column], Protection::OwnKey(_));
                if let (Some(cipher), Some(plain)) =
                    (self.chunk(row_group, column), &chunk.meta_data)
                    && (has_own_key || self.settings.plaintext_footer)
                {
                    cipher.seal(Module::ColumnMetaData, &plain.to_bytes(), &mut sealed)?;
                }
                all.push(sealed);
            }
        }
        Ok(all)
    }

    /// Says in `footer` how each chunk is encrypted, and puts the `sealed` metadata in place of the plain.
    fn hide_columns<'a>(&'a self, footer: &mut FileMetaData<'a>, sealed: &'a [Vec<u8>]) {
        let mut sealed = sealed.iter();
        for (ordinal, group) in footer.row_groups.iter_mut().enumerate() {
            group.ordinal = ordinal.try_into().ok();
            for ((chunk, protection), sealed) in
                group.columns.iter_mut().zip(&self.columns).zip(&mut sealed)
            {
                chunk.crypto_metadata = match protection {
                    Protection::Plaintext => None,
                    Protection::FooterKey => Some(ColumnCryptoMetaData::FooterKey),
                    Protection::OwnKey(key) => {
                        let path = chunk.meta_data.as_ref().map(|it| it.path_in_schema.clone());
                        Some(ColumnCryptoMetaData::ColumnKey(EncryptionWithColumnKey {
                            path_in_schema: path.unwrap_or_default(),
                            key_metadata: key.metadata(),
                        }))
                    }
                };
                if !sealed.is_empty() {
                    chunk.encrypted_column_metadata = Some(sealed);
                    let shown = chunk.meta_data.take().filter(|_| self.settings.plaintext_footer);
                    chunk.meta_data = shown.map(without_statistics);
                }
            }
        }
    }
}

/// Keeps only what a reader needs to step over the chunk. It lists the fields that may show, so that
/// any field that the format gains is hidden.
fn without_statistics(all: ColumnMetaData<'_>) -> ColumnMetaData<'_> {
    ColumnMetaData {
        physical_type: all.physical_type,
        encodings: all.encodings,
        path_in_schema: all.path_in_schema,
        codec: all.codec,
        num_values: all.num_values,
        total_uncompressed_size: all.total_uncompressed_size,
        total_compressed_size: all.total_compressed_size,
        data_page_offset: all.data_page_offset,
        dictionary_page_offset: all.dictionary_page_offset,
        ..ColumnMetaData::default()
    }
}

//! Opening an encrypted file's footer and finding its keys.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use aws_lc_rs::constant_time::verify_slices_are_equal;
use bytes::Bytes;
use lamella_file_metadata::thrift::{
    ColumnCryptoMetaData, EncryptionAlgorithm, FileCryptoMetaData,
};
use lamella_file_metadata::{ColumnMetaData, Footer, Thrift};
use lamella_thrift_compact::Reader;

use crate::cipher::FileContext;
use crate::{Algorithm, ChunkCipher, Error, Key, KeyError, Module, key_material};

/// Which key a file needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KeyRequest<'a> {
    /// What the writer stored to identify the key: a name, [key material](key_material), or nothing.
    pub metadata: &'a [u8],
    /// The column's path, joined by dots. `None` for the footer.
    pub column: Option<&'a str>,
}

type KeySource = dyn Fn(&KeyRequest<'_>) -> Result<Option<Key>, KeyError> + Send + Sync;

/// How to read encrypted files.
#[derive(Clone)]
pub struct Decryption {
    keys: Arc<KeySource>,
    aad_prefix: Option<Vec<u8>>,
    allow_plaintext: bool,
}

impl Decryption {
    /// When a file is opened, asks `keys` once for the key of its footer, and once for that of each
    /// column that has its own. A column whose key is not given is an error only if it is read.
    pub fn new(
        keys: impl Fn(&KeyRequest<'_>) -> Result<Option<Key>, KeyError> + Send + Sync + 'static,
    ) -> Self {
        Self { keys: Arc::new(keys), aad_prefix: None, allow_plaintext: false }
    }

    /// For files that have one key for everything.
    pub fn with_key(key: Key) -> Self {
        Self::new(move |_| Ok(Some(key.clone())))
    }

    /// The identity that the file must have been written with.
    #[must_use]
    pub fn aad_prefix(self, prefix: impl Into<Vec<u8>>) -> Self {
        Self { aad_prefix: Some(prefix.into()), ..self }
    }

    /// Accepts files that are not encrypted, which anyone could have put in place of one that was.
    #[must_use]
    pub fn allow_plaintext(self, allow_plaintext: bool) -> Self {
        Self { allow_plaintext, ..self }
    }

    /// Decrypts or verifies the `stored` footer, and puts in it the column metadata that the keys
    /// open. `key_material` is called for the JSON file of a writer that kept it outside.
    pub fn open_footer(
        &self,
        stored: Bytes,
        is_encrypted: bool,
        key_material: &dyn Fn() -> Result<Vec<u8>, KeyError>,
    ) -> Result<(Footer, Option<FileDecryptor>), Error> {
        let external = LazyCell::new(|| {
            let json = key_material().map_err(|error| Error::KeySource(error.into()))?;
            serde_json::from_slice(&json).map_err(|_| Error::KeyMaterial("not a JSON object"))
        });
        let external = &|| external.as_ref().map_err(Error::clone);
        let mut keys = FileKeys { source: &*self.keys, external, known: HashMap::new() };

        if is_encrypted {
            let mut reader = Reader::new(&stored);
            let crypto: FileCryptoMetaData = reader.read()?;
            let file = self.context(crypto.encryption_algorithm)?;
            let key = keys.get(crypto.key_metadata, None)?;
            let plain = file.footer_cipher(&key).open(Module::Footer, reader.rest())?;
            let (footer, decryptor) =
                open_columns(&Footer::parse(plain.into())?, &file, &key, &mut keys)?;
            return Ok((footer, Some(decryptor)));
        }

        let footer = Footer::parse(stored)?;
        let Some(algorithm) = footer.encryption_algorithm() else {
            return if self.allow_plaintext {
                Ok((footer, None))
            } else {
                Err(Error::NotEncrypted)
            };
        };
        let file = self.context(algorithm)?;
        let key = keys.get(footer.decode()?.footer_signing_key_metadata, None)?;
        verify_signature(&footer, &file.footer_cipher(&key))?;
        let (footer, decryptor) = open_columns(&footer, &file, &key, &mut keys)?;
        Ok((footer, Some(decryptor)))
    }

    fn context(&self, algorithm: EncryptionAlgorithm<'_>) -> Result<FileContext, Error> {
        let (algorithm, stated) = match algorithm {
            EncryptionAlgorithm::AesGcmV1(stated) => (Algorithm::Gcm, stated),
            EncryptionAlgorithm::AesGcmCtrV1(stated) => (Algorithm::GcmCtr, stated),
            _ => return Err(Error::UnknownAlgorithm),
        };
        let prefix = match (stated.aad_prefix, self.aad_prefix.as_deref()) {
            (Some(stored), Some(given)) if stored != given => return Err(Error::OtherAadPrefix),
            (None, None) if stated.supply_aad_prefix == Some(true) => {
                return Err(Error::NoAadPrefix);
            }
            (stored, given) => given.or(stored),
        };
        let aad = [prefix, stated.aad_file_unique].map(Option::unwrap_or_default).concat();
        Ok(FileContext { algorithm, aad: aad.into() })
    }
}

impl fmt::Debug for Decryption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decryption").finish_non_exhaustive()
    }
}

fn verify_signature(footer: &Footer, cipher: &ChunkCipher) -> Result<(), Error> {
    let stored = footer.signature();
    let signed = &footer.bytes()[..footer.bytes().len() - stored.len()];
    let expected = cipher.signature(*stored.first_chunk().ok_or(Error::Signature)?, signed)?;
    verify_slices_are_equal(stored, &expected).map_err(|_| Error::Signature)
}

/// The keys of one file, each asked for once.
struct FileKeys<'a> {
    source: &'a KeySource,
    /// Gives the key material that the writer kept in a separate file.
    external: &'a dyn Fn() -> Result<&'a HashMap<String, String>, Error>,
    /// The answer for each key's metadata and column.
    known: HashMap<(Vec<u8>, Option<String>), Result<Key, Error>>,
}

impl FileKeys<'_> {
    fn get(&mut self, metadata: Option<&[u8]>, column: Option<String>) -> Result<Key, Error> {
        let metadata = metadata.unwrap_or_default();
        let part = if column.is_some() { "column" } else { "footer" };
        let failed = |error: KeyError| Error::KeySource(error.into());
        let known =
            self.known.entry((metadata.into(), column)).or_insert_with_key(|(_, column)| {
                let metadata = &*key_material::resolve(metadata, self.external)?;
                let key = (self.source)(&KeyRequest { metadata, column: column.as_deref() });
                key.map_err(failed)?
                    .ok_or_else(|| Error::NoKey { part, name: key_material::name(metadata) })
            });
        known.clone()
    }
}

/// The ciphers of an open file's column chunks.
#[derive(Debug)]
pub struct FileDecryptor {
    row_groups: Vec<Vec<Result<Option<ChunkCipher>, Error>>>,
}

impl FileDecryptor {
    /// `None` for a chunk that is not encrypted, and an error if its key is missing or wrong.
    pub fn chunk(&self, row_group: usize, column: usize) -> Result<Option<&ChunkCipher>, Error> {
        match self.row_groups.get(row_group).and_then(|chunks| chunks.get(column)) {
            Some(Ok(cipher)) => Ok(cipher.as_ref()),
            Some(Err(error)) => Err(error.clone()),
            None => Ok(None),
        }
    }
}

/// Writes the footer anew with its column metadata in the clear, so that nothing else that reads
/// a footer needs to know of keys.
fn open_columns(
    footer: &Footer,
    file: &FileContext,
    footer_key: &Key,
    keys: &mut FileKeys<'_>,
) -> Result<(Footer, FileDecryptor), Error> {
    let mut row_groups = Vec::new();
    let mut opened = Vec::new();
    let mut metadata = footer.decode()?;
    for (number, group) in metadata.row_groups.iter().enumerate() {
        let ordinal = group.ordinal.and_then(|it| it.try_into().ok()).unwrap_or(number);
        let ciphers = group.columns.iter().enumerate().map(|(column, chunk)| {
            let key = match &chunk.crypto_metadata {
                None => return Ok(None),
                Some(ColumnCryptoMetaData::FooterKey) => footer_key.clone(),
                Some(ColumnCryptoMetaData::ColumnKey(own)) => {
                    keys.get(own.key_metadata, Some(own.path_in_schema.join(".")))?
                }
                Some(_) => return Err(Error::UnknownAlgorithm),
            };
            let cipher = file.cipher(&key, ordinal, column);
            if let Some(sealed) = chunk.encrypted_column_metadata {
                opened.push((number, column, cipher.open(Module::ColumnMetaData, sealed)?));
            }
            Ok(Some(cipher))
        });
        row_groups.push(ciphers.collect());
    }
    for (row_group, column, plain) in &opened {
        let plain: ColumnMetaData = Reader::new(plain).read()?;
        metadata.row_groups[*row_group].columns[*column].meta_data = Some(plain);
    }
    // An encrypted footer does not say this of itself, but its readers must know.
    metadata.encryption_algorithm.get_or_insert(file.algorithm.stating(Default::default()));
    Ok((Footer::parse(metadata.to_bytes().into())?, FileDecryptor { row_groups }))
}

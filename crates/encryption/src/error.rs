use std::sync::Arc;

use crate::Module;

/// Why a callback could not give a key.
pub type KeyError = Box<dyn std::error::Error + Send + Sync>;

/// Why a file could not be decrypted or encrypted. None of these holds a key.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("a key has 16, 24 or 32 bytes, not {0}")]
    KeyLength(usize),
    #[error("no key was given for the {part}{}", which_key(.name))]
    NoKey { part: &'static str, name: Option<String> },
    #[error("could not get a key: {0}")]
    KeySource(Arc<dyn std::error::Error + Send + Sync>),
    #[error("the {0} does not decrypt: the key or AAD prefix is wrong, or the file was changed")]
    Refused(Module),
    #[error(
        "the footer's signature is wrong: so is the key or AAD prefix, or the file was changed"
    )]
    Signature,
    #[error("the encrypted {0} has an impossible length: the file was changed")]
    Length(Module),
    #[error("the file was encrypted with an AAD prefix that it does not hold, and none was given")]
    NoAadPrefix,
    #[error("the file's AAD prefix is not the one given, so it is not the file expected")]
    OtherAadPrefix,
    #[error("keys were given, but the file is not encrypted; allow_plaintext accepts such files")]
    NotEncrypted,
    #[error("the file is encrypted in a way that the specification does not have")]
    UnknownAlgorithm,
    #[error("the file's key material is {0}")]
    KeyMaterial(&'static str),
    #[error(
        "the master key {0:?} does not unwrap the file's key: it is wrong, or the file was changed"
    )]
    Unwrap(String),
    #[error("invalid key file: {0}")]
    KeyFile(String),
    #[error("the encryption settings name the column {0:?}, which the schema does not have")]
    NoSuchColumn(String),
    #[error("an encrypted file cannot have more than 32,768 {0}")]
    TooMany(&'static str),
    #[error("an encrypted {0} cannot reach 2 GiB")]
    TooLarge(Module),
    #[error("a key must not encrypt more than 2^32 modules")]
    KeyWornOut,
    #[error("the cipher library failed")]
    Cipher(#[from] aws_lc_rs::error::Unspecified),
    #[error(transparent)]
    Footer(#[from] lamella_file_metadata::Error),
}

fn which_key(name: &Option<String>) -> String {
    name.as_ref().map(|name| format!(", which needs the key {name:?}")).unwrap_or_default()
}

impl From<lamella_thrift_compact::Error> for Error {
    fn from(error: lamella_thrift_compact::Error) -> Self {
        Self::Footer(error.into())
    }
}

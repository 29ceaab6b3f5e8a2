//! The keys of encrypted files, as `lamella.encryption` hands them over.

use arrow_schema::Schema;
use lamella::encryption::key_material::{KeyMaterial, Wrapping};
use lamella::encryption::{self as crypto, Algorithm, Key, KeyError, KeyFile, KeyRequest};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use crate::error::{Error, Result, argument};

/// How a key management service wraps new keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct WrappingChoices {
    key_bytes: usize,
    is_double: bool,
    kms_instance_id: String,
    kms_instance_url: String,
}

/// How to encrypt files.
#[pyclass(frozen, name = "FileEncryptionProperties", module = "lamella.encryption")]
pub struct Encryption {
    settings: crypto::Encryption,
    /// If there are any, the other columns are not encrypted.
    column_keys: Vec<(String, Key)>,
}

impl Encryption {
    fn new(settings: crypto::Encryption) -> Self {
        Self { settings, column_keys: Vec::new() }
    }

    pub fn for_schema(&self, schema: &Schema) -> crypto::Encryption {
        let mut settings = self.settings.clone();
        if self.column_keys.is_empty() {
            return settings;
        }
        for field in schema.fields() {
            if !self.column_keys.iter().any(|(path, _)| path == field.name()) {
                settings = settings.plaintext_column(field.name());
            }
        }
        for (path, key) in &self.column_keys {
            settings = settings.column(path, key.clone());
        }
        settings
    }
}

#[pymethods]
impl Encryption {
    #[staticmethod]
    fn with_key(key: &[u8], aad_prefix: Option<&[u8]>, store_aad_prefix: bool) -> Result<Self> {
        let settings = crypto::Encryption::new(Key::new(key)?);
        Ok(Self::new(match aad_prefix {
            Some(prefix) => settings.aad_prefix(prefix, store_aad_prefix),
            None => settings,
        }))
    }

    /// Random keys, which `wrap(key, master_key)` wraps. `columns` pairs paths with master keys.
    #[staticmethod]
    fn with_master_keys(
        footer: &str,
        columns: Vec<(String, String)>,
        choices: WrappingChoices,
        wrap: &Bound<'_, PyAny>,
    ) -> Result<Self> {
        let mut wrapping = Wrapping::default();
        wrapping.key_bytes = choices.key_bytes;
        wrapping.is_double = choices.is_double;
        wrapping.kms_instance_id = choices.kms_instance_id;
        wrapping.kms_instance_url = choices.kms_instance_url;
        let generate = |master_key: &str, is_footer_key| {
            wrapping.generate::<Error>(master_key, is_footer_key, |key| {
                Ok(wrap.call1((PyBytes::new(wrap.py(), key), master_key))?.extract()?)
            })
        };
        let mut encryption = Self::new(crypto::Encryption::new(generate(footer, true)?));
        for (path, master_key) in columns {
            encryption.column_keys.push((path, generate(&master_key, false)?));
        }
        Ok(encryption)
    }

    #[staticmethod]
    fn from_key_file(json: &[u8]) -> Result<Self> {
        Ok(Self::new(KeyFile::parse(json)?.encryption()?))
    }

    fn with_format(&self, algorithm: &str, plaintext_footer: bool) -> Result<Self> {
        let algorithm = match algorithm {
            "AES_GCM_V1" => Algorithm::Gcm,
            "AES_GCM_CTR_V1" => Algorithm::GcmCtr,
            other => {
                let known = "AES_GCM_V1 or AES_GCM_CTR_V1";
                return Err(argument(format!("the algorithm is {known}, not {other:?}")));
            }
        };
        let settings =
            self.settings.clone().algorithm(algorithm).plaintext_footer(plaintext_footer);
        Ok(Self { settings, column_keys: self.column_keys.clone() })
    }
}

/// How to read encrypted files.
#[pyclass(frozen, name = "FileDecryptionProperties", module = "lamella.encryption")]
pub struct Decryption {
    pub settings: crypto::Decryption,
    /// Whether opening a file takes the GIL.
    pub calls_python: bool,
}

#[pymethods]
impl Decryption {
    #[staticmethod]
    fn with_key(key: &[u8], aad_prefix: Option<&[u8]>, allow_plaintext: bool) -> Result<Self> {
        let mut settings =
            crypto::Decryption::with_key(Key::new(key)?).allow_plaintext(allow_plaintext);
        if let Some(prefix) = aad_prefix {
            settings = settings.aad_prefix(prefix);
        }
        Ok(Self { settings, calls_python: false })
    }

    /// For files whose keys `unwrap(wrapped, master_key)` gives.
    #[staticmethod]
    fn with_master_keys(unwrap: Py<PyAny>) -> Self {
        let settings = crypto::Decryption::new(move |request| unwrapped_key(request, &unwrap));
        Self { settings, calls_python: true }
    }

    #[staticmethod]
    fn from_key_file(json: &[u8]) -> Result<Self> {
        Ok(Self { settings: KeyFile::parse(json)?.decryption(), calls_python: false })
    }
}

fn unwrapped_key(
    request: &KeyRequest<'_>,
    unwrap: &Py<PyAny>,
) -> std::result::Result<Option<Key>, KeyError> {
    let Some(material) = KeyMaterial::parse(request.metadata) else { return Ok(None) };
    let ask_service = |wrapped: &str| {
        let key: PyBackedBytes = Python::attach(|py| -> PyResult<_> {
            Ok(unwrap.call1(py, (wrapped, &material.master_key))?.extract(py)?)
        })?;
        Ok(Key::new(&key)?)
    };
    material.unwrap(ask_service).map(Some)
}

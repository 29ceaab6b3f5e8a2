//! Named keys and what to do with them, as JSON.

use std::collections::BTreeMap;

use serde::Deserialize;
use zeroize::Zeroizing;

use crate::key_material::{self, KeyMaterial};
use crate::{Algorithm, Decryption, Encryption, Error, Key, KeyError, KeyRequest};

/// The keys for reading files, and the settings for writing them.
///
/// ```json
/// { "keys": { "all": "<32, 48 or 64 hexadecimal digits>", "pay": "..." },
///   "footer": "all", "columns": { "salary": "pay", "id": null } }
/// ```
#[derive(Clone, Debug)]
pub struct KeyFile {
    keys: BTreeMap<String, Key>,
    settings: Settings,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// Emptied once the keys are made.
    keys: BTreeMap<String, Zeroizing<String>>,
    footer: Option<String>,
    columns: BTreeMap<String, Option<String>>,
    algorithm: Algorithm,
    aad_prefix: Option<String>,
    store_aad_prefix: Option<bool>,
    plaintext_footer: bool,
    wrap_keys: bool,
    allow_plaintext: bool,
}

const FIELDS: &str = "keys (an object of names and hexadecimal strings), footer, columns, algorithm \
    (AES_GCM_V1 or AES_GCM_CTR_V1), aad_prefix, store_aad_prefix, plaintext_footer, wrap_keys and \
    allow_plaintext";

impl KeyFile {
    /// Reads the JSON. An error quotes none of it, since a key may be in the wrong place.
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let mut settings: Settings = serde_json::from_slice(json).map_err(|error| {
            let place = format!("line {}, column {}", error.line(), error.column());
            Error::KeyFile(if error.is_data() {
                format!("{place}: its fields are {FIELDS}")
            } else {
                format!("{place}: it is not JSON in UTF-8")
            })
        })?;
        let mut keys = BTreeMap::new();
        for (name, digits) in std::mem::take(&mut settings.keys) {
            let bytes = hex::decode(digits.trim()).map(Zeroizing::new);
            let key = bytes.ok().and_then(|bytes| Key::new(&bytes).ok());
            let wrong = || Error::KeyFile("a key is not 32, 48 or 64 hexadecimal digits".into());
            keys.insert(name, key.ok_or_else(wrong)?);
        }
        let mut names_in_use = settings.columns.values().flatten().chain(&settings.footer);
        if keys.is_empty() || !names_in_use.all(|name| keys.contains_key(name)) {
            let cause = "keys must have a key, and every name that footer and columns use";
            return Err(Error::KeyFile(cause.into()));
        }
        Ok(Self { keys, settings })
    }

    /// Reads files that name these keys, or whose keys these wrap. Where a file names no key,
    /// `footer` and `columns` say which it is.
    pub fn decryption(&self) -> Decryption {
        let file = self.clone();
        let mut decryption = Decryption::new(move |request| file.find(request));
        if let Some(prefix) = &self.settings.aad_prefix {
            decryption = decryption.aad_prefix(prefix.clone());
        }
        decryption.allow_plaintext(self.settings.allow_plaintext)
    }

    fn find(&self, request: &KeyRequest<'_>) -> Result<Option<Key>, KeyError> {
        if let Some(material) = KeyMaterial::parse(request.metadata) {
            let name = &material.master_key;
            let unwrap = |master| {
                material.unwrap(|wrapped| Ok(key_material::unwrap_locally(master, name, wrapped)?))
            };
            return self.keys.get(name).map(unwrap).transpose();
        }
        let named = str::from_utf8(request.metadata).ok().and_then(|name| self.keys.get(name));
        Ok(named.or_else(|| self.keys.get(self.assigned_to(request.column)?)).cloned())
    }

    /// The name of the key that the settings give to the column at a dotted path, or to the footer.
    fn assigned_to(&self, column: Option<&str>) -> Option<&String> {
        let Some(path) = column else { return self.footer() };
        let parents = path.rmatch_indices('.').map(|(dot, _)| &path[..dot]);
        let mut innermost_first = [path].into_iter().chain(parents);
        innermost_first.find_map(|path| self.settings.columns.get(path))?.as_ref()
    }

    /// The name of the footer's key, which a file of one key need not state.
    fn footer(&self) -> Option<&String> {
        self.settings.footer.as_ref().or(self.keys.keys().next().filter(|_| self.keys.len() == 1))
    }

    /// Writes files as the settings say.
    pub fn encryption(&self) -> Result<Encryption, Error> {
        let Settings { columns, aad_prefix, store_aad_prefix, .. } = &self.settings;
        let key = |name: &str, is_footer_key| {
            let key = &self.keys[name];
            if !self.settings.wrap_keys {
                return Ok(key.clone().with_metadata(name));
            }
            key_material::generate(name, is_footer_key, |it| {
                key_material::wrap_locally(key, name, it)
            })
        };
        let unnamed = || Error::KeyFile("to write, footer must name one of the keys".into());
        let mut encryption = Encryption::new(key(self.footer().ok_or_else(unnamed)?, true)?)
            .algorithm(self.settings.algorithm)
            .plaintext_footer(self.settings.plaintext_footer);
        if let Some(prefix) = aad_prefix {
            encryption = encryption.aad_prefix(prefix.clone(), store_aad_prefix.unwrap_or(true));
        }
        for (path, name) in columns {
            encryption = match name {
                Some(name) => encryption.column(path, key(name, false)?),
                None => encryption.plaintext_column(path),
            };
        }
        Ok(encryption)
    }
}

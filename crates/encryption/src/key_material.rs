//! The key material of parquet-java's key tools, which Spark and pyarrow use: each file has random
//! keys, and stores them wrapped by master keys that a key management service (KMS) keeps.
//!
//! The functions here take the two calls to such a service as closures. [`wrap_locally`] and
//! [`unwrap_locally`] are those calls for a master key at hand.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde::Deserialize;
use serde_json::json;
use zeroize::Zeroizing;

use crate::key::{NONCE, TAG, random};
use crate::{Error, Key, KeyError};

/// The name of the file that holds the key material of the file `name`, in the same folder.
pub fn file_name(name: &str) -> String {
    format!("_KEY_MATERIAL_FOR_{name}.json")
}

/// A wrapped key.
#[derive(Debug, Deserialize)]
pub struct KeyMaterial {
    /// Names the master key.
    #[serde(rename = "masterKeyID")]
    pub master_key: String,
    #[serde(rename = "wrappedDEK")]
    wrapped: String,
    /// With double wrapping, the master key wraps this key, which wraps the file's.
    #[serde(rename = "wrappedKEK")]
    wrapped_middle: Option<String>,
    #[serde(rename = "keyEncryptionKeyID", default)]
    middle_id: String,
}

impl KeyMaterial {
    /// The material in a [request](crate::KeyRequest::metadata), if that is what it holds.
    pub fn parse(metadata: &[u8]) -> Option<Self> {
        serde_json::from_slice(metadata).ok()
    }

    /// The file's key. `kms` is given the text that the master key wrapped, and returns that key.
    pub fn unwrap(&self, kms: impl FnOnce(&str) -> Result<Key, KeyError>) -> Result<Key, KeyError> {
        let Some(middle) = &self.wrapped_middle else { return kms(&self.wrapped) };
        let key = open(&kms(middle)?, &BASE64.decode(&self.middle_id)?, &self.wrapped);
        Ok(key.ok_or_else(|| Error::Unwrap(self.master_key.clone()))?)
    }
}

/// How the keys of a file are made and wrapped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Wrapping {
    /// The length of each key: 16, 24 or 32 bytes. The default is 16.
    pub key_bytes: usize,
    /// Whether the master key wraps a key encryption key, which in turn wraps the file's.
    pub is_double: bool,
    /// Which service holds the master keys. The file only passes this on to its readers.
    pub kms_instance_id: String,
    /// Where that service is. The file only passes this on to its readers.
    pub kms_instance_url: String,
}

impl Default for Wrapping {
    fn default() -> Self {
        Self {
            key_bytes: 16,
            is_double: false,
            kms_instance_id: "DEFAULT".into(),
            kms_instance_url: "DEFAULT".into(),
        }
    }
}

impl Wrapping {
    /// A random key whose metadata is its own material. `kms` wraps bytes with `master_key`.
    pub fn generate<E: From<Error>>(
        &self,
        master_key: &str,
        is_footer_key: bool,
        kms: impl FnOnce(&[u8]) -> Result<String, E>,
    ) -> Result<Key, E> {
        let key = Key::generate_of(self.key_bytes)?;
        let mut material = json!({
            "keyMaterialType": "PKMT1",
            "internalStorage": true,
            "isFooterKey": is_footer_key,
            "kmsInstanceID": self.kms_instance_id,
            "kmsInstanceURL": self.kms_instance_url,
            "masterKeyID": master_key,
            "doubleWrapping": self.is_double,
        });
        if self.is_double {
            let middle = Key::generate()?;
            let middle_id = random::<16>()?;
            material["keyEncryptionKeyID"] = BASE64.encode(middle_id).into();
            material["wrappedKEK"] = kms(middle.bytes())?.into();
            material["wrappedDEK"] = seal(&middle, &middle_id, key.bytes())?.into();
        } else {
            material["wrappedDEK"] = kms(key.bytes())?.into();
        }
        Ok(key.with_metadata(material.to_string()))
    }
}

/// [`Wrapping::generate`] with the defaults: a key of 128 bits, wrapped once.
pub fn generate<E: From<Error>>(
    master_key: &str,
    is_footer_key: bool,
    kms: impl FnOnce(&[u8]) -> Result<String, E>,
) -> Result<Key, E> {
    Wrapping::default().generate(master_key, is_footer_key, kms)
}

/// Base64 of the nonce, ciphertext and tag of `key`, with the master key's name as the AAD.
pub fn wrap_locally(master: &Key, name: &str, key: &[u8]) -> Result<String, Error> {
    seal(master, name.as_bytes(), key)
}

/// Undoes [`wrap_locally`].
pub fn unwrap_locally(master: &Key, name: &str, wrapped: &str) -> Result<Key, Error> {
    open(master, name.as_bytes(), wrapped).ok_or_else(|| Error::Unwrap(name.to_owned()))
}

fn seal(wrapper: &Key, aad: &[u8], key: &[u8]) -> Result<String, Error> {
    let mut sealed = Vec::new();
    wrapper.seal(wrapper.nonce()?, aad, key, &mut sealed)?;
    Ok(BASE64.encode(sealed))
}

fn open(wrapper: &Key, aad: &[u8], wrapped: &str) -> Option<Key> {
    let sealed = BASE64.decode(wrapped).ok()?;
    let mut bytes = Zeroizing::new(vec![0; sealed.len().checked_sub(NONCE + TAG)?]);
    wrapper.open(aad, &sealed, &mut bytes)?;
    Key::new(&bytes).ok()
}

/// The material that `metadata` refers to in the `external` file, or else `metadata` itself.
pub(crate) fn resolve<'a>(
    metadata: &[u8],
    external: impl FnOnce() -> Result<&'a HashMap<String, String>, Error>,
) -> Result<Cow<'_, [u8]>, Error> {
    #[derive(Deserialize)]
    struct Reference {
        #[serde(rename = "keyReference")]
        name: String,
    }
    let Ok(Reference { name }) = serde_json::from_slice(metadata) else {
        return Ok(metadata.into());
    };
    let material = external()?.get(&name).ok_or(Error::KeyMaterial("missing a key"))?;
    Ok(material.clone().into_bytes().into())
}

/// What a person would call the key that `metadata` identifies.
pub(crate) fn name(metadata: &[u8]) -> Option<String> {
    let own = || String::from_utf8(metadata.into()).ok();
    let name = KeyMaterial::parse(metadata).map(|material| material.master_key).or_else(own);
    name.filter(|name| (1..200).contains(&name.len()))
}

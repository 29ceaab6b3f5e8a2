#![doc = include_str!("../README.md")]

mod cipher;
mod decrypt;
mod encrypt;
mod error;
mod key;
mod key_file;
pub mod key_material;
mod module;

pub use cipher::ChunkCipher;
pub use decrypt::{Decryption, FileDecryptor, KeyRequest};
pub use encrypt::{Encryption, FileEncryptor};
pub use error::{Error, KeyError};
pub use key::Key;
pub use key_file::KeyFile;
pub use module::{Algorithm, Module, sealed_len};

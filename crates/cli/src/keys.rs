//! Key files. A key is never an argument, where other users and the shell's history would see it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use lamella::OpenOptions;
use lamella::encryption::KeyFile;

#[derive(Clone, clap::Args)]
pub struct Keys {
    /// Decrypt with the keys in this JSON file: {"keys": {"NAME": "HEX", ...}}
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    key_file: Option<PathBuf>,
}

impl Keys {
    pub fn are_given(&self) -> bool {
        self.key_file.is_some()
    }

    pub fn options(&self) -> Result<OpenOptions> {
        let options = OpenOptions::default();
        Ok(match &self.key_file {
            Some(path) => options.decryption(read(path)?.decryption()),
            None => options,
        })
    }
}

/// The path is not quoted, in case it is a key typed in its place.
pub fn read(path: &Path) -> Result<KeyFile> {
    let json = fs::read(path).map_err(|error| anyhow!("cannot read the key file: {error}"))?;
    Ok(KeyFile::parse(&json)?)
}

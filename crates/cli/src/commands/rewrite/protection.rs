//! Whether the output is encrypted.

use std::path::PathBuf;

use anyhow::{Result, bail};
use lamella_dataset_writer::Original;
use lamella_writer::Options;

use crate::keys;

#[derive(clap::Args)]
pub struct Protection {
    /// Encrypt OUT as this key file says
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    encrypt: Option<PathBuf>,
    /// Write the rows of an encrypted input unencrypted
    #[arg(long, conflicts_with = "encrypt")]
    plaintext: bool,
}

impl Protection {
    pub fn encrypts(&self) -> bool {
        self.encrypt.is_some()
    }

    /// Fails if rows that are encrypted in `original` would be exposed unasked.
    pub fn check(&self, original: &Original) -> Result<()> {
        if let Some(name) = &original.encrypted_file
            && !self.encrypts()
            && !self.plaintext
        {
            bail!(
                "{name} is encrypted; add --encrypt KEY_FILE, or --plaintext to write it unencrypted"
            );
        }
        Ok(())
    }

    pub fn apply(&self, options: Options) -> Result<Options> {
        Ok(match &self.encrypt {
            Some(path) => options.encryption(keys::read(path)?.encryption()?),
            None => options,
        })
    }
}

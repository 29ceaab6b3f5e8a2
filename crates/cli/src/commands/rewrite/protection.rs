//! Whether the output is encrypted.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lamella::Dataset;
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
    /// Fails if rows that are encrypted in `inputs` would be exposed unasked.
    pub fn check(&self, inputs: &Dataset) -> Result<()> {
        if self.encrypt.is_none() && !self.plaintext {
            for (name, file) in inputs.names().zip(inputs.files()) {
                ensure!(
                    !file?.is_encrypted(),
                    "{name} is encrypted; add --encrypt KEY_FILE, or --plaintext to write it unencrypted"
                );
            }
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

//! The Python that holds the peers.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::shell::{root, run, target};

#[derive(clap::Args)]
pub struct Python {
    /// A Python that has xtask/python/requirements.txt [default: one set up in target/venv]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
}

impl Python {
    /// The interpreter, with its packages installed.
    pub fn interpreter(&self) -> Result<PathBuf> {
        if let Some(python) = &self.python {
            return Ok(python.clone());
        }
        let venv = target().join("venv");
        let python = venv.join("bin/python");
        let installed = venv.join("requirements.txt");
        let wanted = root().join("xtask/python/requirements.txt");
        if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
            run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
            run(Command::new(&python).args(["-m", "pip", "install", "-qr"]).arg(&wanted))?;
            fs::copy(wanted, installed)?;
        }
        Ok(python)
    }

    /// A command that runs one of the repository's scripts.
    pub fn script(&self, path: &str) -> Result<Command> {
        let mut command = Command::new(self.interpreter()?);
        command.arg(root().join(path));
        Ok(command)
    }
}

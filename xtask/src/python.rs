//! The Python that holds the peers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::shell;

/// A list of packages in `xtask/python`.
#[derive(Clone, Copy)]
pub enum Requirements {
    /// What the tests and the interoperability checks need.
    Checks,
    /// Those, with ClickHouse and the sources of the real tables.
    Benchmarks,
}

impl Requirements {
    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Checks => &["requirements.txt"],
            Self::Benchmarks => &["requirements.txt", "requirements-bench.txt"],
        }
    }
}

#[derive(clap::Args)]
pub struct Python {
    /// A Python that has the packages in xtask/python/requirements*.txt [default: one set up in target/venv]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
}

impl Python {
    /// The interpreter, with its packages installed.
    pub fn interpreter(&self, requirements: Requirements) -> Result<PathBuf> {
        if let Some(python) = &self.python {
            return Ok(python.clone());
        }
        let venv = shell::target().join("venv");
        let python = venv.join("bin/python");
        if !python.exists() {
            shell::run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
        }
        for file in requirements.files() {
            install_once(&mut pip_install(&python), file, &venv)?;
        }
        Ok(python)
    }

    /// A command that runs one of the repository's scripts.
    pub fn script(&self, path: &str, requirements: Requirements) -> Result<Command> {
        let mut command = Command::new(self.interpreter(requirements)?);
        command.arg(shell::root().join(path));
        Ok(command)
    }

    /// A folder for `PYTHONPATH` that holds Spark 3.5, which cannot be installed beside Spark 4.
    pub fn spark_3_5(&self) -> Result<PathBuf> {
        let folder = shell::target().join("spark-3.5");
        let mut pip = pip_install(&self.interpreter(Requirements::Checks)?);
        pip.args(["--upgrade", "--target"]).arg(&folder);
        install_once(&mut pip, "requirements-spark-3.5.txt", &folder)?;
        Ok(folder)
    }
}

pub fn pip_install(python: &Path) -> Command {
    let mut command = Command::new(python);
    command.args(["-m", "pip", "install", "--quiet"]);
    command
}

/// Installs the packages that `file` lists, unless a copy of it in `folder` shows that they are there.
fn install_once(pip: &mut Command, file: &str, folder: &Path) -> Result<()> {
    let wanted = shell::root().join("xtask/python").join(file);
    let installed = folder.join(file);
    if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
        shell::run(pip.arg("--requirement").arg(&wanted))?;
        fs::copy(wanted, installed)?;
    }
    Ok(())
}

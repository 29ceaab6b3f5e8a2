//! Building and finding the programs that are timed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::options::Options;
use crate::{python, shell};

/// Something that answers jobs. Those in Python name a function of the job's module in `xtask/python/jobs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// A binary of a workspace package, in a default release build.
    Rust { package: &'static str, bin: &'static str },
    /// A package's one binary, built with `target-cpu=native`.
    Native(&'static str),
    /// Lamella's worker with its kernels held to AVX2.
    LamellaAvx2,
    /// A function that uses only peers.
    Python(&'static str),
    /// A function that imports Lamella's Python package.
    Package(&'static str),
    /// A function that starts the `lamella` command, whose path is in `LAMELLA_COMMAND`.
    Command(&'static str),
}

impl Program {
    pub const LAMELLA: Self = Self::Rust { package: "bench-lamella", bin: "bench-lamella" };
    pub const ARROW_RS: Self = Self::Rust { package: "bench-arrow-rs", bin: "bench-arrow-rs" };
}

/// Which build of Lamella a program comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Version {
    Present,
    /// The one that `--older` names.
    Older,
}

/// Builds each program at most once.
pub struct Builder<'a> {
    options: &'a Options,
    built: HashSet<PathBuf>,
}

impl<'a> Builder<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, built: HashSet::new() }
    }

    /// The command that starts `program`, which is built first if need be.
    pub fn command(&mut self, program: Program, version: Version) -> Result<Command> {
        let options = self.options;
        let python_worker = |function| -> Result<Command> {
            let mut command = options.script("worker.py")?;
            command.arg(function);
            Ok(command)
        };
        let mut command;
        match program {
            Program::Rust { package, bin } => {
                command = Command::new(self.executable(package, bin, version)?);
            }
            Program::Native(package) => command = Command::new(self.native_executable(package)?),
            Program::LamellaAvx2 => {
                command = self.command(Program::LAMELLA, version)?;
                command.env("LAMELLA_SIMD", "avx2");
            }
            Program::Python(function) => command = python_worker(function)?,
            Program::Package(function) => {
                command = python_worker(function)?;
                command.env("PYTHONPATH", self.python_package(version)?);
            }
            Program::Command(function) => {
                command = python_worker(function)?;
                command.env("LAMELLA_COMMAND", self.executable("lamella-cli", "lamella", version)?);
            }
        }
        Ok(command)
    }

    /// A folder with a release build of the Python package installed in it.
    pub fn python_package(&mut self, version: Version) -> Result<PathBuf> {
        if let Some(folder) = self.prebuilt(version) {
            return existing(&folder.join("python"));
        }
        let site = shell::target().join("python");
        if self.should_build(&site) {
            let python = self.options.interpreter()?;
            let wheels = shell::target().join("wheels");

            let mut maturin = Command::new(&python);
            maturin.args(["-m", "maturin", "build", "--quiet", "--release", "--out"]).arg(&wheels);
            maturin.current_dir(shell::root().join("crates/python"));
            shell::run(maturin.env_remove("RUSTFLAGS"))?;

            let mut pip = python::pip_install(&python);
            pip.args(["--upgrade", "--no-index", "lamella"]);
            shell::run(pip.arg("--find-links").arg(wheels).arg("--target").arg(&site))?;
        }
        existing(&site)
    }

    fn executable(&mut self, package: &str, bin: &str, version: Version) -> Result<PathBuf> {
        if let Some(folder) = self.prebuilt(version) {
            return existing(&folder.join("bin").join(bin));
        }
        let path = shell::target().join("release").join(bin);
        if self.should_build(&path) {
            shell::run(release_build(package, bin, &shell::target()).env_remove("RUSTFLAGS"))?;
        }
        existing(&path)
    }

    fn native_executable(&mut self, package: &str) -> Result<PathBuf> {
        let target = shell::target().join("native");
        let path = target.join("release").join(package);
        if self.should_build(&path) {
            let mut cargo = release_build(package, package, &target);
            shell::run(cargo.env("RUSTFLAGS", "-Ctarget-cpu=native"))?;
        }
        existing(&path)
    }

    fn prebuilt(&self, version: Version) -> Option<&'a Path> {
        match version {
            Version::Present => self.options.prebuilt.as_deref(),
            Version::Older => self.options.older.as_deref(),
        }
    }

    /// True the first time that `output` is wanted, unless `--no-build` is given.
    fn should_build(&mut self, output: &Path) -> bool {
        !self.options.no_build && self.built.insert(output.to_owned())
    }
}

fn release_build(package: &str, bin: &str, target: &Path) -> Command {
    let mut cargo = shell::cargo();
    cargo.args(["build", "--release", "--package", package, "--bin", bin]);
    cargo.arg("--target-dir").arg(target);
    cargo
}

fn existing(path: &Path) -> Result<PathBuf> {
    ensure!(path.exists(), "{} has not been built", path.display());
    Ok(std::path::absolute(path)?)
}

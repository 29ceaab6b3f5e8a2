//! The benchmark files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::options::Options;
use crate::shell;

/// The start of the name of each real table that no code is tuned on.
pub const HELD_OUT: &str = "held-out/";

/// A set of files that one program writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Corpus {
    /// Tables that people collected, from three writers.
    Real,
    /// The tables of TPC-H at scale 1.
    Tpch,
    /// Common kinds of table, from four writers.
    Generated,
    /// The shapes of data that the generated set leaves out.
    Wide,
    /// Ten times the rows, and single huge row groups.
    Large,
}

/// A file, or a folder of files that are read together.
pub struct Input {
    /// The path within its corpus, without `.parquet`.
    pub name: String,
    pub files: Vec<PathBuf>,
}

impl Input {
    /// The name without its folder, writer and codec.
    pub fn table(&self) -> &str {
        let name = self.name.trim_start_matches(HELD_OUT);
        name.split_once('.').map_or(name, |(table, _)| table)
    }
}

impl Corpus {
    /// Where the files are, written first if need be.
    pub fn folder(self, options: &Options) -> Result<PathBuf> {
        let folder = self.location(options)?;
        if !folder.exists() {
            eprintln!("Writing {}", folder.display());
            // An interrupted script must not leave what looks like a whole corpus.
            let partial = folder.with_added_extension("partial");
            shell::run(self.writer(options)?.arg(&partial))?;
            fs::rename(partial, &folder)?;
        }
        Ok(folder)
    }

    pub fn inputs(self, options: &Options) -> Result<Vec<Input>> {
        let folder = self.folder(options)?;
        let mut inputs = inputs_in(&folder, "")?;
        if self == Self::Real {
            inputs.retain(|input| !HELD_OUT.starts_with(&input.name));
            inputs.extend(inputs_in(&folder.join(HELD_OUT), HELD_OUT)?);
        }
        Ok(inputs)
    }

    /// The inputs whose name starts with one of `names`.
    pub fn inputs_named(self, options: &Options, names: &[&str]) -> Result<Vec<Input>> {
        let mut inputs = self.inputs(options)?;
        inputs.retain(|input| names.iter().any(|name| input.name.starts_with(name)));
        Ok(inputs)
    }

    fn location(self, options: &Options) -> Result<PathBuf> {
        let data = options.data.clone().unwrap_or(shell::target().join("data"));
        let generated = options.corpus.clone().unwrap_or(data.join("generated"));
        // Collecting the components drops a final slash.
        let generated: PathBuf = generated.components().collect();
        let folder = match self {
            Self::Real => data.join("real"),
            Self::Tpch => data.join("tpch"),
            Self::Generated => generated,
            Self::Wide => format!("{}-wide", generated.display()).into(),
            Self::Large => format!("{}-large", generated.display()).into(),
        };
        Ok(std::path::absolute(folder)?)
    }

    /// A command that writes the files into the folder that is added as its last argument.
    fn writer(self, options: &Options) -> Result<Command> {
        let generator = |script| -> Result<Command> {
            let mut command = options.script(script)?;
            command.arg(format!("--seed={}", options.seed));
            command.arg(format!("--scale={}", options.scale));
            Ok(command)
        };
        match self {
            Self::Real => {
                // Reading the workspace's metadata unpacks the sources that some tables are made of.
                let mut unpack = shell::cargo();
                unpack.args(["metadata", "--format-version=1"]);
                shell::run(unpack.stdout(std::process::Stdio::null()))?;
                options.script("make_real.py")
            }
            Self::Tpch => {
                let tpchgen = options.interpreter()?.with_file_name("tpchgen-cli");
                let mut command = Command::new(tpchgen);
                command.args(["parquet", "--scale-factor=1", "--output-dir"]);
                Ok(command)
            }
            Self::Generated => generator("make_corpus.py"),
            Self::Wide => generator("make_wide.py"),
            Self::Large => generator("make_large.py"),
        }
    }
}

fn inputs_in(folder: &Path, prefix: &str) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in sorted_entries(folder)? {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{prefix}{}", file_name.trim_end_matches(".parquet"));
        let files = if path.is_dir() { sorted_entries(&path)? } else { vec![path] };
        inputs.push(Input { name, files });
    }
    Ok(inputs)
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

//! The benchmark files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Bench;
use crate::shell;

/// A set of files that one script writes.
#[derive(Clone, Copy)]
pub enum Corpus {
    /// Common tables from four writers.
    Main,
    /// The shapes of data that the main set leaves out.
    Wide,
    /// Ten times the rows, and single huge row groups.
    Large,
}

/// A file, or a folder of files that are read together.
pub struct Input {
    pub name: String,
    pub files: Vec<PathBuf>,
}

impl Bench {
    /// Where the files of `corpus` are, written first if need be.
    pub(super) fn folder(&self, corpus: Corpus) -> Result<PathBuf> {
        let main = self.options.corpus.clone().unwrap_or(shell::target().join("corpus"));
        let main: PathBuf = std::path::absolute(main)?.components().collect();
        let (suffix, script) = match corpus {
            Corpus::Main => ("", "make_corpus"),
            Corpus::Wide => ("-wide", "make_wide"),
            Corpus::Large => ("-large", "make_large"),
        };
        let folder = PathBuf::from(format!("{}{suffix}", main.display()));
        if !folder.exists() {
            eprintln!("Writing {}", folder.display());
            // An interrupted script must not leave what looks like a whole corpus.
            let partial = folder.with_added_extension("partial");
            let mut script = self.options.python.script(&format!("xtask/python/{script}.py"))?;
            shell::run(script.arg(&partial).arg(format!("--seed={}", self.options.seed)))?;
            fs::rename(partial, &folder)?;
        }
        Ok(folder)
    }

    pub(super) fn inputs(&self, corpus: Corpus) -> Result<Vec<Input>> {
        let input = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let name = name.trim_end_matches(".parquet").to_owned();
            Ok(Input { name, files: if path.is_dir() { list(&path)? } else { vec![path] } })
        };
        list(&self.folder(corpus)?)?.into_iter().map(input).collect()
    }

    /// Those inputs of `corpus` whose name starts with one of `names`.
    pub(super) fn inputs_named(&self, corpus: Corpus, names: &[&str]) -> Result<Vec<Input>> {
        let mut inputs = self.inputs(corpus)?;
        inputs.retain(|input| names.iter().any(|name| input.name.starts_with(name)));
        Ok(inputs)
    }
}

fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

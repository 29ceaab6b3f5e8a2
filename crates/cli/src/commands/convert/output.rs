//! Where the converted file goes: a file, a device, an object store or standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lamella::remote::{Stores, Upload};
use lamella::{Location, StoreOptions};
use lamella_writer::{OutputFile, OutputOptions};

use crate::failure::usage;

pub struct Destination {
    /// Absent for standard output.
    location: Option<Location>,
    may_replace: bool,
}

impl Destination {
    pub fn new(path: &Path, may_replace: bool) -> Result<Self> {
        if path == "-" {
            if io::stdout().is_terminal() {
                return Err(usage(
                    "send the output to a file or a pipe, or look with `lamella cat`",
                ));
            }
            return Ok(Self { location: None, may_replace });
        }
        let location = Location::parse(path.as_os_str())?;
        let is_taken = match &location {
            _ if may_replace => false,
            Location::Path(path) => path.exists(),
            Location::Url(url) => {
                Stores::default().exists(url).with_context(|| location.to_string())?
            }
            _ => false,
        };
        ensure!(!is_taken, "{location} exists; add --force to replace it");
        Ok(Self { location: Some(location), may_replace })
    }

    /// Its path if it is an ordinary local file, which can be started more than once.
    pub fn ordinary_file(&self) -> Option<&Path> {
        match &self.location {
            Some(Location::Path(path)) if path.is_file() || !path.exists() => Some(path),
            _ => None,
        }
    }

    /// Starts the file at `path`. Nobody may read it who may not read `sources`.
    pub fn create(&self, path: &Path, sources: &[PathBuf]) -> io::Result<OutputFile> {
        let options = OutputOptions::default().replace(self.may_replace).copy_of(sources);
        options.create(path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
        })
    }

    /// A file or an object appears only if `write` succeeds.
    pub fn write(
        &self,
        sources: &[PathBuf],
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let Some(location) = &self.location else {
            let mut out = io::stdout().lock();
            write(&mut out)?;
            return Ok(out.flush()?);
        };
        let failure = || format!("cannot write {location}");
        match location {
            Location::Url(url) => {
                let mut upload =
                    Upload::create(url, &StoreOptions::default()).with_context(failure)?;
                write(&mut upload)?;
                upload.finish().with_context(failure)
            }
            Location::Path(path) => {
                let mut file = self.create(path, sources)?;
                write(&mut file)?;
                file.commit().with_context(failure)
            }
            _ => unreachable!("an argument is a path or a URL"),
        }
    }
}

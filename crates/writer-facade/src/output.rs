//! Where the bytes go. A path gets a whole file or keeps what it had.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) struct Output<'a> {
    sink: BufWriter<Box<dyn Write + Send + 'a>>,
    pending: Option<Pending>,
    position: u64,
}

/// A file under a temporary name, which is removed if this is dropped.
struct Pending {
    file: File,
    temporary: TempPath,
    /// As the caller named it.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    may_replace: bool,
}

impl<'a> Output<'a> {
    pub fn stream(sink: impl Write + Send + 'a) -> Self {
        let sink = BufWriter::with_capacity(BUFFER_BYTES, Box::new(sink) as Box<_>);
        Self { sink, pending: None, position: 0 }
    }

    pub fn file(path: &Path, may_replace: bool) -> Result<Self> {
        let open = || {
            let pending = Pending::create(path, may_replace)?;
            let sink = pending.file.try_clone()?;
            Ok(Self { pending: Some(pending), ..Self::stream(sink) })
        };
        open().map_err(|cause| Error::Io { path: Some(path.into()), cause })
    }

    /// How many bytes have been written.
    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.position += bytes.len() as u64;
        self.sink.write_all(bytes).map_err(|cause| Error::Io { path: self.path(), cause })
    }

    pub fn commit(self) -> Result<()> {
        let path = self.path();
        let Self { mut sink, pending, .. } = self;
        let flushed = sink.flush();
        drop(sink);
        let outcome = flushed.and_then(|()| pending.map_or(Ok(()), Pending::commit));
        outcome.map_err(|cause| Error::Io { path, cause })
    }

    fn path(&self) -> Option<PathBuf> {
        self.pending.as_ref().map(|pending| pending.path.clone())
    }
}

impl Pending {
    fn create(path: &Path, may_replace: bool) -> io::Result<Self> {
        // Renaming over a link would cut it, and leave the file that it names as it was.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Some(_) if !may_replace => return Err(io::ErrorKind::AlreadyExists.into()),
            // A rename needs no leave from the file itself, but its owner's wish still counts.
            Some(old) if old.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            _ => {}
        }
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if old.is_some() {
            // Nobody else may open it before it has the old file's permissions.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        // Readers of folders pass over names that start with a dot.
        let mut builder = tempfile::Builder::new();
        let temporary = builder.prefix(".lamella-").suffix(".tmp");
        let (file, temporary) =
            temporary.make_in(folder(&target), |name| options.open(name))?.into_parts();
        if let Some(old) = old {
            // Only root may give a file away, and only a member of its group may keep that.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let group = Some(old.gid());
                _ = fchown(&file, Some(old.uid()), group).or_else(|_| fchown(&file, None, group));
            }
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file, temporary, path: path.into(), target, may_replace })
    }

    fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        drop(self.file);
        match self.may_replace {
            true => self.temporary.persist(&self.target)?,
            false => self.temporary.persist_noclobber(&self.target)?,
        }
        // The file is whole and in place by now, and not every system can sync a folder.
        _ = File::open(folder(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

//! Creating, writing and committing an output file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::access;
#[cfg(target_os = "linux")]
use super::linux;
use super::named::TemporaryName;
use super::target::Target;

/// The disk is set to work each time that this many more bytes have been written.
const WRITE_BACK_BYTES: u64 = 1 << 20;

/// How to create an [`OutputFile`].
#[derive(Clone, Debug)]
pub struct OutputOptions {
    may_replace: bool,
    #[cfg_attr(not(unix), allow(dead_code))]
    sources: Vec<PathBuf>,
}

impl Default for OutputOptions {
    fn default() -> Self {
        Self { may_replace: true, sources: Vec::new() }
    }
}

impl OutputOptions {
    /// Whether a file that is already at the path is replaced, as by default, or is an error.
    #[must_use]
    pub fn replace(self, may_replace: bool) -> Self {
        Self { may_replace, ..self }
    }

    /// Names the files or folders whose data it will hold. On Unix, nobody but the owner may then
    /// read it who may not read all of them. Paths that are not local are passed over.
    #[must_use]
    pub fn copy_of(mut self, sources: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.sources.extend(sources.into_iter().map(|source| source.as_ref().to_owned()));
        self
    }

    /// Starts a file that will be at `path` once it is committed.
    pub fn create(&self, path: impl AsRef<Path>) -> io::Result<OutputFile> {
        let path = path.as_ref();
        let target = Target::new(path, self.may_replace)?;
        let (file, name) = self.create_temporary(&target)?;
        if let Some(old) = &target.old {
            access::keep(&target.path, old, &file)?;
        }
        #[cfg(unix)]
        access::restrict(&file, &self.sources, target.old.as_ref())?;
        Ok(OutputFile { file, name, path: path.into(), target, len: 0, written_back: 0 })
    }

    fn create_temporary(&self, target: &Target) -> io::Result<(File, Name)> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        {
            // Nobody else may open the file before it has its final permissions.
            let mode = match target.old {
                Some(_) => 0o600,
                None => 0o666 & access::allowed_mode(&self.sources, None, None),
            };
            #[cfg(target_os = "linux")]
            if let Some(file) = linux::create_unnamed(target.folder(), mode) {
                return Ok((file, Name::None));
            }
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        }
        let (file, name) = TemporaryName::new(target, |name| options.open(name))?;
        Ok((file, Name::Temporary(name)))
    }
}

/// A file that appears at its path only when it is [committed](Self::commit). Until then, and if it
/// is dropped, the path keeps what it had.
///
/// On Linux an unfinished file has no name, so that nothing is left however the process ends.
/// Elsewhere, and on network file systems, it is `.lamella-*.tmp` beside the path: see
/// [`remove_unfinished_files`](crate::remove_unfinished_files).
///
/// A file that it replaces passes on its owner and permissions, and on Linux its access list and
/// extended attributes. A symbolic link stays a link, and the file that it names is written.
///
/// Writes are not buffered.
#[derive(Debug)]
#[must_use = "the file does not appear until `commit` is called"]
pub struct OutputFile {
    file: File,
    name: Name,
    /// As the caller gave it.
    path: PathBuf,
    target: Target,
    len: u64,
    /// How many of its bytes the disk has been asked to write.
    written_back: u64,
}

/// What an output file is called on the disk.
#[derive(Debug)]
enum Name {
    #[cfg(target_os = "linux")]
    None,
    Temporary(TemporaryName),
    /// It has been committed.
    Final,
}

impl OutputFile {
    /// Starts a file that will replace whatever is at `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        OutputOptions::default().create(path)
    }

    /// Like [`create`](Self::create), but it fails if `path` exists, now or when it is committed.
    pub fn create_new(path: impl AsRef<Path>) -> io::Result<Self> {
        OutputOptions::default().replace(false).create(path)
    }

    /// The path that it was created for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits until the bytes are on the disk, and then gives the file its name in one step.
    pub fn commit(mut self) -> io::Result<()> {
        self.sync()?;
        self.publish()
    }

    pub(crate) fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    /// Gives the file its name.
    pub(crate) fn publish(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.name, Name::Final) {
            #[cfg(target_os = "linux")]
            Name::None => self.link()?,
            Name::Temporary(name) => name.rename_to(&self.target)?,
            Name::Final => {}
        }
        // The file is whole and in place by now, and not every system can sync a folder.
        let _ = File::open(self.target.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<()> {
        match linux::link(&self.file, &self.target.path) {
            // Only a rename can replace a file, and that needs a name to start from.
            Err(error)
                if error.kind() == io::ErrorKind::AlreadyExists && self.target.may_replace =>
            {
                let link = |name: &Path| linux::link(&self.file, name);
                let ((), name) = TemporaryName::new(&self.target, link)?;
                name.rename_to(&self.target)
            }
            outcome => outcome,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // In pieces, so that the disk works on one while the next is copied.
        let piece = &bytes[..bytes.len().min(WRITE_BACK_BYTES as usize)];
        let written = self.file.write(piece)?;
        self.len += written as u64;
        let whole = self.len - self.len % WRITE_BACK_BYTES;
        if whole > self.written_back {
            #[cfg(target_os = "linux")]
            linux::start_write_back(&self.file, self.written_back..whole);
            self.written_back = whole;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

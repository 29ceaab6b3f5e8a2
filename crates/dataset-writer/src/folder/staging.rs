//! A hidden local folder, in which a table's files wait until all of them are whole.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Staging {
    /// The table's folder, which need not exist yet.
    target: PathBuf,
    /// In the nearest folder on the way to `target` that exists, and so on the same file system.
    hidden: PathBuf,
    /// The permissions that files are created with, before the umask.
    #[cfg_attr(not(unix), allow(dead_code))]
    mode: u32,
}

impl Staging {
    /// `sources` are the files whose rows the table holds.
    pub fn new(target: &Path, sources: &[PathBuf]) -> io::Result<Self> {
        let target = std::path::absolute(target)?;
        let nearest = target.ancestors().find(|folder| folder.exists()).unwrap_or(&target);
        // Readers of folders pass over names that start with a dot. Only the owner may look inside.
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let hidden = builder.prefix(".lamella-").suffix(".tmp").tempdir_in(nearest)?;
        let mode = mode_of_copy(hidden.path(), sources)?;
        let staging = Self { target, hidden: hidden.keep(), mode };
        staging.create_folders(&staging.table()).inspect_err(|_| staging.discard())?;
        Ok(staging)
    }

    /// The table's folder while it is being written.
    fn table(&self) -> PathBuf {
        self.hidden.join("table")
    }

    /// Starts the file whose path from the table's folder on is `relative`.
    pub fn create(&self, relative: &str) -> io::Result<File> {
        let path = self.table().join(relative);
        self.create_folders(path.parent().unwrap_or(&path))?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.mode);
        options.write(true).create_new(true).open(path)
    }

    /// The names of folders are values of the table, so they are as private as its files.
    fn create_folders(&self, path: &Path) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, self.mode | (self.mode & 0o444) >> 2);
        builder.recursive(true).create(path)
    }

    /// Moves `files` to the table's folder. A new folder appears in one step.
    ///
    /// A file that has the name of one of them is replaced if `may_replace`, and else an error.
    pub fn publish(&self, files: &[&str], may_replace: bool) -> io::Result<()> {
        if !self.target.exists() {
            fs::create_dir_all(self.target.parent().unwrap_or(&self.target))?;
            // This fails if another process has just put its own files there.
            if fs::rename(self.table(), &self.target).is_ok() {
                return Ok(());
            }
        }
        let is_taken = |file: &&str| self.target.join(file).symlink_metadata().is_ok();
        let (replacing, new): (Vec<&str>, Vec<&str>) = files.iter().copied().partition(is_taken);
        if !replacing.is_empty() && !may_replace {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        // Replacing a file cannot be undone, so that comes last.
        for (moved, file) in new.iter().chain(&replacing).enumerate() {
            if let Err(error) = self.move_to_target(file) {
                for file in new.iter().take(moved) {
                    let _ = fs::remove_file(self.target.join(file));
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn move_to_target(&self, file: &str) -> io::Result<()> {
        let path = self.target.join(file);
        self.create_folders(path.parent().unwrap_or(&path))?;
        fs::rename(self.table().join(file), path)
    }

    /// Removes the hidden folder, with whatever is still in it.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.hidden);
    }
}

/// The permissions that a single file would get as a copy of `sources`. One is made in `scratch`
/// to find out, since making each of thousands so would wait for the disk as often.
#[cfg(unix)]
fn mode_of_copy(scratch: &Path, sources: &[PathBuf]) -> io::Result<u32> {
    use std::os::unix::fs::MetadataExt;

    const OTHERS_READ: u32 = 0o004;
    let is_private = |path: &&PathBuf| path.metadata().is_ok_and(|it| it.mode() & OTHERS_READ == 0);
    let private: Vec<_> = sources.iter().filter(is_private).collect();
    if private.is_empty() {
        return Ok(0o666);
    }
    let sample = scratch.join("sample");
    lamella_writer::OutputOptions::default().copy_of(private).create(&sample)?.commit()?;
    Ok(sample.metadata()?.mode() & 0o666)
}

#[cfg(not(unix))]
fn mode_of_copy(_: &Path, _: &[PathBuf]) -> io::Result<u32> {
    Ok(0)
}

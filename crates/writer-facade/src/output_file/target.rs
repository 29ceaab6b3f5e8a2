//! Which file a path stands for, and whether it may be replaced.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Where a new file is to go.
#[derive(Debug)]
pub(super) struct Target {
    /// Absolute, and not a symbolic link.
    pub path: PathBuf,
    /// That of the file which is there now.
    pub old: Option<Metadata>,
    pub may_replace: bool,
}

impl Target {
    pub fn new(path: &Path, may_replace: bool) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        match &old {
            Some(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => Err(io::Error::other("it is not a regular file")),
            Some(_) if !may_replace => Err(ErrorKind::AlreadyExists.into()),
            // A rename needs no permission from the file itself, but its owner's wish still counts.
            Some(old) if old.permissions().readonly() => Err(ErrorKind::PermissionDenied.into()),
            _ => Ok(Self { path: follow_links(path)?, old, may_replace }),
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The file that `path` leads to, even if that does not exist yet. Renaming over a link would
/// replace the link, and leave the file that it names as it was.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let destination = fs::read_link(&path)?;
        // A relative link starts from the folder that holds it.
        path.pop();
        path.push(destination);
    }
    Err(io::Error::other("there are too many symbolic links in a row"))
}

//! What only Linux offers: files without a name, extended attributes, and early write-back.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{self, Advice, AtFlags, CWD, Mode, OFlags, XattrFlags};

const ACCESS_LIST: &str = "system.posix_acl_access";
/// The kernel's limit on an attribute's value, and on a file's list of names.
const MOST_ATTRIBUTE_BYTES: usize = 64 << 10;

/// A file in `folder` that has no name, so that it vanishes with the process. `None` if the file
/// system has no such files, or if it could not be given a name later.
pub(super) fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(fs::open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
    descriptor_path(&file).exists().then_some(file)
}

/// Gives an unnamed file the name `path`, which must not exist.
pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
    Ok(fs::linkat(CWD, descriptor_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// The way to name an open file in `linkat` that needs no privileges.
fn descriptor_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Has the kernel start writing `range` to the disk, so that the final sync has less to wait for.
pub(super) fn start_write_back(file: &File, range: Range<u64>) {
    // This advice starts the writing of changed pages, and those pages stay in the cache.
    let _ =
        fs::fadvise(file, range.start, NonZeroU64::new(range.end - range.start), Advice::DontNeed);
}

pub(super) fn has_access_list(path: &Path) -> bool {
    fs::getxattr(path, ACCESS_LIST, &mut [0u8; 0][..]).is_ok()
}

/// Gives `new` the access list and the other extended attributes of the file at `old`.
pub(super) fn copy_attributes(old: &Path, new: &File) -> io::Result<()> {
    // The folder may have handed down an access list that the old file does not have.
    let _ = fs::fremovexattr(new, ACCESS_LIST);
    let mut names = vec![0u8; MOST_ATTRIBUTE_BYTES];
    let mut value = vec![0u8; MOST_ATTRIBUTE_BYTES];
    // Some file systems have no attributes.
    let Ok(len) = fs::listxattr(old, &mut names[..]) else { return Ok(()) };
    for name in names[..len].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let copied = fs::getxattr(old, name, &mut value[..])
            .and_then(|len| fs::fsetxattr(new, name, &value[..len], XattrFlags::empty()));
        // Some attributes are for root alone to set. Only the access list must not be lost.
        if name == ACCESS_LIST.as_bytes() {
            copied?;
        }
    }
    Ok(())
}

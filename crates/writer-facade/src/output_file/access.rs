//! Who may read a new file.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Gives `new` the owner, permissions and access list of the file at `path`, which it will replace.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(super) fn keep(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    super::linux::copy_attributes(path, new)?;
    #[cfg(unix)]
    let permissions = unix::keep_owner(old, new);
    #[cfg(not(unix))]
    let permissions = old.permissions();
    new.set_permissions(permissions)
}

#[cfg(unix)]
pub(super) use unix::{allowed_mode, restrict};

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    use std::path::{Path, PathBuf};

    const OWNER: u32 = 0o700;
    const GROUP: u32 = 0o070;
    const OTHERS: u32 = 0o007;
    const GROUP_READS: u32 = 0o040;
    const OTHERS_READ: u32 = 0o004;

    /// Gives `new` as much of the ownership of `old` as is allowed, and returns the permissions
    /// that it should then have.
    pub fn keep_owner(old: &Metadata, new: &File) -> Permissions {
        // Only root may give a file away, and only a member of a group may give it to that group.
        let group = Some(old.gid());
        let has_group =
            fchown(new, Some(old.uid()), group).is_ok() || fchown(new, None, group).is_ok();
        if has_group {
            return old.permissions();
        }
        // Another group gets no more than everybody had.
        Permissions::from_mode(old.mode() & !GROUP | (old.mode() & OTHERS) << 3)
    }

    /// The permission bits that let nobody read a copy who cannot read all of `sources`.
    ///
    /// `group` is the copy's, if that is known. `replaced` is the file that it replaces, which as a
    /// source restricts nothing: its permissions are kept whole.
    pub fn allowed_mode(
        sources: &[PathBuf],
        group: Option<u32>,
        replaced: Option<&Metadata>,
    ) -> u32 {
        let mut allowed = OWNER | GROUP | OTHERS;
        for path in sources {
            // A source that is no local file has no permissions to go by.
            let Ok(source) = fs::metadata(path) else { continue };
            let is_replaced =
                replaced.is_some_and(|old| old.dev() == source.dev() && old.ino() == source.ino());
            let is_stored = source.is_file() || source.is_dir();
            if is_replaced || !is_stored || source.mode() & OTHERS_READ != 0 {
                continue;
            }
            allowed &= !OTHERS;
            let is_shared_with_group = source.mode() & GROUP_READS != 0
                && group.is_none_or(|group| group == source.gid())
                && !has_access_list(path);
            if !is_shared_with_group {
                allowed &= !GROUP;
            }
        }
        allowed
    }

    /// Takes from `new` the permissions that `sources` do not allow.
    pub fn restrict(
        new: &File,
        sources: &[PathBuf],
        replaced: Option<&Metadata>,
    ) -> io::Result<()> {
        let now = new.metadata()?;
        let forbidden = !allowed_mode(sources, Some(now.gid()), replaced) & (GROUP | OTHERS);
        if now.mode() & forbidden == 0 {
            return Ok(());
        }
        new.set_permissions(Permissions::from_mode(now.mode() & !forbidden))
    }

    /// With an access list, the group's bits say nothing about the group itself.
    #[cfg(target_os = "linux")]
    fn has_access_list(path: &Path) -> bool {
        crate::output_file::linux::has_access_list(path)
    }

    #[cfg(not(target_os = "linux"))]
    fn has_access_list(_: &Path) -> bool {
        false
    }
}

//! A path gets a whole file or keeps what it had.

use std::path::{Path, PathBuf};
use std::{fs, io};

use arrow_array::{Int64Array, RecordBatch};
use lamella_writer::{Error, Options, Writer};
use tempfile::TempDir;

use crate::column;

fn batch() -> RecordBatch {
    column(Int64Array::from_iter_values(0..1000))
}

fn old_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.parquet");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

fn is_untouched(path: &Path) -> bool {
    fs::read(path).unwrap() == b"old" && fs::read_dir(path.parent().unwrap()).unwrap().count() == 1
}

#[test]
fn a_dropped_writer_leaves_the_old_file_and_nothing_else() {
    let (_folder, path) = old_file();
    let mut writer = Writer::create(&path, batch().schema(), &Options::default()).unwrap();
    writer.write(&batch()).unwrap();
    writer.end_row_group().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    drop(writer);
    assert!(is_untouched(&path));
    lamella_writer::write(&path, &[batch()]).unwrap();
    assert_eq!(lamella::read(&path).unwrap(), [batch()]);
}

#[test]
fn create_new_spares_a_file_that_appears_meanwhile() {
    let (_folder, path) = old_file();
    assert!(Writer::create_new(&path, batch().schema(), &Options::default()).is_err());
    fs::remove_file(&path).unwrap();
    let writer = Writer::create_new(&path, batch().schema(), &Options::default()).unwrap();
    fs::write(&path, "old").unwrap();
    assert!(writer.finish().unwrap_err().to_string().contains("a.parquet"));
    assert!(is_untouched(&path));
}

#[test]
fn a_full_sink_is_an_error() {
    let mut room = [0; 100];
    let mut writer = Writer::new(&mut room[..], batch().schema(), &Options::default()).unwrap();
    writer.write(&batch()).unwrap();
    assert!(
        matches!(writer.finish(), Err(Error::Io { cause, .. }) if cause.kind() == io::ErrorKind::WriteZero)
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, path) = old_file();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let link = folder.path().join("link");
    symlink(&path, &link).unwrap();
    lamella_writer::write(&link, &[batch()]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(lamella::read(&path).unwrap(), [batch()]);
}

#[cfg(unix)]
#[test]
fn a_chain_of_links_to_a_file_that_is_yet_to_come_is_kept() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let inside = |name| folder.path().join(name);
    fs::create_dir(inside("days")).unwrap();
    symlink("days/last", inside("latest")).unwrap();
    symlink("monday", inside("days/last")).unwrap();
    lamella_writer::write(inside("latest"), &[batch()]).unwrap();
    assert!(inside("latest").is_symlink() && inside("days/last").is_symlink());
    assert_eq!(lamella::read(inside("days/monday")).unwrap(), [batch()]);
}

#[cfg(unix)]
#[test]
fn a_copy_is_no_more_open_than_its_source() {
    use std::os::unix::fs::PermissionsExt;
    let set_mode = |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode));
    let (folder, source) = old_file();
    let copy = folder.path().join("copy");
    let mode_of_copy = |source_mode| {
        set_mode(&source, source_mode).unwrap();
        let options = lamella_writer::OutputOptions::default().copy_of([&source]);
        options.create(&copy).unwrap().commit().unwrap();
        copy.metadata().unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_of_copy(0o600), 0o600);
    set_mode(&copy, 0o664).unwrap();
    assert_eq!(mode_of_copy(0o644), 0o664);
    assert_eq!(mode_of_copy(0o640), 0o660);
    assert_eq!(mode_of_copy(0o600), 0o600);
}

#[cfg(target_os = "linux")]
#[test]
fn an_access_list_is_kept() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // A version, then a tag, permissions and an id for the owner, user 1234, group, mask and others.
    let mut list = 2u32.to_le_bytes().to_vec();
    for (tag, permissions, id) in [(1, 6, !0), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)] {
        list.extend([tag, 0, permissions, 0]);
        list.extend(u32::to_le_bytes(id));
    }
    let (_folder, path) = old_file();
    if let Err(error) = setxattr(&path, NAME, &list, XattrFlags::empty()) {
        return eprintln!("skipped: the temporary folder takes no access lists: {error}");
    }
    let file = lamella_writer::OutputOptions::default().copy_of([&path]).create(&path).unwrap();
    file.commit().unwrap();
    let mut found = [0; 256];
    let len = getxattr(&path, NAME, &mut found[..]).unwrap();
    assert_eq!(found[..len], list);
}

#[cfg(target_os = "linux")]
#[test]
fn an_unfinished_file_has_no_name() {
    use rustix::fs::{Mode, OFlags, open};
    let (folder, path) = old_file();
    if let Err(error) = open(folder.path(), OFlags::TMPFILE | OFlags::WRONLY, Mode::RUSR) {
        return eprintln!("skipped: the temporary folder takes no unnamed files: {error}");
    }
    let mut writer = Writer::create(&path, batch().schema(), &Options::default()).unwrap();
    writer.write(&batch()).unwrap();
    writer.end_row_group().unwrap();
    assert!(is_untouched(&path));
}

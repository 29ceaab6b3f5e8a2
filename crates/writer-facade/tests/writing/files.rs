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

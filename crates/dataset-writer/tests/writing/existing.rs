//! What a write does to the folder that it finds.

use std::fs;

use lamella_dataset_writer::{Error, Existing};

use super::*;

fn table(keys: &[i64], value: i64) -> RecordBatch {
    batch([("n", integers(keys.iter().map(|_| value))), ("k", integers(keys.iter().copied()))])
}

fn options(existing: Existing) -> DatasetWriterOptions {
    DatasetWriterOptions::default().partition_by(["k"]).existing(existing)
}

#[test]
fn earlier_files_stay_or_go_as_asked() {
    for (existing, expected) in [
        (Existing::Append, &["0|1", "0|2", "9|2", "9|3"][..]),
        (Existing::Overwrite, &["9|2", "9|3"]),
        (Existing::OverwritePartitions, &["0|1", "9|2", "9|3"]),
    ] {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("notes.txt"), "mine").unwrap();
        write(&folder, &table(&[1, 2], 0), &options(Existing::Refuse)).unwrap();
        let refused = write(&folder, &table(&[2, 3], 9), &options(Existing::Refuse));
        assert!(matches!(refused, Err(Error::Exists { .. })));

        write(&folder, &table(&[2, 3], 9), &options(existing)).unwrap();
        assert_eq!(text(&read(&folder)), expected);
        assert!(folder.path().join("notes.txt").exists());
    }
}

#[test]
fn a_writer_that_is_dropped_or_fails_changes_nothing() {
    let folder = TempDir::new().unwrap();
    write(&folder, &table(&[1], 0), &options(Existing::Refuse)).unwrap();
    let many = table(&(0..20_000).map(|row| row % 2).collect::<Vec<_>>(), 9);
    let small_files = options(Existing::Overwrite).file_rows(1_000).memory_bytes(1 << 20);
    for target in [folder.path().to_owned(), folder.path().join("new/deeper")] {
        let mut writer = DatasetWriter::create(&target, many.schema(), &small_files).unwrap();
        writer.write(&many).unwrap();
        assert_eq!(text(&read(&folder)), ["0|1"]);
        drop(writer);
        assert_eq!(names_in(&folder), ["k=1"]);
    }

    // The last partition's folder cannot be made, when the first has been moved into place.
    fs::write(folder.path().join("k=3"), "in the way").unwrap();
    assert!(write(&folder, &table(&[1, 3], 9), &options(Existing::Overwrite)).is_err());
    assert_eq!(names_in(&folder), ["k=1", "k=3"]);
    assert_eq!(names_in(folder.path().join("k=1")), ["part-00000.parquet"]);
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_private_file_is_private() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let folder = TempDir::new().unwrap();
    let source = folder.path().join("source");
    fs::write(&source, "").unwrap();
    fs::set_permissions(&source, fs::Permissions::from_mode(0o600)).unwrap();
    write(folder.path().join("t"), &table(&[1], 0), &options(Existing::Refuse).copy_of([source]))
        .unwrap();
    for path in ["t", "t/k=1", "t/k=1/part-00000.parquet"] {
        assert_eq!(folder.path().join(path).metadata().unwrap().mode() & 0o077, 0, "{path}");
    }
}

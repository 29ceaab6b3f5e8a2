//! Removing a local folder's Parquet files.

use lamella::{Overwrite, StoreOptions};

use super::*;

fn list(folder: impl AsRef<Path>) -> lamella::Result<Overwrite> {
    Overwrite::of_folder(folder.as_ref(), &StoreOptions::default())
}

#[test]
fn only_parquet_files_inside_the_folder_go() {
    let kept = ["run[1]/thesis.docx", "run[1]/fake.parquet", "run[1]/k=2/notes"];
    let parquet = [
        "run[1]/k=1/000000_0",
        "run[1]/a.parquet",
        "run[1]/_temporary/b.parquet",
        "run1/a.parquet",
    ];
    let others = kept.map(|name| (name, b"years of work".to_vec()));
    let folder = folder(parquet.map(|name| (name, numbers(0..1))).into_iter().chain(others));
    let overwrite = list(folder.path().join("run[1]")).unwrap();
    assert_eq!(overwrite.files(), ["a.parquet", "k=1/000000_0"]);
    overwrite.remove().unwrap();

    let exists = |name: &&str| folder.path().join(name).exists();
    assert!(kept.iter().chain(&parquet[2..]).all(exists));
    assert!(!["run[1]/k=1", "run[1]/a.parquet"].iter().any(exists));
    assert!(list(folder.path().join("run*")).unwrap().files().is_empty());
}

#[test]
fn a_table_with_a_log_is_not_overwritten() {
    let folder = folder([("t/_delta_log/0.json", vec![]), ("t/k=1/a.parquet", numbers(0..1))]);
    for part in ["", "t", "t/k=1"] {
        assert_says(list(folder.path().join(part)), &["Delta Lake"]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_removed_through_a_link_or_above_the_folder() {
    let folder = folder([("archive/old.parquet", numbers(0..1)), ("out/a.parquet", numbers(0..1))]);
    let out = folder.path().join("out");
    std::os::unix::fs::symlink(folder.path().join("archive"), out.join("link")).unwrap();
    assert_says(list(&out), &["\"link\" in it is a link"]);
    for (name, cause) in
        [("link/old.parquet", "is a link"), ("../archive/old.parquet", "not inside")]
    {
        let overwrite = Overwrite::of_files(&out, [name], &StoreOptions::default()).unwrap();
        assert_says(overwrite.remove(), &[cause]);
    }
    assert!(folder.path().join("archive/old.parquet").exists());
}

//! Folders, globs and URLs as input.

mod common;
#[path = "../../dataset/tests/datasets/mock.rs"]
#[allow(dead_code)]
mod mock;

use std::fs;

use common::{fixtures, lamella, stderr, stdout, succeed};
use mock::{Act, Mock};
use serde_json::Value;
use tempfile::TempDir;

fn penguins() -> Vec<u8> {
    fs::read(fixtures().join("penguins.parquet")).unwrap()
}

fn partitioned() -> TempDir {
    let folder = TempDir::new().unwrap();
    for partition in ["zip=007", "zip=010"] {
        fs::create_dir(folder.path().join(partition)).unwrap();
        fs::write(folder.path().join(partition).join("part.parquet"), penguins()).unwrap();
    }
    folder
}

#[test]
fn a_folder_is_one_table() {
    let folder = partitioned();
    let path = folder.path().to_str().unwrap();
    let one = stdout(&["cat", "penguins.parquet"]);
    assert_eq!(stdout(&["cat", "penguins.parquet", "pengu*.parquet"]), one.repeat(2));
    assert_eq!(
        stdout(&["cat", path, "-c", "zip", "-w", "zip > '008'", "-n", "1"]),
        "{\"zip\":\"010\"}\n"
    );
    assert!(stdout(&["schema", path]).ends_with("zip: Utf8\n"));
    assert!(stderr(&["cat", path, "--row-groups", "0"], 2).contains("within one file"));
}

#[test]
fn explain_counts_the_files_that_folders_rule_out() {
    let folder = partitioned();
    let args = [
        "explain",
        folder.path().to_str().unwrap(),
        "-w",
        "zip = '010' AND species = 'Gentoo'",
        "--json",
    ];
    assert!(stdout(&args[..4]).ends_with("skipped 1 of 2 files\n"));
    let report: Value = serde_json::from_str(&stdout(&args)).unwrap();
    assert_eq!(report["files_skipped"], 1);
    assert!(report["files"][0]["file"].as_str().unwrap().ends_with("zip=010/part.parquet"));
}

#[test]
fn urls_are_read_with_the_environments_settings() {
    let mock = Mock::start(penguins(), |_, _| Act::Serve);
    let expected = stdout(&["cat", "penguins.parquet"]);
    let endpoint = ("AWS_ENDPOINT_URL", &*format!("http://{}", mock.address));
    let keys = [endpoint, ("AWS_ACCESS_KEY_ID", "id"), ("AWS_SECRET_ACCESS_KEY", "secret")];
    for (url, variables) in
        [(&*mock.url(), &[][..]), ("s3://b/k", &[endpoint]), ("s3://b/k", &keys)]
    {
        assert_eq!(
            succeed(lamella(&["cat", url]).env_clear().envs(variables.to_vec())),
            expected.as_bytes()
        );
    }
    let signed: Vec<_> =
        mock.requests().iter().map(|head| head.contains("authorization")).collect();
    assert_eq!(signed, [false, false, true]);
}

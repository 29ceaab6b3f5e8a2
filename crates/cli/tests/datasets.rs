//! Folders, globs and URLs as input.

mod common;
#[path = "../../dataset/tests/datasets/mock.rs"]
#[allow(dead_code)]
mod mock;
#[path = "../../dataset/tests/datasets/store_mock.rs"]
mod store_mock;

use std::fs;

use common::{fixtures, lamella, stderr, stdout, succeed};
use mock::{Act, Mock};
use serde_json::Value;
use store_mock::StoreMock;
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

#[test]
fn profiles_in_the_home_folder_give_keys_and_endpoints() {
    let mock = Mock::start(penguins(), |_, _| Act::Serve);
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join(".aws")).unwrap();
    let endpoint = format!("endpoint_url = http://{}", mock.address);
    let config = format!(
        "[default]\n{endpoint}\n[profile work]\r\ns3 =\n  region = no\nregion=eu-north-1\n{endpoint}\n\
         [profile login]\nsso_session = a\n{endpoint}\n"
    );
    let keys = |id| format!("aws_access_key_id = {id}\naws_secret_access_key = secret\n");
    let credentials = format!("# Mine\n[default]\n{}\n[work]\n{}", keys("first"), keys("second"));
    fs::write(home.path().join(".aws/config"), config).unwrap();
    fs::write(home.path().join(".aws/credentials"), credentials).unwrap();
    let run = |profile| {
        let mut command = lamella(&["schema", "s3://b/k"]);
        command.env_clear().env("HOME", home.path()).env("AWS_PROFILE", profile);
        command.env("AWS_ENDPOINT_URL", format!("http://{}", mock.address));
        String::from_utf8(command.output().unwrap().stderr).unwrap()
    };
    assert_eq!(run("") + &run("work"), "");
    let requests = mock.requests();
    assert!(requests[0].contains("credential=first/"));
    assert!(requests[1].contains("credential=second/") && requests[1].contains("/eu-north-1/s3/"));
    assert!(run("login").contains("export-credentials"));
    assert!(run("misspelt").contains("no AWS profile"));
}

#[test]
fn a_table_in_a_store_is_written_whole_or_not_at_all() {
    let mock = StoreMock::start([]);
    let run = |arguments: &[&str]| {
        let mut command = lamella(arguments);
        command.env_clear().env("AWS_ENDPOINT_URL", &mock.endpoint);
        command.output().unwrap().status.success()
    };
    assert!(run(&["rewrite", "penguins.parquet", "s3://b/t/", "--partition-by", "species"]));
    assert!(run(&["merge", "s3://b/t/", "s3://b/all.parquet"]));
    assert!(!run(&["merge", "s3://b/t/", "s3://b/all.parquet"]));
    let keys = mock.keys();
    assert_eq!(keys.len(), 4);

    // The mock refuses the file of the last partition.
    let input = TempDir::new().unwrap();
    for partition in ["k=a", "k=refused"] {
        fs::create_dir(input.path().join(partition)).unwrap();
        fs::write(input.path().join(partition).join("f.parquet"), penguins()).unwrap();
    }
    let input = input.path().to_str().unwrap();
    assert!(!run(&["rewrite", input, "s3://b/t/", "--partition-by", "k", "--force"]));
    assert!(mock.requests.lock().unwrap().iter().any(|head| head.starts_with("delete ")));
    assert_eq!(mock.keys(), keys);
}

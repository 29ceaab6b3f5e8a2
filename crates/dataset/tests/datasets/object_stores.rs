//! Each kind of store, on a mock.

use std::io::Write;

use lamella::remote::Upload;
use lamella::{DatasetOptions, Overwrite, StoreOptions};

use super::store_mock::StoreMock;
use super::*;

const S3_KEYS: &[(&str, &str)] = &[("access_key_id", "id"), ("secret_access_key", "secret")];

fn options(mock: &StoreMock, settings: &[(&str, &str)]) -> StoreOptions {
    let mut options = StoreOptions::default().without_environment();
    for (key, value) in
        [("endpoint", &*mock.endpoint), ("account_name", "me")].iter().chain(settings)
    {
        options = options.set(key, *value).unwrap();
    }
    options
}

fn read(url: &str, options: &StoreOptions) -> lamella::Result<Vec<String>> {
    Ok(text(&DatasetOptions::default().stores(options.clone()).open([url])?.scan().collect()?))
}

fn table() -> StoreMock {
    StoreMock::start([
        ("t/_SUCCESS", Vec::new()),
        ("t/k=1/a.parquet", numbers(0..1)),
        ("t/k=2/b.parquet", numbers(1..2)),
        ("t2/c.parquet", numbers(2..3)),
    ])
}

#[test]
fn every_store_gives_files_folders_and_globs_without_credentials() {
    for root in
        ["s3://b", "gs://b", "az://b", "abfss://b@me.dfs.core.windows.net", "hf://datasets/me/b"]
    {
        let mock = table();
        let read = |path| read(&format!("{root}/{path}"), &options(&mock, &[]));
        for path in ["t", "t/", "t/**/*.parquet"] {
            assert_eq!(read(path).unwrap(), ["0|1", "1|2"], "{root}/{path}");
        }
        assert_eq!(read("t2/c.parquet").unwrap(), ["2"], "{root}");
        assert_says(read("nothing"), &[&format!("{root}/nothing: "), "404"]);
        assert!(!mock.requests.lock().unwrap().concat().contains("authorization"), "{root}");
    }
}

#[test]
fn every_store_is_sent_its_own_kind_of_credentials() {
    let cases: [(&str, &[_], &str); 5] = [
        ("s3://b/t/", S3_KEYS, "authorization: aws4-hmac-sha256 credential=id/"),
        ("gs://b/t/", &[("bearer_token", "abc")], "authorization: bearer abc"),
        (
            "az://b/t/",
            &[("connection_string", "AccountKey=c2VjcmV0")],
            "authorization: sharedkey me:",
        ),
        ("az://b/t/", &[("sas_token", "sv=1&sig=abc")], "sig=abc"),
        ("hf://datasets/me/b@main/t/", &[("hf_token", "abc")], "authorization: bearer abc"),
    ];
    for (url, settings, expected) in cases {
        let mock = table();
        assert_eq!(read(url, &options(&mock, settings)).unwrap().len(), 2);
        assert!(mock.requests.lock().unwrap().iter().all(|head| head.contains(expected)), "{url}");
    }
}

#[test]
fn every_bucket_can_be_written() {
    for scheme in ["s3", "gs", "az"] {
        let mock = StoreMock::start([]);
        let mut upload =
            Upload::create(&format!("{scheme}://b/new"), &options(&mock, &[])).unwrap();
        upload.write_all(&numbers(4..5)).unwrap();
        assert!(mock.keys().is_empty());
        upload.finish().unwrap();
        assert_eq!(read(&format!("{scheme}://b/new"), &options(&mock, &[])).unwrap(), ["4"]);
    }
}

#[test]
fn keys_may_have_empty_names_and_folders_may_have_markers() {
    let mock = StoreMock::start([
        ("t.parquet", Vec::new()),
        ("t.parquet/", Vec::new()),
        ("t.parquet//a.parquet", numbers(0..1)),
        ("t.parquet/empty.parquet/", Vec::new()),
        ("t.parquet/x//b.parquet", numbers(1..2)),
    ]);
    for settings in [&[], S3_KEYS] {
        let options = options(&mock, settings);
        assert_eq!(read("s3://b/t.parquet", &options).unwrap(), ["0", "1"]);
        assert_eq!(read("s3://b/t.parquet/x//b.parquet", &options).unwrap(), ["1"]);
        assert_eq!(read("s3://b/t.parquet/x//*.parquet", &options).unwrap(), ["1"]);
    }
}

#[test]
fn a_table_with_a_log_is_refused_in_a_store_too() {
    let mock = StoreMock::start([
        ("db/t/_delta_log/0.json", vec![1]),
        ("db/t/k=1/a.parquet", numbers(0..1)),
    ]);
    for url in ["s3://b", "s3://b/db/t", "s3://b/db/t/k=1/"] {
        assert_says(read(url, &options(&mock, &[])), &["Delta Lake"]);
    }
}

#[test]
fn commit_markers_are_heeded_in_a_store_too() {
    let mock = StoreMock::start(files_with_commit_markers());
    assert_eq!(read("s3://b/t/", &options(&mock, &[])).unwrap(), ["2", "3"]);
}

#[test]
fn overwriting_never_reads_its_folder_as_a_glob() {
    let mock = StoreMock::start([
        ("run1/a.parquet", numbers(0..1)),
        ("run[1]/000000_0", numbers(1..2)),
        ("run[1]/a.parquet", numbers(2..3)),
        ("run[1]/thesis.docx", b"years of work".to_vec()),
        ("run[1]x/a.parquet", numbers(0..1)),
    ]);
    let options = options(&mock, S3_KEYS);
    assert_eq!(read("s3://b/run[1]/*.parquet", &options).unwrap(), ["2"]);
    Overwrite::of_folder("s3://b/run[1]/", &options).unwrap().remove().unwrap();
    assert_eq!(mock.keys(), ["run1/a.parquet", "run[1]/thesis.docx", "run[1]x/a.parquet"]);
}

#[test]
fn a_large_upload_goes_in_parts_and_is_called_off_if_dropped() {
    let mock = StoreMock::start([]);
    let bytes: Vec<u8> = (0..21).flat_map(|number| vec![number; 1 << 20]).collect();
    let start = || {
        let mut upload = Upload::create("s3://b/large", &options(&mock, &[])).unwrap();
        upload.write_all(&bytes).unwrap();
        upload
    };
    drop(start());
    assert!(mock.keys().is_empty());
    start().finish().unwrap();
    assert!(mock.objects.lock().unwrap()["large"] == bytes);
    assert!(mock.requests.lock().unwrap().concat().contains("partnumber=3"));
}

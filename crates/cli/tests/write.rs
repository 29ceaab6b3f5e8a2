//! `rewrite` and `compare`.

mod common;

use std::fs::{self, File};

use common::{lamella, stderr, stdout, succeed};
use lamella::ParquetFile;
use tempfile::TempDir;

const PENGUINS: &str = "penguins.parquet";

fn scratch() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.parquet").display().to_string();
    (folder, out)
}

#[test]
fn inputs_are_merged_filtered_and_written_as_asked() {
    let (_folder, out) = scratch();
    let chosen = ["--columns", "species", "--where", "species = 'Gentoo'"];
    let flags = [
        "--codec",
        "species=snappy",
        "--bloom-filter",
        "species=0.1",
        "--page-bytes",
        "1 KiB",
        "--sorted-by",
        "species DESC",
    ];
    stdout(&[&["rewrite", PENGUINS, PENGUINS, &out], &chosen[..], &flags].concat());
    assert_eq!(
        stdout(&["cat", &out]),
        stdout(&[&["cat", PENGUINS], &chosen[..]].concat()).repeat(2)
    );
    let file = ParquetFile::open(&out).unwrap();
    let chunk = file.footer().column_chunk(0, 0).unwrap().meta_data.unwrap();
    assert_eq!(
        (chunk.codec.to_string(), chunk.bloom_filter_offset.is_some()),
        ("SNAPPY".into(), true)
    );
}

#[test]
fn an_existing_file_needs_force_and_may_then_be_the_input() {
    let (_folder, out) = scratch();
    stdout(&["rewrite", PENGUINS, &out]);
    assert!(stderr(&["rewrite", PENGUINS, &out], 1).contains("--force"));
    stdout(&["rewrite", &out, &out, "--force", "--codec", "none"]);
    assert_eq!(stdout(&["cat", &out]), stdout(&["cat", PENGUINS]));
    assert_eq!(stdout(&["schema", "--arrow", &out]), stdout(&["schema", "--arrow", PENGUINS]));
}

#[test]
fn an_arrow_stream_is_read_and_a_cut_one_leaves_no_file() {
    let (folder, out) = scratch();
    let stream = folder.path().join("in.arrows");
    let bytes = succeed(&mut lamella(&["cat", PENGUINS, "--format", "arrow"]));
    fs::write(&stream, &bytes[..bytes.len() - 100]).unwrap();
    assert!(stderr(&["rewrite", stream.to_str().unwrap(), &out], 1).contains("in.arrows"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    fs::write(&stream, bytes).unwrap();
    for chosen in [&[][..], &["--columns", "species", "--limit", "3"]] {
        succeed(
            lamella(&["rewrite", "-", &out, "--force"])
                .args(chosen)
                .stdin(File::open(&stream).unwrap()),
        );
        assert_eq!(stdout(&["cat", &out]), stdout(&[&["cat", PENGUINS], chosen].concat()));
    }
}

#[test]
fn senseless_flags_are_usage_errors() {
    let (_folder, out) = scratch();
    for (flag, part) in [
        ("--codec=zstd:99", "level"),
        ("--encoding=species=alp", "ALP cannot store"),
        ("--page-bytes=big", "64KiB"),
    ] {
        assert!(stderr(&["rewrite", PENGUINS, &out, flag], 2).contains(part), "{flag}");
    }
}

#[test]
fn compare_ends_with_a_command() {
    let text = stdout(&["compare", PENGUINS, "--codecs", "none,zstd"]);
    let command = text.lines().last().unwrap();
    assert!(
        command.starts_with("lamella rewrite penguins.parquet penguins.new.parquet --codec "),
        "{text}"
    );
    let json = stdout(&["compare", PENGUINS, "--codecs", "none,zstd", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["recommended"]["command"], command);
    assert_eq!(json["sampled_rows"], json["rows"]);
    assert!(json["columns"][0]["trials"][1]["bytes"].as_u64() > Some(0));
}

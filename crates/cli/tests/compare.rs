//! `compare`, and the line that it gives to copy.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use lamella_writer::{Compression, Options, Writer};

const LAMELLA: &str = env!("CARGO_BIN_EXE_lamella");

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_line_to_copy_makes_a_file_of_the_promised_size() {
    let ids = Int64Array::from_iter_values((0..50_000).map(|row| row * 7));
    let users = (0..50_000u64).map(|row| format!("user-{}", row * row % 2003));
    let users = StringArray::from_iter_values(users);
    let columns = [("id", Arc::new(ids) as ArrayRef), ("user", Arc::new(users))];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("it's here.parquet");
    let options = Options::default().compression(Compression::NONE).bloom_filter(0.01);
    let mut writer = Writer::create(&input, batch.schema(), &options).unwrap();
    writer.write(&batch).unwrap();
    let today = writer.finish().unwrap().bytes;

    let mut compare = Command::new(LAMELLA);
    compare.arg("compare").arg(&input).args(["--rows", "2000", "--codecs", "none,zstd"]);
    let text = stdout(&mut compare);
    assert!(text.contains("Adding --no-compatible would save"), "{text}");
    let json: serde_json::Value = serde_json::from_str(&stdout(compare.arg("--json"))).unwrap();
    assert_eq!(json["file_bytes"], today);

    let line = text.lines().last().unwrap();
    let programs = Path::new(LAMELLA).parent().unwrap();
    stdout(Command::new("/bin/sh").args(["-c", line]).env("PATH", programs));
    let promised = json["recommended"]["estimated_file_bytes"].as_u64().unwrap();
    let actual = input.with_extension("new.parquet").metadata().unwrap().len();
    assert!(promised.abs_diff(actual) < actual / 10, "{promised} for {actual}");
}

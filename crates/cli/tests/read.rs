//! `cat`, `scan` and `schema`, as a user runs them.

mod common;

use std::fs;

use common::{fixtures, lamella, stderr, stdout, succeed};
use serde_json::Value;

const PENGUINS: &str = "penguins.parquet";

#[test]
fn a_pipe_gets_json_lines() {
    let text = stdout(&["cat", PENGUINS]);
    assert_eq!(text.lines().count(), 344);
    assert_eq!(text.lines().next(), Some(r#"{"species":"Adelie","flipper_length_mm":172.0}"#));
    assert_eq!(text.lines().last(), Some(r#"{"species":"Gentoo","flipper_length_mm":null}"#));
}

#[test]
fn columns_and_rows_are_chosen() {
    let columns = "flipper_length_mm, species";
    let text = stdout(&["cat", PENGUINS, "-f", "csv", "-c", columns, "--offset=151", "--limit=2"]);
    assert_eq!(text, "flipper_length_mm,species\n,Adelie\n178.0,Chinstrap\n");
    let text =
        stdout(&["cat", "nested.pyarrow.v1.parquet", "-c", "struct.x", "--offset=30", "-n1"]);
    assert_eq!(text, "{\"struct\":null}\n");
    assert_eq!(stdout(&["cat", PENGUINS, "-f", "csv", "-n0"]), "species,flipper_length_mm\n");
}

#[test]
fn a_table_shows_the_first_rows_and_says_so() {
    let text = stdout(&["cat", PENGUINS, "--format", "table"]);
    assert!(text.starts_with("species  flipper_length_mm\n"), "{text}");
    assert_eq!(text.lines().nth(2), Some("Adelie               172.0"));
    assert!(text.lines().nth(22).unwrap().contains("the first 20 rows"));
    assert_eq!(stdout(&["cat", PENGUINS, "-f", "table", "-n", "30"]).lines().count(), 32);
}

#[test]
fn every_fixture_prints_in_every_format() {
    for entry in fs::read_dir(fixtures()).unwrap() {
        let path = entry.unwrap().path();
        let Some(path) = path.to_str().filter(|path| path.ends_with(".parquet")) else { continue };
        let report: Value = serde_json::from_str(&stdout(&["scan", path, "--json"])).unwrap();

        let text = stdout(&["cat", path, "--threads=1"]);
        assert_eq!(stdout(&["cat", path, "--threads=3"]), text, "{path}");
        let rows = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert_eq!(report["rows"], rows.filter(Value::is_object).count(), "{path}");

        let stream = succeed(&mut lamella(&["cat", path, "--format=arrow"]));
        let batches = arrow_ipc::reader::StreamReader::try_new(&stream[..], None).unwrap();
        assert_eq!(report["rows"], batches.map(|b| b.unwrap().num_rows()).sum::<usize>(), "{path}");

        for format in ["csv", "spreadsheet"] {
            assert_eq!(report["rows"], stdout(&["cat", path, "-f", format]).lines().count() - 1);
        }
        assert!(stdout(&["cat", path, "-f", "table"]).contains('─'));
    }
}

#[test]
fn standard_input_is_read() {
    let file = fs::File::open(fixtures().join(PENGUINS)).unwrap();
    assert_eq!(succeed(lamella(&["cat", "-"]).stdin(file)), stdout(&["cat", PENGUINS]).as_bytes());
    assert!(stderr(&["cat", "-"], 1).contains("standard input"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for format in ["table", "jsonl", "csv", "arrow"] {
        let (_, closed) = std::io::pipe().unwrap();
        succeed(lamella(&["cat", PENGUINS, "--format", format]).stdout(closed));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for format in ["table", "jsonl", "csv", "arrow"] {
        let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        let output = lamella(&["cat", PENGUINS, "--format", format]).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{format}");
    }
}

#[test]
fn scan_reports_the_work() {
    let report: Value = serde_json::from_str(&stdout(&["scan", PENGUINS, "--json"])).unwrap();
    assert_eq!((&report["rows"], &report["pages_decoded"]), (&344.into(), &14.into()));
    assert!(stdout(&["scan", PENGUINS]).starts_with("rows           344\n"));
}

#[test]
fn schema_shows_both_kinds_of_type() {
    assert!(stdout(&["schema", PENGUINS]).contains("optional binary species (STRING);"));
    assert!(stdout(&["schema", PENGUINS, "--arrow"]).contains("flipper_length_mm: Float32"));
}

#[test]
fn errors_name_their_cause_and_set_the_status() {
    assert!(stderr(&["cat", "absent.parquet"], 1).contains("absent.parquet"));
    assert!(stderr(&["cat", PENGUINS, "--columns", "speceis"], 1).contains("species"));
    assert!(stderr(&["cat", "\u{1b}[2J"], 1).contains(r"\u001b[2J"));
    assert!(stderr(&["cat", PENGUINS, "--threads", "0"], 2).contains("--threads"));
    assert!(stderr(&["cat"], 2).contains("Usage"));

    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut.parquet");
    fs::write(&cut, &fs::read(fixtures().join(PENGUINS)).unwrap()[..2000]).unwrap();
    assert!(stderr(&["scan", cut.to_str().unwrap()], 1).contains("cut off"));
}

#[test]
fn every_command_has_an_example_and_completes() {
    let help = stdout(&["--help"]);
    let script = stdout(&["completions", "bash"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"cat"));
    for name in names.into_iter().filter(|name| *name != "help") {
        assert!(stdout(&[name, "--help"]).contains("\nExample"), "{name}");
        assert!(script.contains(name));
    }
}

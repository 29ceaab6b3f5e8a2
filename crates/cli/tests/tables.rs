//! `head`, `tail`, `sample`, `count`, `stats`, `diff`, `schema` and `meta`, on a file and on a folder.

mod common;

use std::fs;

use common::{fixtures, lamella, stderr, stdout};
use serde_json::{Value, json};
use tempfile::TempDir;

const PENGUINS: &str = "penguins.parquet";

/// The penguins twice, as `year=2023` and `year=2024`.
fn two_years() -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for year in ["year=2023", "year=2024"] {
        fs::create_dir(folder.path().join(year)).unwrap();
        fs::copy(fixtures().join(PENGUINS), folder.path().join(year).join(PENGUINS)).unwrap();
    }
    let path = folder.path().to_str().unwrap().into();
    (folder, path)
}

fn report(args: &[&str]) -> Value {
    serde_json::from_str(&stdout(args)).unwrap()
}

#[test]
fn head_tail_and_sample_show_rows_that_cat_shows() {
    let (_folder, years) = two_years();
    for input in [PENGUINS, &years] {
        let all = stdout(&["cat", input]);
        let all: Vec<_> = all.split_inclusive('\n').collect();
        assert_eq!(stdout(&["head", input]), all[..10].concat());
        assert_eq!(stdout(&[input, "-n", "2"]), all[..2].concat());
        assert_eq!(stdout(&["tail", input, "-n", "3"]), all[all.len() - 3..].concat());
        let sample = stdout(&["sample", input, "--seed", "1"]);
        assert_eq!(sample.split_inclusive('\n').filter(|row| all.contains(row)).count(), 10);
        assert_ne!(sample, stdout(&["sample", input, "--seed", "2"]));
    }
}

#[test]
fn a_misspelt_command_is_not_taken_for_a_file() {
    assert!(stderr(&["shema", PENGUINS], 2).contains("schema"));
    assert!(stderr(&["absent.parquet"], 1).contains("absent.parquet"));
}

#[test]
fn count_prints_one_number() {
    let (_folder, years) = two_years();
    assert_eq!(stdout(&["count", PENGUINS]), "344\n");
    assert_eq!(stdout(&["count", &years]), "688\n");
    assert_eq!(stdout(&["count", &years, "-w", "year = 2024 AND species = 'Gentoo'"]), "124\n");
    assert_eq!(stdout(&["count", &years, "-w", "year = 1999"]), "0\n");
}

#[test]
fn files_that_the_shell_listed_keep_their_partition_columns() {
    let (_folder, years) = two_years();
    let [first, second] = [2023, 2024].map(|year| format!("{years}/year={year}/{PENGUINS}"));
    assert_eq!(stdout(&["cat", &first, &second]), stdout(&["cat", &years]));
}

#[test]
fn stats_cover_stored_and_partition_columns() {
    let (_folder, years) = two_years();
    let found = report(&["stats", &years, "--json"]);
    let of = |column: usize, keys: [&str; 4]| json!(keys.map(|key| &found["columns"][column][key]));
    assert_eq!(found["rows"], 688);
    assert_eq!(
        of(0, ["name", "min", "max", "distinct_estimate"]),
        json!(["species", "Adelie", "Gentoo", 3])
    );
    assert_eq!(of(1, ["type", "min", "max", "nulls"]), json!(["float32", 172.0, 231.0, 4]));
    assert_eq!(of(2, ["name", "min", "max", "stored_bytes"]), json!(["year", 2023, 2024, 0]));
    assert!(stdout(&["stats", PENGUINS]).contains("~3"));
}

#[test]
fn every_fixture_has_stats_and_equals_itself() {
    for entry in fs::read_dir(fixtures()).unwrap() {
        let path = entry.unwrap().path();
        let Some(path) = path.to_str().filter(|path| path.ends_with(".parquet")) else { continue };
        let rows = &report(&["stats", path, "--json"])["rows"];
        assert_eq!(stdout(&["count", path]), format!("{rows}\n"), "{path}");
        assert_eq!(stdout(&["diff", path, path]), "", "{path}");
    }
}

#[test]
fn diff_says_what_differs_and_tells_that_from_an_error() {
    let (_folder, years) = two_years();
    let output = lamella(&["diff", PENGUINS, &years]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        text.starts_with("column \"year\" is only in B\nA has 344 rows, but B has 688\n"),
        "{text}"
    );
    assert!(stderr(&["diff", PENGUINS, "absent.parquet"], 2).contains("absent.parquet"));
}

#[test]
fn schema_and_meta_take_a_folder() {
    let (_folder, years) = two_years();
    assert_eq!(report(&["schema", &years, "--json"])["columns"][2]["name"], "year");
    let schema = report(&["schema", PENGUINS, "--json"]);
    assert_eq!(schema["columns"][0]["type"], "string");
    assert_eq!(schema["parquet"]["children"][0]["physical_type"], "BYTE_ARRAY");

    let meta = report(&["meta", &years, "--json"]);
    assert_eq!(
        json!([meta["rows"], meta["files"][1]["rows"], meta["columns"][0]["files"]]),
        json!([688, 344, 2])
    );
    assert!(stdout(&["meta", &years]).starts_with("files      2\n"));
    assert!(stdout(&["meta", PENGUINS]).contains("--no-compatible` would save"));
}

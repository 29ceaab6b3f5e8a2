//! The checker itself: it passes the fixtures, and fails a file whose values are not the answers.

use std::fs;
use std::path::Path;
use std::process::Command;

fn conformance(args: &[&str]) -> (bool, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_conformance")).args(args).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_examples_and_fixtures_pass() {
    let (passed, table) = conformance(&[]);
    assert!(passed, "{table}");
}

#[test]
fn a_mismatch_fails() {
    let corpus = tempfile::tempdir().unwrap();
    let penguins = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/penguins.parquet");
    fs::copy(penguins, corpus.path().join("wrong.parquet")).unwrap();
    let answers = format!("species,length\n{}", "Adelie,172\n".repeat(344));
    fs::write(corpus.path().join("wrong_expect.csv"), answers).unwrap();

    let (passed, table) =
        conformance(&["--only=wrong", "--corpus", corpus.path().to_str().unwrap()]);
    assert!(!passed && table.contains(r#"row 152 of "species" is Utf8 "Chinstrap""#), "{table}");
}

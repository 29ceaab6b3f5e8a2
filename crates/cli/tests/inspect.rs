//! `meta`, `pages`, `dump`, `bloom`, `verify` and `salvage`.

mod common;

use std::fs;

use common::{fixtures, lamella, stderr, stdout};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder with `in.parquet`, which is a fixture after `damage`.
fn damaged(fixture: &str, damage: impl FnOnce(&mut Vec<u8>)) -> (TempDir, String, String) {
    let folder = TempDir::new().unwrap();
    let mut bytes = fs::read(fixtures().join(fixture)).unwrap();
    damage(&mut bytes);
    let [input, output] =
        ["in.parquet", "out.parquet"].map(|it| folder.path().join(it).display().to_string());
    fs::write(&input, bytes).unwrap();
    (folder, input, output)
}

/// The standard output of a run that must end with `status`.
fn report(args: &[&str], status: i32) -> String {
    let output = lamella(args).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{args:?}: {}", output.stderr.escape_ascii());
    String::from_utf8(output.stdout).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn has_line(text: &str, words: &str) -> bool {
    text.lines().any(|line| Vec::from_iter(line.split_whitespace()).join(" ").contains(words))
}

#[test]
fn meta_shows_logical_bounds_and_findings() {
    let text = stdout(&["meta", "penguins.parquet"]);
    assert!(
        has_line(&text, "rows 344 in 2 row groups") && has_line(&text, "0 Adelie Gentoo"),
        "{text}"
    );
    let json = parse(&stdout(&["meta", "dictionary-fallback.pyarrow.parquet", "--json"]));
    assert_eq!(json["findings"][0]["code"], "dictionary_fallback");
    assert!(has_line(&stdout(&["meta", "penguins.parquet", "--raw"]), "num_rows: 344"));
}

#[test]
fn pages_are_listed_as_far_as_they_parse() {
    let text = stdout(&["pages", "penguins.parquet", "--columns", "species", "--row-groups", "0"]);
    assert!(has_line(&text, "44 128–171 none yes 0 Adelie Chinstrap"), "{text}");
    let (_folder, cut, _) = damaged("penguins.parquet", |bytes| bytes.truncate(700));
    let text = report(&["pages", &cut], 1);
    assert!(has_line(&text, "0 4 DICTIONARY_PAGE") && text.contains("cut off"), "{text}");
    assert!(stderr(&["meta", &cut], 1).contains("lamella salvage --like"));
}

#[test]
fn pages_and_dump_succeed_where_verify_finds_only_a_quirk() {
    let chunk = parse(&stdout(&["meta", "penguins.parquet", "--raw", "--json"]));
    let child = |node: &Value, name: &str| {
        let mut children = node["children"].as_array().unwrap().iter();
        children.find(|child| child["name"] == name).unwrap().clone()
    };
    let path = ["row_groups", "[0]", "columns", "[0]", "column_index_offset"];
    let offset = path.iter().fold(chunk, |node, name| child(&node, name))["link"].as_u64().unwrap();
    let (_folder, file, _) = damaged("penguins.parquet", |bytes| bytes[offset as usize] = 0);
    assert!(stdout(&["verify", &file]).contains("no errors, 1 quirk"));
    assert!(stdout(&["pages", &file]).contains("quirk: the page index does not parse"));
    stdout(&["dump", &file, "--column", "species"]);
}

#[test]
fn verify_keeps_to_the_limit_on_a_row() {
    let text = report(&["verify", "nested.pyarrow.v1.parquet", "--max-row-bytes", "40"], 1);
    assert!(text.contains("over the limit `row_bytes` of 40"), "{text}");
}

#[cfg(unix)]
#[test]
fn what_is_salvaged_from_a_private_file_is_private_and_plainly_encoded() {
    use std::os::unix::fs::PermissionsExt;

    let (_folder, input, output) = damaged("delta.pyarrow.v1.parquet", |_| {});
    fs::set_permissions(&input, fs::Permissions::from_mode(0o600)).unwrap();
    stdout(&["salvage", &input, &output]);
    assert_eq!(fs::metadata(&output).unwrap().permissions().mode() & 0o077, 0);
    let pages = stdout(&["pages", &output]);
    assert!(!pages.contains("DELTA") && !pages.contains("SPLIT"), "{pages}");
}

#[test]
fn salvage_keeps_int96_and_the_codec() {
    for (fixture, kept) in [("int96.pyarrow.parquet", "INT96"), ("gzip.pyarrow.v1.parquet", "GZIP")]
    {
        let (_folder, input, output) = damaged(fixture, |_| {});
        stdout(&["salvage", &input, &output]);
        assert!(stdout(&["meta", &output, "--json"]).contains(kept), "{fixture}");
        assert_eq!(stdout(&["cat", &output]), stdout(&["cat", &input]));
    }
}

#[test]
fn dump_shows_levels_beside_records() {
    let text = stdout(&["dump", "nested.pyarrow.v1.parquet", "--column", "list", "--page", "1"]);
    assert!(
        has_line(&text, "0 0 1 (list.list is empty) []") && has_line(&text, "1 [1, null, 2]"),
        "{text}"
    );
    assert!(
        stderr(&["dump", "nested.pyarrow.v1.parquet", "--column", "struct"], 1)
            .contains("struct.x")
    );
    assert!(
        stderr(&["dump", "penguins.parquet", "-c", "species", "--page", "9"], 1)
            .contains("no page 9")
    );
}

#[test]
fn bloom_gives_a_verdict() {
    let ask = |value| {
        parse(&stdout(&[
            "bloom",
            "nested.duckdb.v1.parquet",
            "--column",
            "required_elements",
            value,
            "--json",
        ]))
    };
    assert_eq!([&ask("2")[0]["verdict"], &ask("-7")[0]["verdict"]], ["maybe", "absent"]);
}

#[test]
fn verify_goes_through_every_file() {
    let (_folder, bad, missing) = damaged("plain.pyarrow.v1.parquet", |bytes| bytes[100] ^= 1);
    let text = report(&["verify", &bad, &missing, "penguins.parquet"], 1);
    assert!(
        text.contains(r#"error: row group 0, column "id", page 0, byte 4: checksum mismatch"#),
        "{text}"
    );
    assert!(
        text.contains("out.parquet: 1 error") && text.contains("penguins.parquet: no errors"),
        "{text}"
    );
    assert_eq!(parse(&stdout(&["verify", "penguins.parquet", "--json"]))["findings"], json!([]));
}

#[test]
fn salvage_says_by_its_status_how_much_it_got() {
    let (_folder, input, output) = damaged("plain.pyarrow.v1.parquet", |bytes| bytes[100] ^= 1);
    let before = fs::read(&input).unwrap();
    assert!(stderr(&["salvage", &input, &input], 1).contains("exists"));
    let json = parse(&report(&["salvage", &input, &output, "--json"], 3));
    assert_eq!(json["dropped"], json!([{ "start": 0, "end": 90 }]));
    let rows = |args: &[&str]| stdout(&[&["cat", "--format", "jsonl"], args].concat());
    assert_eq!(rows(&[&output]), rows(&["plain.pyarrow.v1.parquet", "--offset", "90"]));
    assert_eq!(fs::read(&input).unwrap(), before);

    let (_folder, input, output) = damaged("penguins.parquet", |bytes| bytes.truncate(2990));
    assert!(stderr(&["salvage", &input, &output], 1).contains("--like"));
    assert!(
        stdout(&["salvage", &input, &output, "--like", "penguins.parquet"])
            .contains("all 344 rows")
    );
    assert_eq!(rows(&[&output]), rows(&["penguins.parquet"]));

    let (_folder, input, output) = damaged("penguins.parquet", |bytes| bytes.truncate(300));
    assert!(
        report(&["salvage", &input, &output, "--like", "penguins.parquet"], 1).contains("Nothing")
    );
    assert!(!fs::exists(output).unwrap());
}

//! `--where`, `--rows` and `explain`.

mod common;

use common::{stderr, stdout};
use serde_json::{Value, json};

#[test]
fn cat_prints_the_matching_rows_with_their_numbers() {
    let cat = |more: &[&str]| {
        stdout(&[&["cat", "penguins.parquet", "-f", "csv", "-c", "species"], more].concat())
    };
    assert_eq!(cat(&["--where", "flipper_length_mm > 230"]), "species\nGentoo\n");
    let rows =
        cat(&["--rows", "343,151..153", "--row-numbers", "--where", "species NOT LIKE 'C%'"]);
    assert_eq!(rows, "species,row_number\nAdelie,151\nGentoo,343\n");
}

#[test]
fn explain_says_what_each_source_did() {
    let explain = ["explain", "penguins.parquet", "--where", "species = 'Gentoo'"];
    let text = stdout(&explain);
    for line in [
        "row group 0: all 172 rows skipped\n  statistics    species: no row matches\n",
        "statistics     skipped 172 rows in 1 of 2 row groups\n",
        "rows returned  124 of 344\n",
    ] {
        assert!(text.contains(line), "{text}");
    }
    let report: Value =
        serde_json::from_str(&stdout(&[&explain[..], &["--json"]].concat())).unwrap();
    let findings = json!([{ "column": "species", "outcome": "no_row" }]);
    let step = json!({ "pruner": "statistics", "rows_skipped": 172, "findings": findings });
    assert_eq!(report["row_groups"][0]["steps"], json!([step]));
}

#[test]
fn a_bad_filter_is_explained() {
    let scan = |sql, status| stderr(&["scan", "penguins.parquet", "--where", sql], status);
    assert!(scan("species = Gentoo", 2).contains("text goes in single quotes"));
    assert!(scan("specis = 'Gentoo'", 1).contains("did you mean \"species\"?"));
    assert!(scan("flipper_length_mm > 'long'", 1).contains("it takes a number"));
}

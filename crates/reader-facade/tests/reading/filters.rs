//! What filters skip, and how they combine with the rest of a scan. That they return the right rows
//! of every file is tested in `spec-tests`.

use lamella::{Filter, Outcome, Pruner, Scan, StringLayout, col};

use crate::{fixture, rows, text};

fn penguins(sql: &str) -> Scan {
    fixture("penguins.parquet").scan().filter(sql.parse::<Filter>().unwrap())
}

/// The rows that each row group lost to pruning.
fn skipped(scan: Scan) -> Vec<u64> {
    scan.explain().unwrap().row_groups.iter().map(|group| group.rows_skipped()).collect()
}

#[test]
fn adelie_and_gentoo_each_skip_a_row_group_and_chinstrap_none() {
    for (species, count, lost) in
        [("Adelie", 152, [0, 172]), ("Gentoo", 124, [172, 0]), ("Chinstrap", 68, [0, 0])]
    {
        let scan = penguins(&format!("species = '{species}'"));
        assert_eq!(rows(scan.clone().columns(["species"])), vec![species; count]);
        assert_eq!(skipped(scan.pruners([Pruner::Statistics])), lost);
    }
}

#[test]
fn a_dictionary_rules_out_what_lies_between_the_bounds() {
    let scan = penguins("species = 'Bdelie'");
    assert_eq!(skipped(scan.clone().pruners([Pruner::Statistics])), [0, 172]);
    let explanation = scan.pruners([Pruner::Dictionary]).explain().unwrap();
    assert!(
        explanation
            .row_groups
            .iter()
            .all(|group| group.steps[0].findings[0].outcome == Outcome::NoRow)
    );
    assert_eq!(explanation.pages_decoded, 2, "one dictionary for each row group");
}

#[test]
fn rows_come_by_number_and_carry_their_numbers() {
    let scan = fixture("penguins.parquet").scan().columns(["species"]).row_numbers("row");
    assert_eq!(
        rows(scan.clone().take([343, 0, 172, 0])),
        ["Adelie|0", "Chinstrap|172", "Gentoo|343"]
    );
    let ranges = scan.clone().row_ranges([151..153, 342..999]);
    assert_eq!(rows(ranges.clone()), ["Adelie|151", "Chinstrap|152", "Gentoo|342", "Gentoo|343"]);
    assert_eq!(rows(ranges.filter(col("species").lt("D"))), ["Adelie|151", "Chinstrap|152"]);

    let message = |scan: Scan| scan.collect().unwrap_err().to_string();
    assert!(
        message(scan.clone().take([344]))
            .ends_with("there is no row 344: the file has 344, numbered from 0")
    );
    assert!(message(scan.clone().row_numbers("species")).contains("another column"));
    assert!(message(scan.filter(col("Species").eq("x"))).ends_with("did you mean \"species\"?"));
}

#[test]
fn offset_and_limit_count_matching_rows_and_stop_the_scan() {
    let scan = penguins("flipper_length_mm >= 200").row_numbers("row");
    let all = rows(scan.clone());
    assert_eq!(text(&scan.clone().offset(3).limit(40).collect().unwrap()), all[3..43]);
    let pages = |scan: Scan| scan.explain().unwrap().pages_decoded;
    assert!(pages(scan.clone().limit(1)) < pages(scan.clone()) / 2);
    assert_eq!(pages(scan.limit(0)), 0);
}

#[test]
fn a_tested_column_keeps_to_the_bytes_of_a_batch() {
    let scan =
        penguins("species != 'Adelie' AND flipper_length_mm > 190").strings(StringLayout::Offsets);
    let small = scan.clone().batch_bytes(200).collect().unwrap();
    assert!(small.iter().all(|batch| batch.num_rows() <= 200 / "Gentoo".len()));
    assert_eq!(text(&small), rows(scan));
}

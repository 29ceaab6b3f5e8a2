//! What filters skip, and how they combine with the rest of a scan. That they return the right rows
//! of every file is tested in `spec-tests`.

use lamella::page::Encoding::{Plain, RleDictionary};
use lamella::schema::Repetition::{Optional, Required};
use lamella::{Filter, Outcome, Pruner, Scan, StringLayout, col};

use crate::build::{File, Page, int32, ints, levels};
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

#[test]
fn a_column_is_tested_through_runs_nulls_a_second_dictionary_and_plain_pages() {
    let indexed = |present: &[u8], indexes: &[u32]| {
        let mut values = Vec::new();
        lamella_dictionary::encode(indexes, &mut values);
        Page::v1(present.len() as i32, RleDictionary, &[levels(1, present)], values)
    };
    let pages = [
        Page::dictionary(2, ints(&[10, 20])),
        indexed(&[1; 400], &[[0; 200], [1; 200]].concat()),
        indexed(&[1, 0, 1], &[1, 0]),
        Page::dictionary(2, ints(&[20, 10])),
        indexed(&[1, 1], &[0, 1]),
        Page::v1(3, Plain, &[levels(1, &[1, 0, 1])], ints(&[10, 20])),
    ];
    let scan =
        File::new([int32(Optional)]).group(408, &[&pages]).scan().leaves([]).row_numbers("#");
    let kept =
        |filter| rows(scan.clone().filter(filter).row_ranges([198..202, 400..408])).join(" ");
    assert_eq!(kept(col("n").eq(20)), "200 201 400 403 407");
    assert_eq!(kept(col("n").eq(10).or(col("n").is_null())), "198 199 401 402 404 405 406");
}

#[test]
fn small_pages_are_read_in_stretches_and_those_with_no_row_not_at_all() {
    let pages = Vec::from_iter(Vec::from_iter(0..3000).chunks(20).map(Page::of));
    let file = File::new([int32(Required)]).group(3000, &[&pages]);
    let wanted = Vec::from_iter((5..1000).chain(1020..2000).step_by(7).chain([2950]));
    for bytes in [1 << 20, 600] {
        let scan = file.scan().take(wanted.clone()).batch_bytes(bytes);
        assert_eq!(rows(scan.clone()), Vec::from_iter(wanted.iter().map(u64::to_string)));
        assert_eq!(scan.explain().unwrap().pages_decoded, 100);
    }
}

#[test]
fn the_rows_scanned_reach_the_total_however_few_are_kept() {
    for sql in ["species = 'Bdelie'", "flipper_length_mm = 200", "species = 'Gentoo'"] {
        let mut batches = penguins(sql).batches().unwrap();
        batches.by_ref().for_each(drop);
        assert_eq!(batches.metrics().rows_scanned, batches.total_rows());
    }
}

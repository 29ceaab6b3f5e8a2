//! One filter for many files.

use std::sync::Arc;

use arrow_array::*;
use lamella_predicate::{Filter, col};

use crate::common::{batch, kept};

#[test]
fn a_file_may_lack_a_column_or_hold_it_constant() {
    let rows = batch(Int32Array::from(vec![1, 2]));
    let filter: Filter = "x = 1 OR NOT year >= 2024 OR (x = 2 AND year IS NULL)".parse().unwrap();
    for (year, expected) in [(Some(2023), &[0, 1][..]), (Some(2024), &[0]), (None, &[0, 1])] {
        let folder =
            RecordBatch::try_from_iter([("year", Arc::new(Int64Array::from(vec![year])) as _)]);
        assert_eq!(kept(&rows, &filter.with_constants(&folder.unwrap()).unwrap()), expected);
    }
    let filter = col("x").eq(1).or(!col("year").eq(1));
    assert_eq!(kept(&rows, &filter.with_nulls(|column| *column == col("year"))), [0]);
}

/// What `sql` comes to in a folder named `x=text`.
fn in_folder(text: &str, sql: &str) -> Result<bool, String> {
    let filter: Filter = sql.parse().unwrap();
    let decided = filter.with_constants(&batch(StringArray::from(vec![text])));
    let decided = decided.map_err(|error| error.to_string())?;
    Ok(kept(&batch(NullArray::new(1)), &decided) == [0])
}

#[test]
fn a_partition_is_compared_as_a_number_or_a_moment() {
    for (text, sql, passes) in [
        ("01", "x = 1", true),
        ("01", "x IN (1, 2)", true),
        ("01", "x NOT IN (2, NULL)", false),
        ("01", "x = '1'", false),
        ("9.5", "x >= 10", false),
        ("100.25", "x >= 10", true),
        ("9007199254740993", "x = 9007199254740992", false),
        ("True", "x", true),
        ("2024-01-02", "x >= TIMESTAMP '2024-01-02 00:00:00'", true),
        ("2024-01-02", "x = '2024-01-02T00:00'", true),
        ("2024-1-10", "x > DATE '2024-01-09'", true),
        ("2024-01-02 01:00:00+01:00", "x = TIMESTAMP '2024-01-02 00:00Z'", true),
        ("2024-01", "x < '2024-01-02'", true),
        ("2024-01-02", "x LIKE '2024-%'", true),
    ] {
        assert_eq!(in_folder(text, sql), Ok(passes), "{sql} for {text}");
    }
    assert!(in_folder("all", "x > 2").unwrap_err().contains("the value 'all'"));
    assert!(in_folder("2024-01", "x > DATE '2024-01-02'").is_err());
}

/// The rows of `file` that `sql` keeps, when the file is part of a table whose column is `table`.
fn kept_in_table(table: impl Array + 'static, file: impl Array + 'static, sql: &str) -> Vec<usize> {
    let filter: Filter = sql.parse().unwrap();
    let pinned = filter.pinned_to(&batch(table).schema()).unwrap();
    kept(&batch(file), &pinned.to_string().parse().unwrap())
}

#[test]
fn a_pinned_filter_means_the_same_in_every_file() {
    let hours = |zone: &str| TimestampSecondArray::from(vec![0, 3_600, 18_000]).with_timezone(zone);
    assert_eq!(kept_in_table(hours("UTC"), hours("+05:00"), "x = '1970-01-01 05:00'"), [2]);
    assert_eq!(kept_in_table(hours("Europe/Paris"), hours("UTC"), "x = '1970-01-01 02:00'"), [1]);
    assert_eq!(kept_in_table(hours("-05:00"), hours("UTC"), "x IN ('1970-01-01')"), [2]);
    assert_eq!(kept_in_table(hours("-05:00"), hours("UTC"), "x = '1970-01-01 00:00Z'"), [0]);

    let microseconds = DurationMicrosecondArray::from(vec![0]);
    let milliseconds = DurationMillisecondArray::from(vec![2, 2_000]);
    assert_eq!(kept_in_table(microseconds, milliseconds, "x = 2000"), [0]);

    // Widened, the 32-bit float that is nearest to 0.1 is a little more than it.
    let doubles = || Float64Array::from(vec![0.0]);
    let singles = || Float32Array::from(vec![0.1, 0.5]);
    assert_eq!(kept_in_table(doubles(), singles(), "x IN (0.1, 0.5)"), [1]);
    assert_eq!(kept_in_table(doubles(), singles(), "x > 0.1"), [0, 1]);
}

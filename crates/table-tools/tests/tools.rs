//! Each tool, on tables in memory.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::*;
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field};
use lamella::{Dataset, DatasetScan, ParquetFile, col};
use lamella_table_tools::{ColumnStats, SchemaDifference, diff, sample, stats, tail};
use lamella_value_text::print;
use lamella_writer::{Options, Writer};

fn shared(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}

/// The columns as a table of files that have `file_rows` each.
fn table(columns: Vec<(&str, ArrayRef)>, file_rows: usize) -> DatasetScan {
    let columns = columns.into_iter().map(|(name, array)| (name, array, true));
    let batch = RecordBatch::try_from_iter_with_nullable(columns).unwrap();
    let files = (0..batch.num_rows()).step_by(file_rows).map(|start| {
        let options = Options::default().row_group_rows(file_rows.div_ceil(3));
        let mut writer = Writer::new(Vec::new(), batch.schema(), &options).unwrap();
        writer.write(&batch.slice(start, file_rows.min(batch.num_rows() - start))).unwrap();
        ParquetFile::from_bytes(writer.into_inner().unwrap()).unwrap()
    });
    Dataset::from_files(files).unwrap().scan()
}

fn ids(count: i64, file_rows: usize) -> DatasetScan {
    table(vec![("id", shared(Int64Array::from_iter_values(0..count)))], file_rows)
}

fn values(batches: impl IntoIterator<Item = lamella::Result<RecordBatch>>) -> Vec<i64> {
    let of_batch =
        |batch: RecordBatch| batch.column(0).as_primitive::<Int64Type>().values().to_vec();
    batches.into_iter().flat_map(|batch| of_batch(batch.unwrap())).collect()
}

#[test]
fn the_tail_spans_files_and_follows_the_filter() {
    let last = |scan, rows| values(tail(scan, rows).unwrap().batches().unwrap());
    assert_eq!(last(ids(101, 50), 3), [98, 99, 100]);
    assert_eq!(last(ids(101, 50).filter(col("id").lt(51)), 2), [49, 50]);
    assert_eq!(last(ids(2, 50), 9), [0, 1]);
}

#[test]
fn a_sample_is_even_and_repeats_with_its_seed() {
    for scan in [ids(40, 7), ids(40, 40), ids(90, 25).filter(col("id").lt(40))] {
        let mut times_chosen = [0; 40];
        for seed in 0..200 {
            let rows = values(sample(scan.clone(), 10, Some(seed)).unwrap());
            assert!(rows.len() == 10 && rows.is_sorted_by(|a, b| a < b), "{rows:?}");
            for row in rows {
                times_chosen[row as usize] += 1;
            }
        }
        assert!(times_chosen.iter().all(|times| (25..75).contains(times)), "{times_chosen:?}");
        let seeded = || values(sample(scan.clone(), 5, Some(1)).unwrap());
        assert_eq!(seeded(), seeded());
        assert_eq!(values(sample(scan, 99, None).unwrap()).len(), 40);
    }
}

fn summary(column: &ColumnStats) -> String {
    let text = |bound: &Option<ArrayRef>| match bound {
        Some(bound) => print::text(&column.field, bound, 0).unwrap().unwrap(),
        None => "-".into(),
    };
    let ColumnStats { nulls, nans, distinct, .. } = column;
    format!(
        "{} {nulls} {nans} {}..{} {distinct:?}",
        column.name(),
        text(&column.min),
        text(&column.max)
    )
}

#[test]
fn stats_are_exact_for_every_field() {
    let long = |end: &str| format!("more than twelve bytes {end}");
    let member = Field::new("x", DataType::UInt8, false);
    let members = vec![shared(UInt8Array::from(vec![200, 0, 3, 3]))];
    let nulls = NullBuffer::from(vec![true, false, true, true]);
    let lists = [Some(vec![Some(5), None]), None, Some(vec![]), Some(vec![Some(-1)])];
    let categories = [Some("b"), None, Some("a"), Some("b")];
    let columns = vec![
        ("f", shared(Float64Array::from(vec![f64::NAN, -0.0, 0.0, -2.5]))),
        (
            "t",
            shared(StringArray::from(vec![
                Some(long("b")),
                None,
                Some(long("é")),
                Some(long("a")),
            ])),
        ),
        ("b", shared(BooleanArray::from(vec![None, None, Some(true), None]))),
        ("d", shared(DictionaryArray::<Int32Type>::from_iter(categories))),
        ("s", shared(StructArray::new(vec![member].into(), members, Some(nulls)))),
        ("l", shared(ListArray::from_iter_primitive::<Int32Type, _, _>(lists))),
    ];
    for file_rows in [1, 4] {
        let found = stats(table(columns.clone(), file_rows)).unwrap();
        assert_eq!(found.rows, 4);
        assert!(found.columns.iter().all(|column| column.stored_bytes > 0));
        let expected = [
            "f 0 1 -2.5..-0.0 Some(3)",
            &format!("t 1 0 {}..{} Some(3)", long("a"), long("é")),
            "b 3 0 true..true Some(1)",
            "d 1 0 a..b Some(2)",
            "s 1 0 -..- None",
            "s.x 1 0 3..200 Some(2)",
            "l 1 0 -..- None",
            "l.element 1 0 -1..5 Some(2)",
        ];
        let summaries = found.columns.iter().map(|it| summary(it).replace("..0.0", "..-0.0"));
        assert_eq!(summaries.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn distinct_values_are_estimated_closely() {
    for count in [300, 20_000, 150_000] {
        let numbers = Int64Array::from_iter_values((0..count).map(|number| number << 20));
        let texts =
            StringArray::from_iter_values((0..count).map(|number| format!("user-{number}")));
        let scan = table(vec![("n", shared(numbers)), ("t", shared(texts))], 100_000);
        for column in stats(scan).unwrap().columns {
            let ratio = column.distinct.unwrap() as f64 / count as f64;
            assert!((0.96..=1.0).contains(&ratio), "{} of {count}: {ratio}", column.name());
        }
    }
}

#[test]
fn layouts_and_boundaries_are_no_difference() {
    let texts =
        || (0..100).map(|row| (row % 7 > 0).then_some(["short", "longer than twelve"][row % 2]));
    let floats = |nan: f64| shared(Float64Array::from(vec![nan; 100]));
    let left = vec![("t", shared(StringArray::from_iter(texts()))), ("f", floats(f64::NAN))];
    let right = vec![
        ("t", shared(DictionaryArray::<Int32Type>::from_iter(texts()))),
        ("f", floats(-f64::NAN)),
    ];
    let found = diff(table(left, 100), table(right, 13), 10).unwrap();
    assert!(found.is_empty(), "{found:?}");
}

#[test]
fn each_kind_of_difference_is_found() {
    let lists = |last| {
        shared(ListArray::from_iter_primitive::<Int32Type, _, _>(
            [1, 2, last].map(|it| Some([Some(it)])),
        ))
    };
    let texts =
        |last| shared(StringArray::from(vec![Some(""), Some("a long text, and the same"), last]));
    let left = vec![
        ("n", shared(Int32Array::from(vec![Some(1), None, Some(3)]))),
        ("f", shared(Float64Array::from(vec![0.0, 1.0, 2.0]))),
        ("l", lists(3)),
        ("t", texts(Some("a long text, ending in a"))),
        ("gone", lists(0)),
    ];
    let right = vec![
        ("f", shared(Float64Array::from(vec![-0.0, 1.0, 2.0]))),
        ("n", shared(Int64Array::from(vec![1, 0, 3]))),
        ("l", lists(4)),
        ("t", texts(Some("a long text, ending in b"))),
    ];
    let found = diff(table(left, 2), table(right, 9), 3).unwrap();
    let widened =
        SchemaDifference::Type { column: "n".into(), left: "int32".into(), right: "int64".into() };
    assert_eq!(
        found.schema,
        [widened, SchemaDifference::OnlyLeft("gone".into()), SchemaDifference::Order]
    );
    let cells =
        found.cells.iter().map(|it| format!("{} {} {} {}", it.row, it.column, it.left, it.right));
    assert_eq!(cells.collect::<Vec<_>>(), ["0 f 0.0 -0.0", "1 n null 0", "2 l [3] [4]"]);
    assert_eq!(found.differing_rows, 3);
    assert_eq!(found.differing_columns.len(), 4);

    let longer = diff(ids(10, 4), ids(12, 5), 1).unwrap();
    assert_eq!([longer.left_rows, longer.right_rows, longer.differing_rows], [10, 12, 0]);
    assert!(!longer.is_empty());
}

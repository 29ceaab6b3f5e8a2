use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, Int64Type};
use arrow_array::{
    DictionaryArray, Float64Array, Int8Array, ListArray, StringArray, StringViewArray,
};
use arrow_schema::{Field, Schema};
use lamella_dataset_writer::{Sorter, SorterOptions};
use lamella_writer::SortKey;

use super::*;

fn sorted(table: &RecordBatch, keys: &[SortKey], memory_bytes: usize) -> Vec<RecordBatch> {
    let options = SorterOptions::default().memory_bytes(memory_bytes);
    let mut sorter = Sorter::new(&table.schema(), keys, options).unwrap();
    for piece in pieces(table, table.num_rows().div_ceil(70)) {
        sorter.push(&piece).unwrap();
    }
    let mut batches = Vec::new();
    let keep = |batch| {
        batches.push(batch);
        Ok(())
    };
    sorter.finish(keep).unwrap();
    batches
}

fn first_column(batches: &[RecordBatch]) -> Vec<i64> {
    let values = batches.iter().flat_map(|it| it.column(0).as_primitive::<Int64Type>().values());
    values.copied().collect()
}

#[test]
fn the_order_is_that_of_a_stable_sort_in_any_memory() {
    const ROWS: i64 = 36_000;
    let group = |row| Some(scramble(row) % 5 - 2).filter(|&group| group != 0);
    // Long common starts, and many ties.
    let name = |row| {
        format!("{}{}", "x".repeat(scramble(row + 7) as usize % 3 * 40), scramble(row * 3) % 400)
    };
    let table = batch([
        ("row", integers(0..ROWS)),
        ("group", Arc::new(Int64Array::from_iter((0..ROWS).map(group)))),
        ("name", Arc::new(StringViewArray::from_iter_values((0..ROWS).map(name)))),
    ]);
    let keys =
        [SortKey { column: "group".into(), descending: true, nulls_first: false }, "name".into()];
    let mut expected: Vec<_> = (0..ROWS).collect();
    expected.sort_by_cached_key(|&row| (std::cmp::Reverse(group(row)), name(row)));
    // In memory, in a few runs, and in more runs than are merged at once.
    for memory_bytes in [1 << 30, 2 << 20, 1] {
        let rows = if memory_bytes == 1 { 700 } else { ROWS };
        let found = first_column(&sorted(&table.slice(0, rows as usize), &keys, memory_bytes));
        assert!(found.iter().eq(expected.iter().filter(|&&row| row < rows)), "{memory_bytes}");
    }
}

#[test]
fn nan_comes_last_and_the_zeros_tie() {
    let floats = Float64Array::from(vec![Some(-f64::NAN), None, Some(0.0), Some(-0.0), Some(-1.0)]);
    let table = batch([("row", integers(0..5)), ("x", Arc::new(floats))]);
    assert_eq!(first_column(&sorted(&table, &["x".into()], 1 << 20)), [4, 2, 3, 0, 1]);
}

#[test]
fn categories_and_lists_come_through_a_spill_whole() {
    let labels = StringArray::from(vec!["low", "unused", "high"]);
    let keys = Int8Array::from_iter_values((0..1_000).map(|row| if row < 600 { 2 } else { 0 }));
    let lists = ListArray::from_iter_primitive::<Int64Type, _, _>(
        (0..1_000).map(|row| Some([Some(row), None])),
    );
    let columns: Vec<ArrayRef> = vec![
        integers((0..1_000).rev()),
        Arc::new(DictionaryArray::<Int8Type>::new(keys, Arc::new(labels.clone()))),
        Arc::new(lists),
    ];
    let fields = ["n", "level", "list"].into_iter().zip(&columns);
    let fields = fields.map(|(name, it)| {
        Field::new(name, it.data_type().clone(), true).with_dict_is_ordered(true)
    });
    let table =
        RecordBatch::try_new(Schema::new(fields.collect::<Vec<_>>()).into(), columns).unwrap();

    let folder = TempDir::new().unwrap();
    let options = DatasetWriterOptions::default().sort_by(["n"]).memory_bytes(1);
    let mut writer = DatasetWriter::create(folder.path(), table.schema(), &options).unwrap();
    for piece in pieces(&table, 300) {
        writer.write(&piece).unwrap();
    }
    writer.finish().unwrap();

    let batches = read(&folder);
    assert!(text(&batches).iter().eq(text(&[table]).iter().rev()));
    assert_eq!(
        batches[0].column(1).as_dictionary::<Int8Type>().values().as_string::<i32>(),
        &labels
    );
    let file = Dataset::open(folder.path()).unwrap().files().next().unwrap().unwrap();
    assert_eq!(file.footer().decode_row_group(0).unwrap().sorting_columns.unwrap().len(), 1);
}

#[test]
fn integers_of_any_range_sort_in_each_direction() {
    for (least, step) in [(-3, 1), (i64::MIN, 1), (i64::MAX - 6, 1), (i64::MIN / 2, 1 << 60)] {
        let key = |row| Some(scramble(row) % 7).filter(|&it| it != 3).map(|it| least + it * step);
        let keys = Arc::new(Int64Array::from_iter((0..500).map(key)));
        let table = batch([("row", integers(0..500)), ("key", keys)]);
        for (descending, nulls_first) in
            [(false, false), (false, true), (true, false), (true, true)]
        {
            let sign = if descending { -1 } else { 1 };
            let mut expected: Vec<_> = (0..500).collect();
            expected.sort_by_key(|&row| {
                (key(row).is_some() == nulls_first, key(row).map(|it| sign * i128::from(it)))
            });
            let keys = [SortKey { column: "key".into(), descending, nulls_first }];
            assert_eq!(first_column(&sorted(&table, &keys, 1 << 20)), expected);
        }
    }
}

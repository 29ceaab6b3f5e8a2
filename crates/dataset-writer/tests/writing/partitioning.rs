use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_schema::DataType::*;
use arrow_schema::{Field, TimeUnit};
use lamella_value_text::parse;

use super::*;

fn by_k() -> DatasetWriterOptions {
    DatasetWriterOptions::default().partition_by(["k"])
}

#[test]
fn a_partition_value_reads_back_as_it_was() {
    let odd = [
        "NULL",
        "null",
        "__HIVE_DEFAULT_PARTITION__",
        "",
        "a/b=c",
        "..",
        "100%",
        "%41",
        "é ü",
        "a\nb",
    ];
    let cases: &[(_, &[&str])] = &[
        (Utf8, &["1", "2"]),
        (Utf8, &["1", "NULL"]),
        (Utf8, &["2024-01-01", "true"]),
        (Utf8, &odd),
        (Int8, &["-1", "7"]),
        (UInt64, &["18446744073709551615"]),
        (Float64, &["1", "2", "NaN", "-Infinity", "1e300"]),
        (Float32, &["0.1"]),
        (Decimal128(5, 2), &["1.50", "-0.01"]),
        (Boolean, &["true", "false"]),
        (Date32, &["2024-02-29"]),
        (Timestamp(TimeUnit::Millisecond, Some("+01:00".into())), &["2024-02-29T10:00:00.5Z"]),
        (Time64(TimeUnit::Microsecond), &["10:00:00"]),
        (Binary, &["00ff"]),
    ];
    for (data_type, values) in cases {
        let texts = values.iter().copied().map(Some).chain([None]);
        let keys = parse::array(texts, &Field::new("k", data_type.clone(), true)).unwrap();
        let table = batch([("n", integers(0..keys.len() as i64)), ("k", keys)]);
        let folder = TempDir::new().unwrap();
        write(&folder, &table, &by_k()).unwrap();

        let batches = read(&folder);
        assert_eq!(batches[0].column(1).data_type(), data_type);
        let mut rows = text(&batches);
        let mut expected = text(&[table]);
        rows.sort();
        expected.sort();
        assert_eq!(rows, expected);
    }
}

#[test]
fn each_partition_keeps_its_rows_in_order_in_little_memory() {
    const ROWS: i64 = 60_000;
    let scattered: fn(i64) -> i64 = |row| scramble(row) % 700;
    let skewed = |row| if row % 2 == 0 { 0 } else { scramble(row) % 300 };
    let in_order = |row| row / 1_500;
    for key_of in [scattered, skewed, in_order, |row| row % 3] {
        let table = batch([("n", integers(0..ROWS)), ("k", integers((0..ROWS).map(key_of)))]);
        let folder = TempDir::new().unwrap();
        let files = write(folder.path().join("t"), &table, &by_k().memory_bytes(1 << 20)).unwrap();
        assert_eq!(names_in(&folder), ["t"]);
        assert_eq!(files.len(), names_in(folder.path().join("t")).len());

        let mut expected: Vec<_> = (0..ROWS).collect();
        expected.sort_by_cached_key(|&row| format!("{}/", key_of(row)));
        let mut found = Vec::new();
        for batch in read(&folder) {
            let [rows, keys] =
                [0, 1].map(|it| batch.column(it).as_primitive::<Int64Type>().values());
            assert!(rows.iter().zip(keys).all(|(&row, &key)| key_of(row) == key));
            found.extend_from_slice(rows);
        }
        assert!(found == expected);
    }
}

#[test]
fn files_keep_to_their_size() {
    let table =
        batch([("n", integers(0..100_000)), ("noise", integers((0..100_000).map(scramble)))]);
    let folder = TempDir::new().unwrap();
    let files =
        write(&folder, &table, &DatasetWriterOptions::default().file_bytes(100_000)).unwrap();
    let sizes: Vec<_> = files.iter().map(|file| file.bytes).collect();
    assert!(sizes.len() > 3, "{sizes:?}");
    assert!(
        sizes[..sizes.len() - 1].iter().all(|size| (80_000..=120_000).contains(size)),
        "{sizes:?}"
    );
    assert!(text(&read(&folder)) == text(std::slice::from_ref(&table)));

    let folder = TempDir::new().unwrap();
    let options = DatasetWriterOptions::default().file_rows(50_000).file_name("f{i}.parquet");
    write(&folder, &table, &options).unwrap();
    assert_eq!(names_in(&folder), ["f0.parquet", "f1.parquet"]);
}

#[test]
fn files_of_rows_that_shrink_keep_to_their_size_on_any_threads() {
    let table = batch([("n", integers((0..400_000).map(|row| row * row)))]);
    for threads in [1, 4] {
        let options = DatasetWriterOptions::default().file_bytes(500_000).threads(threads);
        let files = write(TempDir::new().unwrap(), &table, &options).unwrap();
        let sizes: Vec<_> = files.iter().map(|file| file.bytes).collect();
        assert!(sizes.len() > 2, "{sizes:?}");
        let full = &sizes[..sizes.len() - 1];
        assert!(full.iter().all(|size| (400_000..=600_000).contains(size)), "{sizes:?}");
    }
}

#[test]
fn a_table_of_only_keys_or_of_no_rows_can_be_read() {
    let table = batch([("k", integers([1, 2, 1]))]);
    let folder = TempDir::new().unwrap();
    write(folder.path().join("keys"), &table, &by_k()).unwrap();
    assert_eq!(text(&read(folder.path().join("keys"))), ["1", "1", "2"]);

    write(folder.path().join("empty"), &table.slice(0, 0), &by_k()).unwrap();
    let schema = Dataset::open(folder.path().join("empty")).unwrap().scan().schema().unwrap();
    assert_eq!(schema.field(0).name(), "k");
}

#[test]
fn a_batch_of_another_type_is_refused() {
    let table = batch([("n", integers([1])), ("k", integers([1]))]);
    let folder = TempDir::new().unwrap();
    let mut writer = DatasetWriter::create(folder.path(), table.schema(), &by_k()).unwrap();
    let floats = Arc::new(arrow_array::Float64Array::from(vec![1.5]));
    assert!(writer.write(&batch([("n", floats), ("k", integers([1]))])).is_err());
}

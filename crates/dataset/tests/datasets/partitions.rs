use lamella::{DatasetOptions, Partitioning};

use super::*;

#[test]
fn values_get_a_type_only_if_nothing_is_lost() {
    let cases: &[(&[&str], &str, &[&str])] = &[
        (&["-1", "20", "__HIVE_DEFAULT_PARTITION__"], "Int32", &["-1", "20", "null"]),
        (&["1", "NULL"], "Int32", &["1", "null"]),
        (&["1", "5000000000"], "Int64", &["1", "5000000000"]),
        (&["007", "10"], "Utf8", &["007", "10"]),
        (&["+1", "-0"], "Utf8", &["+1", "-0"]),
        (&["123456789012345678901"], "Utf8", &["123456789012345678901"]),
        (&["1", "1.5", "1e%2B20"], "Float64", &["1.0", "1.5", "1e20"]),
        (&["1.1", "1.10"], "Utf8", &["1.1", "1.10"]),
        (&["1", "1.0"], "Utf8", &["1", "1.0"]),
        (&["1.5", "1E5"], "Utf8", &["1.5", "1E5"]),
        (&["false", "true"], "Boolean", &["false", "true"]),
        (&["2024-02-29"], "Date32", &["2024-02-29"]),
        (&["2023-02-29"], "Utf8", &["2023-02-29"]),
        (&["2020-01-01%2010%3A00%3A00.0005"], "Timestamp(µs)", &["2020-01-01T10:00:00.000500"]),
        (&["2020-01-01 10%3A00%3A00%2B01"], "Timestamp(µs, \"UTC\")", &["2020-01-01T09:00:00Z"]),
        (&["", "100%", "NULL", "a%20b%2Fc+%C3%A9%25"], "Utf8", &["", "100%", "NULL", "a b/c+é%"]),
    ];
    for (spelled, data_type, expected) in cases {
        let folder = folder(
            spelled.iter().zip(0..).map(|(value, n)| (format!("{n}/k={value}/a"), numbers(0..1))),
        );
        let scan = scan(&folder).columns(["k"]);
        assert_eq!(
            scan.schema().unwrap().field(0).data_type().to_string(),
            *data_type,
            "{spelled:?}"
        );
        assert_eq!(rows(scan), *expected);
    }
}

#[test]
fn only_folders_under_the_input_count() {
    let folder = folder([("a=1/_b=x/c=2/f", numbers(0..1))]);
    assert_eq!(rows(scan(&folder)), ["0|1|x|2"]);
    assert_eq!(rows(scan(folder.path().join("a=1"))), ["0|x|2"]);
    assert_eq!(rows(scan(folder.path().join("a=1/_b=x/*/f"))), ["0|2"]);
    let ignored = DatasetOptions::default().partitioning(Partitioning::Ignored);
    assert_eq!(rows(ignored.open([folder.path()]).unwrap().scan()), ["0"]);
}

#[test]
fn a_file_that_its_folder_rules_out_is_not_opened() {
    let null = "k=__HIVE_DEFAULT_PARTITION__/c";
    let folder =
        folder([("k=1/a", numbers(0..2)), ("k=2/b", b"damaged".to_vec()), (null, numbers(5..6))]);
    let kept = |filter| rows(scan(&folder).filter(sql(filter)));
    assert_eq!(kept("k != 2"), ["0|1", "1|1"]);
    assert_eq!(kept("k IS NULL OR k = 1 AND n = 1"), ["1|1", "5|null"]);
    assert_eq!(kept("NOT (k > 1 OR n = 0)"), ["1|1"]);
    assert!(kept("k = 3").is_empty());
    assert_says(scan(&folder).filter(sql("k = 1 OR n = 5")).collect(), &["k=2/b"]);
}

#[test]
fn a_column_may_be_only_in_files_that_are_ruled_out() {
    let folder = folder([("k=1/a", numbers(0..1)), ("k=2/b", words(&["x"]))]);
    assert_eq!(rows(scan(&folder).columns(["k", "s"]).filter(sql("k = 1"))), ["1|null"]);
}

#[test]
fn a_stored_column_outranks_its_folder() {
    let folder = folder([("s=1/a", words(&["1", "1b"])), ("s=2/b", numbers(0..1))]);
    assert_eq!(rows(scan(&folder)), ["1|null", "1b|null", "2|0"]);
    assert_eq!(rows(scan(&folder).columns(["s"]).filter(sql("s >= '1b'"))), ["1b", "2"]);
}

#[test]
fn several_inputs_keep_all_the_keys_in_their_paths() {
    let folder = folder([("y=1/d=1/f", numbers(0..1)), ("y=1/d=2/f", numbers(1..2))]);
    let read = |inputs: [&str; 2]| {
        let inputs = inputs.map(|input| folder.path().join(input));
        rows(DatasetOptions::default().open(inputs).unwrap().scan())
    };
    assert_eq!(read(["y=1/d=1/f", "y=1/d=2/f"]), ["0|1|1", "1|1|2"]);
    assert_eq!(read(["y=1/d=2", "y=1/d=2/../d=1"]), ["1|1|2", "0|1|1"]);
}

#[test]
fn numbers_and_moments_are_compared_as_such_whatever_the_columns_type() {
    let folder =
        folder([("m=02/at=2024-01-02/f", numbers(0..1)), ("m=11/at=2024-01-10/f", numbers(1..2))]);
    for style in [Partitioning::Typed, Partitioning::Text, Partitioning::Dictionary] {
        let dataset = DatasetOptions::default().partitioning(style).open([folder.path()]).unwrap();
        let kept = |filter| values(&dataset.scan().filter(sql(filter)).collect().unwrap());
        assert_eq!(kept("m = 2"), [0]);
        assert_eq!(kept("m > 9"), [1]);
        assert_eq!(kept("at >= TIMESTAMP '2024-01-02 00:00:00'"), [0, 1]);
    }
}

#[test]
fn folders_without_keys_take_given_names_and_types() {
    use arrow_schema::{DataType, Field};

    let folder = folder([("2012/01/f", numbers(0..1))]);
    let named = DatasetOptions::default().partition_names(["year", "month"]);
    let read = |data_type| {
        let options = named.clone().partition_types(vec![Field::new("month", data_type, true)]);
        options.open([folder.path()])?.scan().collect()
    };
    assert_eq!(text(&read(DataType::Int8).unwrap()), ["0|2012|1"]);
    assert_says(read(DataType::Date32), &["month=01 does not fit Date32"]);
}

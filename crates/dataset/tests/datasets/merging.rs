//! Files whose types and metadata differ.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{Array, BinaryArray, Int64Array, StringArray};
use arrow_schema::DataType::{self, *};
use arrow_schema::TimeUnit::{Microsecond, Millisecond, Nanosecond};
use arrow_schema::{Field, Schema};
use lamella::{DatasetOptions, Partitioning};
use serde_json::{Value, json};

use super::*;

/// A file whose column `x` has the one value that `text` spells.
fn value(text: &str, data_type: &DataType) -> Vec<u8> {
    let field = Field::new("x", data_type.clone(), true);
    file_of(vec![("x", lamella_value_text::parse::scalar(text, &field).unwrap())], &[])
}

fn pair(first: Vec<u8>, second: Vec<u8>) -> TempDir {
    folder([("a", first), ("b", second)])
}

fn entry(folder: &TempDir, key: &str) -> Value {
    let schema = scan(folder).schema().unwrap();
    schema.metadata().get(key).map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
}

#[test]
fn types_widen() {
    let cases = [
        (("-1", Int8), ("5000000000", Int64), Int64, ["-1", "5000000000"]),
        (("-1", Int8), ("255", UInt8), Int16, ["-1", "255"]),
        (("1", UInt8), ("70000", UInt32), UInt32, ["1", "70000"]),
        (("0.5", Float32), ("0.1", Float64), Float64, ["0.5", "0.1"]),
        (("3", Int64), ("0.5", Float32), Float64, ["3.0", "0.5"]),
        (
            ("123.4", Decimal128(4, 1)),
            ("0.001", Decimal128(4, 3)),
            Decimal128(6, 3),
            ["123.400", "0.001"],
        ),
        (("7", Int32), ("0.25", Decimal128(3, 2)), Decimal128(12, 2), ["7.00", "0.25"]),
        (
            ("01:00:00", Time32(Millisecond)),
            ("01:00:00.000001", Time64(Microsecond)),
            Time64(Microsecond),
            ["01:00:00", "01:00:00.000001"],
        ),
    ];
    for ((first, first_type), (second, second_type), wider, expected) in cases {
        let folder = pair(value(first, &first_type), value(second, &second_type));
        assert_eq!(*scan(&folder).schema().unwrap().field(0).data_type(), wider);
        assert_eq!(rows(scan(&folder)), expected);
    }
}

#[test]
fn a_value_that_would_change_is_an_error() {
    let cases = [
        (value("9007199254740993", &Int64), value("0.5", &Float64)),
        (value("9223372036854775807", &Int64), value("0.5", &Float64)),
        (value("18446744073709551615", &UInt64), value("-1", &Int8)),
        (
            value("9999-12-31", &Timestamp(Millisecond, None)),
            value("2020-01-01", &Timestamp(Nanosecond, None)),
        ),
    ];
    for (first, second) in cases {
        assert_says(scan(pair(first, second).path()).collect(), &["/a: ", "\"x\"", "would change"]);
    }
}

#[test]
fn a_given_schema_is_followed_exactly() {
    let folder = folder([("a", value("2", &Float64))]);
    let schema =
        Arc::new(Schema::new(vec![Field::new("y", Utf8, true), Field::new("x", Int8, true)]));
    assert_eq!(rows(scan(&folder).with_schema(schema.clone())), ["null|2"]);
    fs::write(folder.path().join("b"), value("2.5", &Float64)).unwrap();
    assert_says(scan(&folder).with_schema(schema).collect(), &["would change"]);
}

#[test]
fn one_filter_means_one_moment_in_every_file() {
    let noon =
        |unit, zone: &str| value("2024-07-01T12:00:00Z", &Timestamp(unit, Some(zone.into())));
    let folder = pair(noon(Millisecond, "+01:00"), noon(Microsecond, "+05:00"));
    let count = |filter| scan(&folder).filter(sql(filter)).count().unwrap();
    assert_eq!(count("x = '2024-07-01 13:00'"), 2);
    assert_eq!(count("x = '2024-07-01 17:00'"), 0);
}

#[test]
fn int96_gets_the_unit_that_holds_the_values_of_all_files() {
    let int96 = |text, unit| {
        let field = Field::new("x", Timestamp(unit, None), true);
        let column = lamella_value_text::parse::scalar(text, &field).unwrap();
        let batch = RecordBatch::try_from_iter([("x", column)]).unwrap();
        file_with(batch, &[], &Options::default().int96_timestamps(true))
    };
    let far = || int96("9999-12-31", Microsecond);
    let fine = || int96("2020-01-01 00:00:00.000000001", Nanosecond);
    let read = |first, second| scan(pair(first, second).path()).collect();
    let with_far = read(int96("2020-01-01", Nanosecond), far()).unwrap();
    assert_eq!(text(&with_far), ["2020-01-01T00:00:00", "9999-12-31T00:00:00"]);
    let with_fine = read(int96("2020-01-01", Microsecond), fine()).unwrap();
    assert_eq!(text(&with_fine), ["2020-01-01T00:00:00", "2020-01-01T00:00:00.000000001"]);
    assert_says(read(far(), fine()), &["would change"]);
}

#[test]
fn json_beside_plain_text_is_plain_text() {
    let text: ArrayRef = Arc::new(StringArray::from(vec!["{}"]));
    let claim = HashMap::from([("ARROW:extension:name".to_owned(), "arrow.json".to_owned())]);
    let schema = Schema::new(vec![Field::new("x", Utf8, true).with_metadata(claim)]);
    let batch = RecordBatch::try_new(schema.into(), vec![text]).unwrap();
    let json = || file_with(batch.clone(), &[], &Options::default());
    let is_json = |folder| scan(&folder).schema().unwrap().field(0).extension_type_name().is_some();
    assert!(is_json(pair(json(), json())));
    assert!(!is_json(pair(json(), value("text", &Utf8))));
}

fn geometry(description: Value) -> Vec<u8> {
    let geo = json!({ "version": "1.1.0", "primary_column": "g", "columns": { "g": description } });
    file_of(
        vec![("g", Arc::new(BinaryArray::from_vec(vec![b"wkb"])))],
        &[("geo", &geo.to_string())],
    )
}

#[test]
fn geoparquet_describes_all_the_rows() {
    let points = json!({ "encoding": "WKB", "geometry_types": ["Point"], "bbox": [0, 5, 1, 6] });
    let lines =
        json!({ "encoding": "WKB", "geometry_types": ["LineString"], "bbox": [-3, 7, 0.5, 8] });
    let merged = json!({ "encoding": "WKB", "geometry_types": ["LineString", "Point"], "bbox": [-3, 5, 1, 8] });
    assert_eq!(
        entry(&pair(geometry(points.clone()), geometry(lines)), "geo")["columns"]["g"],
        merged
    );

    let mercator =
        json!({ "encoding": "WKB", "crs": { "id": { "authority": "EPSG", "code": 3857 } } });
    let clash = pair(geometry(points.clone()), geometry(mercator));
    assert_says(scan(&clash).schema(), &["\"g\" has another coordinate system", "/a", "/b"]);

    let bytes = file_of(vec![("g", Arc::new(BinaryArray::from_vec(vec![b"any"])))], &[]);
    assert_eq!(entry(&pair(geometry(points), bytes), "geo"), Value::Null);
}

fn frame(column: ArrayRef, dtype: &str, start: usize) -> Vec<u8> {
    let range = json!({ "kind": "range", "name": null, "start": start, "stop": start + column.len(), "step": 1 });
    let columns =
        ["x", "k"].map(|name| json!({ "name": name, "field_name": name, "numpy_type": dtype }));
    let pandas = json!({ "index_columns": [range], "columns": columns });
    file_of(vec![("x", column)], &[("pandas", &pandas.to_string())])
}

#[test]
fn pandas_keeps_only_the_index_and_the_dtypes_that_hold() {
    let integers = |start| frame(Arc::new(Int64Array::from(vec![1, 2])), "Int64", start);
    assert_eq!(entry(&pair(integers(0), integers(2)), "pandas")["index_columns"][0]["stop"], 4);
    assert_eq!(entry(&pair(integers(0), integers(0)), "pandas")["index_columns"], json!([]));

    let floats = frame(Arc::new(arrow_array::Float64Array::from(vec![0.5])), "float64", 2);
    assert_eq!(entry(&pair(integers(0), floats), "pandas")["columns"][0]["numpy_type"], "object");

    let partitioned = folder([("k=1/a", integers(0))]);
    let options = DatasetOptions::default().partitioning(Partitioning::Dictionary);
    let schema = options.open([partitioned.path()]).unwrap().scan().schema().unwrap();
    let pandas: Value = serde_json::from_str(schema.metadata().get("pandas").unwrap()).unwrap();
    assert_eq!(pandas["columns"][1]["numpy_type"], "object");
}

#[test]
fn other_entries_stay_unless_files_disagree() {
    let with = |entries| file_of(vec![("x", Arc::new(Int64Array::from(vec![1])))], entries);
    let folder = pair(
        with(&[("same", "1"), ("differs", "1")]),
        with(&[("same", "1"), ("differs", "2"), ("own", "3")]),
    );
    assert_eq!(
        ["same", "differs", "own"].map(|key| entry(&folder, key)),
        [json!(1), json!(null), json!(3)]
    );
}

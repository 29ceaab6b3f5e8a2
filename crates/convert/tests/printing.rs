//! The values that text formats tend to get wrong.

use std::sync::Arc;

use arrow_array::builder::{Int32Builder, MapBuilder, StringBuilder};
use arrow_array::types::{Int32Type, IntervalMonthDayNano};
use arrow_array::*;
use arrow_buffer::{OffsetBuffer, i256};
use arrow_schema::{DataType, Field};
use lamella_convert::export::TextFormat;

const CSV: TextFormat = TextFormat::Delimited { delimiter: b',' };

fn batch(array: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([("a", Arc::new(array) as ArrayRef)]).unwrap()
}

/// The values of the column `a`, joined by spaces, after a check that each line is JSON.
fn json(batch: &RecordBatch) -> String {
    let mut out = Vec::new();
    TextFormat::JsonLines.append_rows(batch, &mut out).unwrap();
    let values = str::from_utf8(&out).unwrap().lines().map(|line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap();
        &line[r#"{"a":"#.len()..line.len() - 1]
    });
    values.collect::<Vec<_>>().join(" ")
}

/// The lines, joined by bars.
fn cells(batch: &RecordBatch, spreadsheet: bool) -> String {
    let mut out = Vec::new();
    let format = if spreadsheet { TextFormat::Spreadsheet } else { CSV };
    format.append_rows(batch, &mut out).unwrap();
    str::from_utf8(&out).unwrap().lines().collect::<Vec<_>>().join("|")
}

fn csv(array: impl Array + 'static) -> String {
    cells(&batch(array), false)
}

#[test]
fn floats_keep_nan_infinities_and_the_sign_of_zero() {
    let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.1].map(Some);
    let floats = batch(Float32Array::from_iter(values.into_iter().chain([None])));
    assert_eq!(json(&floats), r#""NaN" "Infinity" "-Infinity" -0.0 0.1 null"#);
    assert_eq!(cells(&floats, false), "NaN|Infinity|-Infinity|-0.0|0.1|");
    assert_eq!(cells(&floats, true), "NaN|Infinity|'-Infinity|-0.0|0.1|");
}

#[test]
fn decimals_keep_every_digit_even_past_their_precision() {
    let decimals = |scale| {
        let units = Decimal128Array::from(vec![0, -5, 100, 1_234_567, -(10i128.pow(20))]);
        csv(units.with_precision_and_scale(4, scale).unwrap())
    };
    assert_eq!(decimals(2), "0.00|-0.05|1.00|12345.67|-1000000000000000000.00");
    assert_eq!(decimals(0), "0|-5|100|1234567|-100000000000000000000");
    assert_eq!(decimals(-1), "0|-50|1000|12345670|-1000000000000000000000");
    let widest = Decimal256Array::from(vec![i256::MIN]).with_precision_and_scale(76, 1).unwrap();
    assert_eq!(csv(widest), i256::MIN.to_string().replace("9968", "996.8"));
}

#[test]
fn dates_agree_with_the_calendar_and_go_beyond_it() {
    let days: Vec<i32> = (-719_528..2_932_897).step_by(97).chain(10_950..11_400).collect();
    let expected = days.iter().map(|&day| temporal_conversions::date32_to_datetime(day).unwrap());
    let expected: Vec<_> = expected.map(|day| day.date().to_string()).collect();
    assert_eq!(csv(Date32Array::from(days)), expected.join("|"));
    let far = Date32Array::from(vec![i32::MIN, -719_529, i32::MAX]);
    assert_eq!(csv(far), "-5877641-06-23|-0001-12-31|+5881580-07-11");
}

#[test]
fn timestamps_are_exact_in_any_zone_and_range() {
    let paris = TimestampMicrosecondArray::from(vec![-1, 1_500_000]).with_timezone("Europe/Paris");
    assert_eq!(json(&batch(paris)), r#""1969-12-31T23:59:59.999999Z" "1970-01-01T00:00:01.500Z""#);
    let nanos = TimestampNanosecondArray::from(vec![i64::MIN, 0]);
    assert_eq!(csv(nanos), "1677-09-21T00:12:43.145224192|1970-01-01T00:00:00");
    assert_eq!(csv(TimestampSecondArray::from(vec![i64::MAX])), "+292277026596-12-04T15:30:07");
}

#[test]
fn times_and_spans_may_be_negative_or_long() {
    let times = Time32MillisecondArray::from(vec![3_723_004, -1500, 86_400_000, 360_000_000]);
    assert_eq!(csv(times), "01:02:03.004|-00:00:01.500|24:00:00|100:00:00");
    assert_eq!(csv(DurationMillisecondArray::from(vec![-1, 61_000])), "PT-0.001S|PT61S");
    let span = IntervalMonthDayNano::new(14, 3, 5_000_000);
    assert_eq!(csv(IntervalMonthDayNanoArray::from(vec![span])), "P14M3DT0.005S");
}

#[test]
fn null_and_empty_differ_in_every_string_layout() {
    let long = "past the first sixteen bytes \\";
    let values = [None, Some(""), Some("a,b"), Some("\"x\" y\""), Some("1\r2"), Some(long)];
    for strings in [
        batch(StringArray::from_iter(values)),
        batch(StringViewArray::from_iter(values)),
        batch(DictionaryArray::<Int32Type>::from_iter(values)),
    ] {
        assert_eq!(json(&strings), format!(r#"null "" "a,b" "\"x\" y\"" "1\r2" "{long}\""#));
        let expected = format!("|\"\"|\"a,b\"|\"\"\"x\"\" y\"\"\"|\"1\r2\"|{long}");
        assert_eq!(cells(&strings, false), expected);
    }
    assert_eq!(csv(BinaryArray::from_iter([None, Some(&b""[..]), Some(b"\0\xff")])), "|\"\"|00ff");
    assert_eq!(json(&batch(NullArray::new(2))), "null null");
}

#[test]
fn no_spreadsheet_cell_is_a_formula() {
    let texts =
        batch(StringArray::from(vec!["=1+1", " @x", "-2", "+a,b", "\tx", "＝1", "a;b", "a=b"]));
    assert_eq!(cells(&texts, true), "'=1+1|' @x|'-2|\"'+a,b\"|\"'\tx\"|'＝1|\"a;b\"|a=b");
    assert_eq!(cells(&batch(Int8Array::from(vec![-2])), true), "-2");
    let schema = arrow_schema::Schema::new(vec![Field::new("=A1", DataType::Null, true)]);
    assert_eq!(TextFormat::Spreadsheet.header(&schema), "\u{feff}'=A1\n".as_bytes());
}

#[test]
fn maps_take_any_key_and_nested_cells_are_json() {
    let mut map = MapBuilder::new(None, Int32Builder::new(), StringBuilder::new());
    map.keys().append_slice(&[1, 2]);
    map.values().extend([Some("x"), None]);
    for is_valid in [true, true, false] {
        map.append(is_valid).unwrap();
    }
    let maps = batch(map.finish());
    assert_eq!(json(&maps), r#"{"1":"x","2":null} {} null"#);
    assert_eq!(cells(&maps, false), r#""{""1"":""x"",""2"":null}"|{}|"#);
}

#[test]
fn a_uuid_inside_a_list_keeps_its_form() {
    let uuids = FixedSizeBinaryArray::try_from_iter([(0..16).collect::<Vec<u8>>()].iter()).unwrap();
    let element = Field::new("element", uuids.data_type().clone(), true)
        .with_metadata([("ARROW:extension:name", "arrow.uuid")]);
    let list =
        ListArray::new(element.into(), OffsetBuffer::from_lengths([1]), Arc::new(uuids), None);
    assert_eq!(json(&batch(list)), r#"["00010203-0405-0607-0809-0a0b0c0d0e0f"]"#);
}

#[test]
fn repeated_names_lose_no_column() {
    let one = || Arc::new(Int8Array::from(vec![1])) as ArrayRef;
    let row = RecordBatch::try_from_iter(["a", "a", "a_1", "a"].map(|name| (name, one()))).unwrap();
    assert_eq!(CSV.header(&row.schema()), b"a,a_2,a_1,a_3\n");
    assert_eq!(json(&batch(StructArray::from(row))), r#"{"a":1,"a_2":1,"a_1":1,"a_3":1}"#);
}

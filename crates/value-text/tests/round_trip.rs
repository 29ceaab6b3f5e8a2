//! What is printed parses back, and is what other libraries would print.

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field, IntervalUnit, TimeUnit};
use lamella_value_text::parse::{self, Error, Units, Value};
use lamella_value_text::print::{Options, Style};
use quickcheck::{Gen, QuickCheck, Testable};

fn check(property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(80, 7)).tests(60).quickcheck(property);
}

fn field(data_type: DataType) -> Field {
    Field::new("a", data_type, true)
}

fn extension(data_type: DataType, name: &str) -> Field {
    field(data_type).with_metadata([("ARROW:extension:name", name)])
}

fn printed(style: Style, field: &Field, array: &dyn Array) -> Vec<String> {
    let printer = Options::new(style).printer(field, array).unwrap();
    (0..array.len()).map(|index| printer.text(index).unwrap()).collect()
}

fn assert_reads_back(field: &Field, array: &dyn Array) {
    let texts = printed(Style::Plain, field, array);
    let parsed = parse::array(texts.iter().map(|text| Some(text.as_str())), field);
    assert_eq!(parsed.map(|array| array.to_data()), Ok(array.to_data()), "{field}: {texts:?}");
}

fn fixed_width_fields() -> Vec<Field> {
    use DataType::*;
    use TimeUnit::*;

    let mut types = vec![Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Date32, Date64];
    types.extend([Time32(Second), Time32(Millisecond), Time64(Microsecond), Time64(Nanosecond)]);
    types.extend([Decimal32(9, 2), Decimal64(18, -3), Decimal64(18, 8), Decimal64(18, 12)]);
    types.extend([Decimal128(38, 0), Decimal128(38, 30), Decimal256(76, 5), FixedSizeBinary(3)]);
    types.extend([IntervalUnit::YearMonth, IntervalUnit::DayTime].map(Interval));
    types.extend([Interval(IntervalUnit::MonthDayNano), FixedSizeBinary(16)]);
    for unit in [Second, Millisecond, Microsecond, Nanosecond] {
        types.extend([Duration(unit), Timestamp(unit, None)]);
        types.push(Timestamp(unit, Some("Europe/Paris".into())));
    }
    let mut fields: Vec<_> = types.into_iter().map(field).collect();
    fields.push(extension(FixedSizeBinary(16), "arrow.uuid"));
    fields
}

#[test]
fn any_bits_of_a_fixed_width_type_read_back() {
    fn property(numbers: Vec<(i64, u8)>) {
        let numbers = numbers.iter().map(|(number, shift)| number >> (shift % 64));
        let bytes = Buffer::from_iter(numbers.chain([i64::MIN, i64::MAX, 0, 0, -1]));
        for field in fixed_width_fields() {
            let width = match field.data_type() {
                DataType::FixedSizeBinary(width) => *width as usize,
                other => other.primitive_width().unwrap(),
            };
            let data = ArrayData::builder(field.data_type().clone()).len(bytes.len() / width);
            let data = data.add_buffer(bytes.clone()).align_buffers(true).build().unwrap();
            assert_reads_back(&field, &make_array(data));
        }
    }
    check(property as fn(_));
}

#[test]
fn wide_timestamps_read_back() {
    let field = extension(DataType::Decimal128(38, 9), "lamella.timestamp");
    let array = Decimal128Array::from(vec![-1, 1 << 94, -1 << 94]);
    assert_reads_back(&field, &array.with_data_type(field.data_type().clone()));
}

#[test]
fn integers_and_floats_have_the_digits_that_json_gives_them() {
    fn property(numbers: Vec<(i64, u8)>) {
        let integers: Vec<_> =
            numbers.iter().map(|(number, shift)| number >> (shift % 64)).collect();
        let expected: Vec<_> = integers.iter().map(i64::to_string).collect();
        let array = Int64Array::from(integers.clone());
        assert_eq!(printed(Style::Plain, &field(DataType::Int64), &array), expected);

        for divisor in [1.0, 10.0, 100.0, -1000.0, 3.0] {
            let floats = integers.iter().map(|&integer| integer as f64 / divisor);
            let expected: Vec<_> =
                floats.clone().map(|it| serde_json::json!(it).to_string()).collect();
            let array = Float64Array::from_iter_values(floats);
            assert_eq!(printed(Style::Plain, &field(DataType::Float64), &array), expected);
            assert_reads_back(&field(DataType::Float64), &array);
        }
    }
    check(property as fn(_));
}

#[test]
fn every_half_float_reads_back() {
    let floats = (0..=u16::MAX).map(half::f16::from_bits).filter(|float| !float.is_nan());
    assert_reads_back(&field(DataType::Float16), &Float16Array::from_iter_values(floats));
}

#[test]
fn strings_are_escaped_in_every_layout() {
    fn property(mut texts: Vec<String>) {
        texts.extend((0..40).map(|length| "x".repeat(length)));
        texts.extend((0..40).map(|length| "x".repeat(length) + "\""));
        let json: Vec<_> = texts.iter().map(|text| serde_json::json!(text).to_string()).collect();
        let cell = |text: &String| match text.is_empty() || text.contains([';', '"', '\r', '\n']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        let cells: Vec<_> = texts.iter().map(cell).collect();
        let keys = texts.iter().map(String::as_str);
        let arrays: [ArrayRef; 3] = [
            Arc::new(StringArray::from_iter_values(&texts)),
            Arc::new(StringViewArray::from_iter_values(&texts)),
            Arc::new(DictionaryArray::<types::Int16Type>::from_iter(keys)),
        ];
        for array in arrays {
            let field = field(array.data_type().clone());
            assert_eq!(printed(Style::Json, &field, &array), json);
            assert_eq!(printed(Style::Csv { delimiter: b';' }, &field, &array), cells);
            assert_reads_back(&field, &array);
        }
        assert_reads_back(&field(DataType::Binary), &BinaryArray::from_iter_values(&texts));
    }
    check(property as fn(_));
}

#[test]
fn a_local_time_is_in_the_columns_zone() {
    let paris = field(DataType::Timestamp(TimeUnit::Second, Some("Europe/Paris".into())));
    let in_utc =
        |text| parse::scalar(text, &paris).map(|it| printed(Style::Plain, &paris, &it).concat());
    assert_eq!(in_utc("2024-07-01 12:00").unwrap(), "2024-07-01T10:00:00Z");
    assert_eq!(in_utc("2024-1-1").unwrap(), "2023-12-31T23:00:00Z");
    assert_eq!(in_utc("2150-07-01 12:00").unwrap(), "2150-07-01T10:00:00Z");
    assert_eq!(in_utc("2024-10-27 02:30 -0130").unwrap(), "2024-10-27T04:00:00Z");
    assert_eq!(in_utc("2024-10-27 02:30"), Err(Error::AmbiguousLocalTime));
    assert_eq!(in_utc("2024-03-31 02:30"), Err(Error::AmbiguousLocalTime));
}

#[test]
fn a_day_without_a_midnight_starts_at_its_first_moment() {
    let field = field(DataType::Timestamp(TimeUnit::Second, Some("America/Sao_Paulo".into())));
    let day = parse::scalar("2018-11-04", &field).unwrap();
    assert_eq!(printed(Style::Plain, &field, &day), ["2018-11-04T03:00:00Z"]);
}

#[test]
fn a_value_between_two_is_placed_but_not_stored() {
    let milliseconds = DataType::Duration(TimeUnit::Millisecond);
    for (text, data_type, floor) in [
        ("-2.5", DataType::Int8, -3),
        ("1970-01-02 00:00:00.0000000001", DataType::Date32, 1),
        ("-PT1M0.0001S", milliseconds, -60_001),
    ] {
        let field = field(data_type);
        let units = Units { floor: floor.into(), is_exact: false };
        assert_eq!(parse::value(text, &field), Ok(Value::Units(units)));
        assert_eq!(parse::scalar(text, &field).err(), Some(Error::Inexact));
    }
}

#[test]
fn bad_text_is_refused() {
    for (text, data_type, error) in [
        ("128", DataType::Int8, Error::OutOfRange),
        ("-1", DataType::UInt64, Error::OutOfRange),
        ("1e39", DataType::Float32, Error::OutOfRange),
        ("1,5", DataType::Float64, Error::NotANumber),
        ("2023-02-29", DataType::Date32, Error::NotADate),
        ("01-02-03", DataType::Date32, Error::NotADate),
        ("2024-01-01 25:00", DataType::Date64, Error::NotADate),
        ("2024-01-01 01:00+01", DataType::Date64, Error::UnwantedOffset),
        ("P1M", DataType::Duration(TimeUnit::Second), Error::NotAPeriod),
        ("00ff", DataType::FixedSizeBinary(3), Error::WrongLength),
    ] {
        assert_eq!(parse::scalar(text, &field(data_type)).err(), Some(error), "{text}");
    }
}

#[test]
fn binary_takes_each_spelling_that_a_view_shows() {
    for text in ["6869", "0x6869", "X'6869'", "b\"hi\"", "hi"] {
        assert_eq!(parse::binary(text), b"hi", "{text}");
    }
}

//! Text as people and programs really save it.

use std::sync::Arc;

use lamella::{Bytes, ParquetFile};
use lamella_convert::export::{self, TextFormat};
use lamella_convert::import::{self, DateOrder, DecimalMark, Input, Note, Options};
use lamella_convert::{Error, Format, Problem};
use lamella_writer::Writer;

#[derive(Debug, PartialEq)]
struct Table {
    /// The columns' types, joined by spaces.
    types: String,
    /// The rows, as JSON Lines.
    rows: String,
}

fn read(text: &[u8], format: Format, options: &Options) -> Result<(Table, Vec<Note>), Error> {
    read_all(&[text], format, options)
}

fn read_all(
    texts: &[&[u8]],
    format: Format,
    options: &Options,
) -> Result<(Table, Vec<Note>), Error> {
    let input = |text: &&[u8]| Input::source("text", Arc::new(Bytes::copy_from_slice(text)));
    let inputs: Vec<_> = texts.iter().map(input).collect();
    let create = |schema| Ok(Writer::new(Vec::new(), schema, &Default::default())?);
    let imported = import::to_parquet(&inputs, format, options, create)?;
    let batches = ParquetFile::from_bytes(imported.writer.into_inner()?)?.scan().batches()?;
    let schema = batches.schema();
    let types: Vec<_> = schema.fields().iter().map(|field| field.data_type().to_string()).collect();
    let mut rows = Vec::new();
    export::text(&schema, batches, TextFormat::JsonLines, 0, &mut rows)?;
    let types = types.join(" ").replace("Utf8View", "Text");
    Ok((
        Table { types, rows: String::from_utf8(rows).unwrap() },
        imported.notes.into_iter().map(|(_, note)| note).collect(),
    ))
}

fn csv(text: impl AsRef<[u8]>) -> Table {
    read(text.as_ref(), Format::Csv, &Options::default()).unwrap().0
}

fn json(text: &str) -> Table {
    read(text.as_bytes(), Format::JsonLines, &Options::default()).unwrap().0
}

fn refusal(text: impl AsRef<[u8]>, format: Format) -> (u64, Problem) {
    match read(text.as_ref(), format, &Options::default()) {
        Err(Error::InFile { cause, .. }) => match *cause {
            Error::Line { line, problem } => (line, problem),
            other => panic!("{other:?}"),
        },
        other => panic!("{other:?}"),
    }
}

/// The type and the values of one column whose cells are given between spaces.
fn column(cells: &str) -> String {
    let table = csv(format!("a\n{}\n", cells.replace(' ', "\n")));
    let values = table.rows.lines().map(|line| &line[r#"{"a":"#.len()..line.len() - 1]);
    format!("{}: {}", table.types, values.collect::<Vec<_>>().join(" "))
}

#[test]
fn no_value_is_changed() {
    for (cells, expected) in [
        ("1 -20 0 123456789012", "Int64: 1 -20 0 123456789012"),
        ("12 007", r#"Text: "12" "007""#),
        ("+4420 1", r#"Text: "+4420" "1""#),
        ("12E3 1", r#"Text: "12E3" "1""#),
        ("9223372036854775807", "Int64: 9223372036854775807"),
        ("1 9223372036854775808", "Decimal128(38, 0): 1 9223372036854775808"),
        ("1234567890123456789 0.5", "Decimal128(38, 1): 1234567890123456789.0 0.5"),
        ("1 2.50 -0 1e-7 .5 NaN", r#"Float64: 1.0 2.5 -0.0 1e-7 0.5 "NaN""#),
        ("0.30000000000000004", "Float64: 0.30000000000000004"),
        ("0.1234567890123456789", "Decimal128(38, 19): 0.1234567890123456789"),
        ("1e999 1e-999", r#"Text: "1e999" "1e-999""#),
        ("TRUE false", "Boolean: true false"),
        ("true 1", r#"Text: "true" "1""#),
        ("1  2", "Int64: 1 null 2"),
        ("\"10,5\" \"1,25\"", r#"Text: "10,5" "1,25""#),
        ("2024-02-29", r#"Date32: "2024-02-29""#),
        ("2023-02-29", r#"Text: "2023-02-29""#),
        ("2024-01-01T01:00+01:00", r#"Timestamp(µs, "UTC"): "2024-01-01T00:00:00Z""#),
        ("2024-01-01T01:00Z 2024-01-02", r#"Text: "2024-01-01T01:00Z" "2024-01-02""#),
        (
            "2024-01-01 2024-01-01T00:00:00.000000001",
            r#"Timestamp(ns): "2024-01-01T00:00:00" "2024-01-01T00:00:00.000000001""#,
        ),
        ("13:05:00", r#"Time64(µs): "13:05:00""#),
        ("1:30", r#"Text: "1:30""#),
    ] {
        assert_eq!(column(cells), expected);
    }
}

#[test]
fn numbers_of_every_length_are_those_that_rust_reads() {
    let digits = "918273645546372";
    let mut cells = Vec::new();
    for end in 1..=digits.len() {
        cells
            .extend((1..end).map(|point| format!("-{}.{}", &digits[..point], &digits[point..end])));
    }
    let floats: Vec<_> = cells.iter().map(|it| it.parse::<f64>().unwrap().to_string()).collect();
    assert_eq!(column(&cells.join(" ")), format!("Float64: {}", floats.join(" ")));
    let integers: Vec<_> = (1..=19).map(|end| &"-1827364554637281905"[..=end]).collect();
    assert_eq!(column(&integers.join(" ")), format!("Int64: {}", integers.join(" ")));
}

#[test]
fn a_file_as_excel_saves_it_is_the_clean_one() {
    let clean = csv("id,name,price,day\n1,Zoë,1234.5,2024-01-31\n2,\"a;b\nc\",-3.125,2024-02-01\n");
    assert_eq!(clean.types, "Int64 Text Float64 Date32");
    let german = "id;name;price;day\r\n1;Zoë;1.234,5;31.01.2024\r\n;;;\r\n2;\"a;b\nc\";-3,125;01.02.2024\r\n";
    let american =
        "id,name,price,day,\r1,Zoë,\"1,234.5\",1/31/2024,\r\r2,\"a;b\nc\",-3.125,2/1/2024,";
    let spaced =
        "id, name, price, day\n1, Zoë, 1234.5, 31 Jan 2024\n  \n2, \"a;b\nc\", -3.125, 2024/02/01";
    for text in [
        format!("\u{feff}Sales;;;\r\n;;;\r\n{german};;;\r\n"),
        format!("Sales, by day\n\n{german}"),
        format!("Sales\n{german}"),
        format!("sep=;\r\n{german}"),
        american.into(),
        spaced.into(),
    ] {
        assert_eq!(csv(&text), clean, "{text}");
    }
    let utf16 =
        format!("\u{feff}{german}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(csv(utf16), clean);
}

#[test]
fn a_first_row_that_is_no_title_is_the_header() {
    assert_eq!(csv(",a\n0,x\n").rows, "{\"column_1\":0,\"a\":\"x\"}\n");
    assert_eq!(csv("a,,a\nx,y,z\n").rows, "{\"a\":\"x\",\"column_2\":\"y\",\"a_1\":\"z\"}\n");
    assert_eq!(csv("tags\na;b\nc;d\n").rows, "{\"tags\":\"a;b\"}\n{\"tags\":\"c;d\"}\n");
    assert_eq!(csv("a,b\n"), Table { types: "Text Text".into(), rows: String::new() });
}

#[test]
fn files_that_differ_are_joined_by_name() {
    let files: [&[u8]; 2] = [b"a,b,\n1,7,\n", b"b;c;a\n007;x;0,5\n"];
    let (table, _) = read_all(&files, Format::Csv, &Options::default()).unwrap();
    assert_eq!(
        table.rows.replace('\n', " "),
        r#"{"a":1.0,"b":"7","c":null} {"a":0.5,"b":"007","c":"x"} "#
    );
}

#[test]
fn a_column_of_amounts_stays_text_with_a_note() {
    let (_, notes) = read(b"name,price\nx,$1.50\n", Format::Csv, &Options::default()).unwrap();
    assert_eq!(
        notes,
        [Note::KeptAsText { column: "price".into(), line: 2, value: "$1.50".into() }]
    );
}

#[test]
fn quotes_inside_a_cell_are_text() {
    let table = csv("a,b\n5\" disk,\"say \"\"hi\"\"\"\n3\" disk,\"\"\n,x\n");
    let expected =
        r#"{"a":"5\" disk","b":"say \"hi\""} {"a":"3\" disk","b":""} {"a":null,"b":"x"} "#;
    assert_eq!(table.rows.replace('\n', " "), expected);
}

#[test]
fn what_is_ambiguous_is_refused_until_an_option_or_another_column_settles_it() {
    let dates = "a,b\nx,01/02/2024\n";
    let numbers = "a;b\nx;1,234\n";
    assert!(matches!(refusal(dates, Format::Csv), (2, Problem::AmbiguousDate { .. })));
    assert!(matches!(refusal(numbers, Format::Csv), (2, Problem::AmbiguousNumber { .. })));

    let mut options = Options::default();
    options.date_order = Some(DateOrder::MonthFirst);
    options.decimal_mark = Some(DecimalMark::Comma);
    let rows = |text: &str| read(text.as_bytes(), Format::Csv, &options).unwrap().0.rows;
    assert_eq!(rows(dates), "{\"a\":\"x\",\"b\":\"2024-01-02\"}\n");
    assert_eq!(rows(numbers), "{\"a\":\"x\",\"b\":1.234}\n");
    assert_eq!(csv("a;b\n0,5;1.234\n").rows, "{\"a\":0.5,\"b\":1234}\n");
    assert_eq!(
        csv("a,b\n13/01/2024 1:05 PM,01/02/2024\n").rows,
        "{\"a\":\"2024-01-13T13:05:00\",\"b\":\"2024-02-01\"}\n"
    );
}

#[test]
fn a_bad_row_is_an_error_with_its_line() {
    let good = "a,b\n".to_owned() + &"1,\"x\ny\"\n".repeat(50_000);
    let line = 100_002;
    assert_eq!(refusal("a;b\n1;\"x\n", Format::Csv), (2, Problem::UnclosedQuote));
    let too_many = Problem::FieldCount { found: 3, expected: 2, header_line: 1 };
    assert_eq!(refusal(good.clone() + "1,2,3\n", Format::Csv), (line, too_many));
    assert!(matches!(
        refusal(good.clone() + "1\n", Format::Csv),
        (100_002, Problem::FieldCount { .. })
    ));
    assert_eq!(refusal(good.clone() + "1,\"x\n2,y\n", Format::Csv), (line, Problem::UnclosedQuote));
    assert_eq!(refusal(good.clone() + "1,\"x\"y\n", Format::Csv), (line, Problem::TextAfterQuote));
    assert_eq!(
        refusal([good.as_bytes(), b"1,Zo\xeb\n"].concat(), Format::Csv),
        (line, Problem::NotUtf8)
    );

    assert!(matches!(
        refusal("{}\n\n{\"a\":1,}\n", Format::JsonLines),
        (3, Problem::InvalidJson(_))
    ));
    assert_eq!(refusal("[{\"a\":1}]", Format::JsonLines), (1, Problem::JsonArray));
    assert_eq!(
        refusal("{\"a\":1,\"a\":2}", Format::JsonLines),
        (1, Problem::RepeatedKey("a".into()))
    );
}

#[test]
fn a_row_after_writing_has_begun_widens_its_columns() {
    let padding = "x".repeat(1000);
    let early = format!("1234567890123456789,10,,{padding}\n").repeat(6000);
    let text = format!("a,b,c,d\n{early}0.5,n/a,7,\n");
    let (table, notes) = read(text.as_bytes(), Format::Csv, &Options::default()).unwrap();
    assert_eq!(table.types, "Decimal128(38, 1) Text Int64 Text");
    assert_eq!(table.rows.lines().count(), 6001);
    assert!(table.rows.starts_with(r#"{"a":1234567890123456789.0,"b":"10","c":null"#));
    assert!(table.rows.ends_with("{\"a\":0.5,\"b\":\"n/a\",\"c\":7,\"d\":null}\n"));
    assert_eq!(notes, [Note::KeptAsText { column: "b".into(), line: 6002, value: "n/a".into() }]);

    let early = format!("{{\"s\":{{\"x\":1}},\"p\":\"{padding}\"}}\n").repeat(6000);
    let table = json(&(early + r#"{"new":true,"s":{"y":[1.5],"x":0.5}}"#));
    assert!(table.rows.starts_with(r#"{"s":{"x":1.0,"y":null},"p""#));
    assert!(table.rows.ends_with("{\"s\":{\"x\":0.5,\"y\":[1.5]},\"p\":null,\"new\":true}\n"));
}

#[test]
fn json_keeps_its_values_and_its_nesting() {
    let text = r#"{"id":12345678901234567890,"zip":"007","n":"1","l":[[1],[],null],"s":{"t":"a\nb\"é"},"f":"NaN"}
{"id":null,"zip":"","n":"2","l":null,"s":null,"f":0.25}
"#;
    assert_eq!(json(text).rows, text);
    assert_eq!(json("{\"a\":1.50}\n{\"a\":\"x\"}").rows, "{\"a\":\"1.50\"}\n{\"a\":\"x\"}\n");
    let mixed = json("{\"a\":[1],\"e\":{}}\n{\"a\":\"x\"}").rows;
    assert_eq!(mixed, "{\"a\":\"[1]\",\"e\":\"{}\"}\n{\"a\":\"\\\"x\\\"\",\"e\":null}\n");
}

#[test]
fn json_may_be_spaced_and_ordered_in_any_way() {
    let text = "{\"a\":1,\"b\":2}\n {\"a\": 1, \"b\": 2} \r\n{ \"b\" : 2 , \"\\u0061\" : 1 }\n";
    assert_eq!(json(text).rows, "{\"a\":1,\"b\":2}\n".repeat(3));
    for bad in [r#"{"a":1"b":2}"#, r#"{"a":1,"b":}"#, r#"{"a":1,"b":2"#, r#"{"a":1}{"a":1}"#] {
        let text = format!("{text}{bad}\n");
        assert!(matches!(refusal(text, Format::JsonLines), (4, Problem::InvalidJson(_))), "{bad}");
    }
}

#[test]
fn objects_with_ever_new_keys_stay_json() {
    let text: String = (0..500).map(|key| format!("{{\"map\":{{\"{key}\":1}}}}\n")).collect();
    assert_eq!(json(&text).types, "Text");
}

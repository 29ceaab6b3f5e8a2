//! Filters against arrays, with the right rows worked out by hand or by a naive twin.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_buffer::{NullBuffer, i256};
use arrow_schema::{DataType, Field};
use lamella_predicate::{BoundingBox, Filter, col};

fn batch(x: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([("x", Arc::new(x) as ArrayRef)]).unwrap()
}

fn kept(batch: &RecordBatch, filter: &Filter) -> Vec<usize> {
    filter.bind(&batch.schema()).unwrap().evaluate(batch).unwrap().set_indices().collect()
}

/// Each filter must also survive being printed, and being serialised.
#[track_caller]
fn check(x: impl Array + 'static, cases: &[(&str, &[usize])]) {
    let batch = batch(x);
    for (sql, rows) in cases {
        let filter: Filter = sql.parse().unwrap();
        let sent = serde_json::from_str(&serde_json::to_string(&filter).unwrap()).unwrap();
        for filter in [filter.to_string().parse().unwrap(), sent, filter] {
            assert_eq!(kept(&batch, &filter), *rows, "{sql} as {filter}");
        }
    }
}

#[test]
fn logic_has_three_values() {
    check(
        Int32Array::from(vec![Some(1), None, Some(3)]),
        &[
            ("x != 1", &[2]),
            ("NOT x = 1", &[2]),
            ("2 > x", &[0]),
            ("x = NULL OR NOT x = NULL", &[]),
            ("x IN (1, NULL)", &[0]),
            ("x NOT IN (1, NULL)", &[]),
            ("x NOT BETWEEN 2 AND NULL", &[0]),
            ("x IS NULL OR x > 2", &[1, 2]),
            ("NOT (x IS NULL AND x > 2)", &[0, 2]),
            ("x IS DISTINCT FROM 1", &[1, 2]),
            ("(x > 2) IS NOT FALSE", &[1, 2]),
        ],
    );
    check(
        BooleanArray::from(vec![Some(true), None, Some(false)]),
        &[("x", &[0]), ("NOT x", &[2]), ("x <= true", &[0, 2])],
    );
    check(NullArray::new(2), &[("x = 'a'", &[]), ("x IS NULL", &[0, 1])]);
}

#[test]
fn numbers_are_exact() {
    check(
        Int8Array::from(vec![-128, -3, 0, 2, 127]),
        &[
            ("x < -2.5", &[0, 1]),
            ("x >= -2.5", &[2, 3, 4]),
            ("x = 2.5 OR x = 383", &[]),
            ("x = 200e-2 OR x = '127'", &[3, 4]),
            ("x > -129 AND x < 1e999999999999", &[0, 1, 2, 3, 4]),
            ("x > 1e-999999999999", &[3, 4]),
            ("x = 0e999 OR x <= -128", &[0, 2]),
        ],
    );
    check(
        UInt64Array::from(vec![0, u64::MAX - 1, u64::MAX]),
        &[("x = 18446744073709551615", &[2]), ("x > -1", &[0, 1, 2])],
    );
    let nines = 10i128.pow(38) - 1;
    check(
        Decimal128Array::from(vec![nines - 1, nines, 5]).with_precision_and_scale(38, 2).unwrap(),
        &[("x = 999999999999999999999999999999999999.99", &[1]), ("x BETWEEN .045 AND 5e-2", &[2])],
    );
    let wide = Decimal256Array::from(vec![i256::from_string(&"1".repeat(70)).unwrap()]);
    check(wide.with_precision_and_scale(76, 0).unwrap(), &[("x > 1.1e69 AND x < 1.2e69", &[0])]);
}

#[test]
fn nan_is_the_greatest_float_and_the_zeros_are_one() {
    check(
        Float32Array::from(vec![-0.0, 0.0, 0.1, f32::INFINITY, f32::NAN, -f32::NAN, -1.0]),
        &[
            ("x = 0", &[0, 1]),
            ("x < 0", &[6]),
            ("x = 0.1", &[2]),
            ("x > 1e39", &[3, 4, 5]),
            ("x = 'NaN'", &[4, 5]),
            ("x > 'inf'::double", &[4, 5]),
        ],
    );
    assert_eq!(kept(&batch(UInt64Array::from(vec![1 << 63])), &col("x").eq(2f64.powi(63))), [0]);
}

#[test]
fn dates_times_and_uuids_are_read_from_text() {
    check(
        Date32Array::from(vec![-1, 0, 1]),
        &[("x = DATE '1970-01-02'", &[2]), ("x < '1969-12-31 00:00:00.0000000001'", &[0])],
    );
    check(
        TimestampMillisecondArray::from(vec![-1, 0, 3_600_000]).with_timezone("+01:00"),
        &[
            ("x = '1970-01-01 01:00'", &[1]),
            ("x = '1970-01-01T01:00:00Z'", &[2]),
            ("x = TIMESTAMP '1970-01-01 03:00:00+02'", &[2]),
            ("x <= '1969-12-31 23:59:59.9995 UTC'", &[0]),
        ],
    );
    check(Time64MicrosecondArray::from(vec![0, 60_500_000]), &[("x = '00:01:00.5'", &[1])]);
    let uuids = FixedSizeBinaryArray::try_from_iter([[0x0f; 16], [0xf0; 16]].into_iter()).unwrap();
    check(uuids, &[("x > '0F0F0F0F-0f0f-0f0f-0f0f-0f0f0f0f0f0f'", &[1]), ("x < X'10'", &[0])]);
}

#[test]
fn a_field_of_a_null_struct_is_null() {
    let field = Arc::new(Field::new("a.b", DataType::Int32, false));
    let values: ArrayRef = Arc::new(Int32Array::from(vec![1, 1]));
    check(
        StructArray::new([field].into(), vec![values], Some(NullBuffer::from(vec![true, false]))),
        &[("x.\"a.b\" = 1", &[0]), ("x.\"a.b\" IS NULL", &[1]), ("x IS NOT NULL", &[0])],
    );
}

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

#[test]
fn most_of_sqls_words_can_name_a_column() {
    for name in ["user", "interval", "time", "date", "order", "where", "größe"] {
        assert_eq!(format!("{name} = 1").parse(), Ok(col(name).eq(1)));
    }
}

#[test]
fn a_clause_may_be_pasted_whole() {
    for sql in ["WHERE a = 1", " where\n(a = 1);\n", "a = 1 ;"] {
        assert_eq!(sql.parse(), Ok(col("a").eq(1)));
    }
}

#[test]
fn a_mistake_is_named() {
    let fields = [
        ("species", DataType::Utf8),
        ("day", DataType::Date32),
        ("tags", DataType::new_list(DataType::Utf8, true)),
    ];
    let schema =
        arrow_schema::Schema::new(fields.map(|(name, kind)| Field::new(name, kind, true)).to_vec());
    let chain = vec!["day IS NULL"; 20_000].join(" OR ");
    for (sql, message) in [
        ("Specis = 'a'", "did you mean \"species\"?"),
        ("species = \"Adelie\"", "text goes in single quotes"),
        ("species = 1", "takes text"),
        ("species = ‘Adelie’", "curly quotes"),
        ("species = 'a' && day IS NULL", "AND and OR"),
        ("day > 1994-01-01", "dates go in single quotes"),
        ("day > '01-02-03'", "look like '2024-01-31'"),
        ("day > '2023-02-30'", "look like '2024-01-31'"),
        ("day LIKE '2%'", "cannot apply LIKE"),
        ("tags.item = 'a'", "is a list"),
        ("species = 'a' garbage", "not valid SQL"),
        (&"(".repeat(1000), "nests too deeply"),
        (&chain, "use IN"),
    ] {
        let error = sql.parse().and_then(|filter: Filter| filter.bind(&schema)).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

fn random(seed: u64) -> impl FnMut(usize) -> usize {
    let mut state = seed;
    move |below| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    }
}

#[test]
fn lists_and_ranges_of_numbers_agree_with_a_naive_twin_at_every_level() {
    let mut random = random(1);
    let values: Vec<i64> = (0..300).map(|_| random(200) as i64 - 100).collect();
    let integers = Int64Array::from(values.clone());
    let keys = Int32Array::from_iter_values(values.iter().map(|&value| value as i32 + 100));
    let dictionary = DictionaryArray::new(keys, Arc::new(Int64Array::from_iter_values(-100..100)));
    let floats = Float64Array::from_iter_values(values.iter().map(|&value| value as f64));
    let batches = [batch(integers), batch(floats), batch(dictionary)];
    lamella_kernels::at_every_level(|| {
        for len in 0..30 {
            let list: Vec<i64> = (0..len).map(|_| random(200) as i64 - 100).collect();
            let above = random(400) as i64;
            let wanted = |row: &usize| {
                list.contains(&values[*row]) || (len % 2 == 0 && values[*row] > above)
            };
            let mut filter = col("x").is_in(list.clone());
            if len % 2 == 0 {
                filter = filter.or(col("x").gt(above));
            }
            let (inside, outside): (Vec<_>, Vec<_>) = (0..values.len()).partition(wanted);
            for batch in &batches {
                assert_eq!(kept(batch, &filter), inside, "{filter}");
                assert_eq!(kept(batch, &!filter.clone()), outside, "{filter}");
            }
        }
    });
}

type Twin<'a> = &'a dyn Fn(&String) -> bool;

fn naive_like(pattern: &[char], text: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['%', rest @ ..] => (0..=text.len()).any(|skip| naive_like(rest, &text[skip..])),
        [first, rest @ ..] => {
            text.first().is_some_and(|c| *first == '_' || c == first)
                && naive_like(rest, &text[1..])
        }
    }
}

#[test]
fn text_agrees_with_a_naive_twin_in_every_layout() {
    let mut random = random(2);
    let mut text = |alphabet: &[char], most| {
        String::from_iter((0..random(most)).map(|_| alphabet[random(alphabet.len())]))
    };
    let values: Vec<String> =
        (0..200).map(|_| text(&['a', 'a', 'a', 'b', 'я', '\0'], 20)).collect();
    let batches = [
        batch(StringViewArray::from_iter_values(&values)),
        batch(StringArray::from_iter_values(&values)),
        batch(values.iter().map(String::as_str).collect::<DictionaryArray<Int32Type>>()),
    ];
    let chars = |text: &str| Vec::from_iter(text.chars());
    for (value, other) in values.iter().zip(&values[1..]) {
        let pattern = text(&['a', 'a', 'b', 'я', '%', '%', '_'], 7);
        let inner = text(&['a', 'b', 'я'], 6);
        let cases: [(Filter, Twin); _] = [
            (col("x").like(&pattern), &|x| naive_like(&chars(&pattern), &chars(x))),
            (col("x").ilike(pattern.to_uppercase()), &|x| naive_like(&chars(&pattern), &chars(x))),
            (!col("x").like(format!("%{inner}%")), &|x| !x.contains(&inner)),
            (col("x").not_eq(value), &|x| x != value),
            (col("x").lt(value), &|x| x < value),
            (col("x").between(value, other), &|x| value <= x && x <= other),
            (col("x").is_in([value, other]), &|x| x == value || x == other),
        ];
        for (filter, twin) in cases {
            let rows = Vec::from_iter((0..values.len()).filter(|&row| twin(&values[row])));
            batches.iter().for_each(|batch| assert_eq!(kept(batch, &filter), rows, "{filter}"));
        }
    }
    check(StringArray::from(vec!["5%", "55"]), &[("x LIKE '_!%' ESCAPE '!'", &[0])]);
}

#[test]
fn a_box_may_cross_the_antimeridian_and_so_may_a_geography() {
    let line = |points: &[[f64; 2]]| {
        let coordinates = points.as_flattened().iter().flat_map(|n| n.to_le_bytes());
        Vec::from_iter([1, 2, 0, 0, 0, points.len() as u8, 0, 0, 0].into_iter().chain(coordinates))
    };
    let lines =
        [line(&[[170.0, 0.0], [-170.0, 0.0]]), line(&[[-60.0, 60.0], [60.0, 60.0]]), line(&[])];
    let lines: ArrayRef = Arc::new(BinaryArray::from_iter_values(lines));
    let found = |edges: &str, [xmin, ymin, xmax, ymax]: [f64; 4]| {
        let metadata =
            [("ARROW:extension:metadata".to_string(), format!(r#"{{"edges":"{edges}"}}"#))];
        let field = Field::new("x", DataType::Binary, false)
            .with_metadata(std::collections::HashMap::from(metadata));
        let batch = RecordBatch::try_new(
            arrow_schema::Schema::new(vec![field]).into(),
            vec![lines.clone()],
        );
        let sql = col("x").intersects(BoundingBox { xmin, ymin, xmax, ymax }).to_string();
        kept(&batch.unwrap(), &sql.parse().unwrap())
    };
    let greenwich = [-1.0, -1.0, 1.0, 90.0];
    let pacific = [175.0, -1.0, -175.0, 90.0];
    let arctic = [0.0, 73.0, 1.0, 90.0];
    assert_eq!(
        [greenwich, pacific, arctic].map(|area| found("planar", area)),
        [vec![0, 1], vec![], vec![]]
    );
    assert_eq!([greenwich, pacific, arctic].map(|area| found("spherical", area)), [[1], [0], [1]]);
    assert!(
        found("spherical", [0.0, 74.0, 1.0, 90.0]).is_empty(),
        "the arc turns back at 73.9 degrees"
    );
}

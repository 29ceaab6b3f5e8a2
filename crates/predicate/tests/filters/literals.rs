//! What each kind of literal means in each type of column.

use std::sync::Arc;
use std::time::Duration;

use arrow_array::*;
use arrow_buffer::{NullBuffer, i256};
use arrow_schema::{DataType, Field};
use lamella_predicate::{BoundingBox, col};

use crate::common::{assert_keeps, batch, kept, refusal};

#[test]
fn logic_has_three_values() {
    assert_keeps(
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
    assert_keeps(
        BooleanArray::from(vec![Some(true), None, Some(false)]),
        &[("x", &[0]), ("NOT x", &[2]), ("x <= true", &[0, 2])],
    );
    assert_keeps(NullArray::new(2), &[("x = 'a'", &[]), ("x IS NULL", &[0, 1])]);
}

#[test]
fn numbers_are_exact() {
    assert_keeps(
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
    assert_keeps(
        UInt64Array::from(vec![0, u64::MAX - 1, u64::MAX]),
        &[("x = 18446744073709551615", &[2]), ("x > -1", &[0, 1, 2])],
    );
    let nines = 10i128.pow(38) - 1;
    assert_keeps(
        Decimal128Array::from(vec![nines - 1, nines, 5]).with_precision_and_scale(38, 2).unwrap(),
        &[("x = 999999999999999999999999999999999999.99", &[1]), ("x BETWEEN .045 AND 5e-2", &[2])],
    );
    let wide = Decimal256Array::from(vec![i256::from_string(&"1".repeat(70)).unwrap()]);
    assert_keeps(
        wide.with_precision_and_scale(76, 0).unwrap(),
        &[("x > 1.1e69 AND x < 1.2e69", &[0])],
    );
}

#[test]
fn nan_is_the_greatest_float_and_the_zeros_are_one() {
    assert_keeps(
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
    assert_keeps(
        Date32Array::from(vec![-1, 0, 1]),
        &[("x = DATE '1970-01-02'", &[2]), ("x < '1969-12-31 00:00:00.0000000001'", &[0])],
    );
    assert_keeps(
        TimestampMillisecondArray::from(vec![-1, 0, 3_600_000]).with_timezone("+01:00"),
        &[
            ("x = '1970-01-01 01:00'", &[1]),
            ("x = '1970-01-01T01:00:00Z'", &[2]),
            ("x = TIMESTAMP '1970-01-01 03:00:00+02'", &[2]),
            ("x <= '1969-12-31 23:59:59.9995 UTC'", &[0]),
        ],
    );
    assert_keeps(Time64MicrosecondArray::from(vec![0, 60_500_000]), &[("x = '00:01:00.5'", &[1])]);
    let uuids = FixedSizeBinaryArray::try_from_iter([[0x0f; 16], [0xf0; 16]].into_iter()).unwrap();
    assert_keeps(
        uuids,
        &[("x > '0F0F0F0F-0f0f-0f0f-0f0f-0f0f0f0f0f0f'", &[1]), ("x < X'10'", &[0])],
    );
}

#[test]
fn a_field_of_a_null_struct_is_null() {
    let field = Arc::new(Field::new("a.b", DataType::Int32, false));
    let values: ArrayRef = Arc::new(Int32Array::from(vec![1, 1]));
    assert_keeps(
        StructArray::new([field].into(), vec![values], Some(NullBuffer::from(vec![true, false]))),
        &[("x.\"a.b\" = 1", &[0]), ("x.\"a.b\" IS NULL", &[1]), ("x IS NOT NULL", &[0])],
    );
}

#[test]
fn a_time_without_an_offset_is_in_the_named_zone_of_its_column() {
    // 10:00 UTC on 2024-07-01, and 11:00 UTC on 2024-01-01. Both are noon in Paris.
    let noons = TimestampSecondArray::from(vec![1_719_828_000, 1_704_106_800]);
    let noons = noons.with_timezone("Europe/Paris");
    assert_keeps(
        noons.clone(),
        &[("x = '2024-07-01 12:00'", &[0]), ("x = '2024-01-01 12:00'", &[1])],
    );
    // That hour came twice.
    assert!(refusal(&batch(noons), "x > '2024-10-27 02:30'").contains("needs an offset"));
}

#[test]
fn a_duration_is_compared_in_any_unit() {
    let durations = DurationMillisecondArray::from(vec![-1_500, 2_000, 5_400_000]);
    assert_keeps(
        durations.clone(),
        &[
            ("x = 2000", &[1]),
            ("x = 'PT2S'", &[1]),
            ("x > INTERVAL '2 seconds'", &[2]),
            ("x >= INTERVAL '1.9999 s'", &[1, 2]),
            ("x = INTERVAL '1 hour 30 minutes' OR x = INTERVAL '-00:00:01.5'", &[0, 2]),
            ("x < INTERVAL 90 MINUTE AND x > 0", &[1]),
            ("x < INTERVAL '1' DAY", &[0, 1, 2]),
        ],
    );
    let durations = batch(durations);
    assert_eq!(kept(&durations, &col("x").gt(Duration::from_secs(2))), [2]);
    assert_eq!(kept(&durations, &col("x").eq(chrono::TimeDelta::milliseconds(-1_500))), [0]);
    assert!(refusal(&durations, "x > INTERVAL '1 month'").contains("units up to weeks"));
}

#[test]
fn hexadecimal_is_never_taken_for_text_in_a_binary_column() {
    let values: Vec<&[u8]> = vec![b"\xca\xfe", b"cafe", b"Adelie"];
    let binary = BinaryArray::from(values);
    assert_keeps(
        binary.clone(),
        &[("x = X'cafe'", &[0]), ("x = 0xcafe", &[0]), ("x = 'Adelie'", &[2]), ("x = ''", &[])],
    );
    let binary = batch(binary);
    for sql in ["x = 'cafe'", "x > 'CAFE'", "x NOT IN ('Adelie', '0xcafe')"] {
        assert!(refusal(&binary, sql).contains("X'cafe' for those bytes"), "{sql}");
    }
    assert!(refusal(&binary, "x = 'cafe'").contains("X'63616665' for that text"));
    assert!(refusal(&binary, "x LIKE '77de%'").contains("hexadecimal"));

    // Where values have one length, only one reading can have it.
    let fixed = FixedSizeBinaryArray::try_from_iter([b"\xca\xfe", b"ab"].into_iter()).unwrap();
    assert_keeps(fixed, &[("x = 'cafe'", &[0]), ("x = 'ab'", &[1])]);
    assert_keeps(StringArray::from(vec!["cafe"]), &[("x = 'cafe'", &[0])]);
}

#[test]
fn a_pattern_may_escape_its_wildcards() {
    assert_keeps(StringArray::from(vec!["5%", "55"]), &[("x LIKE '_!%' ESCAPE '!'", &[0])]);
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

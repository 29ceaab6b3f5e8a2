//! The specification's layouts, round trips, and damaged bytes.

use std::collections::BTreeMap;

use lamella_exam::check_sized;
use lamella_variant::{Builder, Error, MAX_DEPTH, Slot, Variant};
use serde_json::{Value, json};

const NO_NAMES: &[u8] = &[1, 0, 0];

fn encode(write: impl FnOnce(Slot<'_>) -> Result<(), Error>) -> Result<(Vec<u8>, Vec<u8>), Error> {
    Builder::default().build(write).map(|(metadata, value)| (metadata.to_vec(), value.to_vec()))
}

#[test]
fn an_object_lists_its_fields_by_name_whatever_the_order_of_its_values() {
    let (metadata, value) = encode(|slot| {
        slot.object(|fields| {
            for (name, number) in [("c", 3), ("b", 2), ("a", 1)] {
                fields.push(name, |slot| slot.set(&Variant::Int8(number)))?;
            }
            Ok(())
        })
    })
    .unwrap();
    assert_eq!(metadata, b"\x01\x03\x00\x01\x02\x03cba");
    assert_eq!(value, [2, 3, 2, 1, 0, 4, 2, 0, 6, 12, 3, 12, 2, 12, 1]);
    assert_eq!(
        Variant::new(&metadata, &value).unwrap().to_json().unwrap(),
        r#"{"a":1,"b":2,"c":3}"#
    );
}

#[test]
fn each_primitive_has_its_header_and_its_text() {
    let long = "é".repeat(32);
    let cases = [
        (Variant::Null, 0, "null"),
        (Variant::Boolean(true), 1, "true"),
        (Variant::Boolean(false), 2, "false"),
        (Variant::Int8(-1), 3, "-1"),
        (Variant::Int16(300), 4, "300"),
        (Variant::Int32(7), 5, "7"),
        (Variant::Int64(i64::MIN), 6, "-9223372036854775808"),
        (Variant::Double(f64::NEG_INFINITY), 7, r#""-Infinity""#),
        (Variant::Decimal4(-5, 3), 8, "-0.005"),
        (Variant::Decimal8(120, 0), 9, "120"),
        (Variant::Decimal16(i128::MIN, 38), 10, "-1.70141183460469231731687303715884105728"),
        (Variant::Date(i32::MAX), 11, r#""+5881580-07-11""#),
        (Variant::TimestampMicros { ticks: -1, utc: true }, 12, r#""1969-12-31T23:59:59.999999Z""#),
        (Variant::TimestampMicros { ticks: 0, utc: false }, 13, r#""1970-01-01T00:00:00""#),
        (Variant::Float(0.1), 14, "0.1"),
        (Variant::Binary(b"abc"), 15, r#""YWJj""#),
        (Variant::String(&long), 16, &format!("{long:?}")),
        (Variant::Time(3_600_500_000), 17, r#""01:00:00.500""#),
        (
            Variant::TimestampNanos { ticks: 1, utc: true },
            18,
            r#""1970-01-01T00:00:00.000000001Z""#,
        ),
        (Variant::TimestampNanos { ticks: 0, utc: false }, 19, r#""1970-01-01T00:00:00""#),
        (Variant::Uuid([10; 16]), 20, r#""0a0a0a0a-0a0a-0a0a-0a0a-0a0a0a0a0a0a""#),
    ];
    for (variant, id, text) in cases {
        let (metadata, value) = encode(|slot| slot.set(&variant)).unwrap();
        assert_eq!(value[0], id << 2);
        assert_eq!(Variant::new(&metadata, &value), Ok(variant));
        assert_eq!(variant.to_json().unwrap(), text);
    }
}

#[test]
fn json_comes_back_at_every_width_of_offsets_and_ids() {
    for count in [0, 1, 255, 256, 257, 70_000] {
        let fields = (0..count).map(|n| (format!("k{n}"), json!(n * 40_000_i64))).collect();
        let json = json!([
            Value::Object(fields),
            vec![json!({"\"": [u64::MAX, 0.5]}); count.min(300) as usize]
        ]);
        let (metadata, value) = encode(|slot| slot.json(&json)).unwrap();
        let text = Variant::new(&metadata, &value).unwrap().to_json().unwrap();
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), json);
    }
}

#[test]
fn every_truncation_is_refused_and_no_changed_byte_panics() {
    let json = json!({"a": [1, "two", {"b": null, "c": 1e300}], "d": "x".repeat(70)});
    let (metadata, value) = encode(|slot| slot.json(&json)).unwrap();
    let check = |metadata: &[u8], value: &[u8]| {
        let variant = Variant::new(metadata, value)?;
        assert_eq!(variant.validate().is_ok(), variant.to_json().is_ok());
        variant.validate()
    };
    assert!((0..value.len()).all(|len| check(&metadata, &value[..len]).is_err()));
    assert!((0..metadata.len()).all(|len| check(&metadata[..len], &value).is_err()));
    let joined = [metadata.clone(), value].concat();
    for (at, byte) in (0..joined.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut changed = joined.clone();
        changed[at] = byte;
        let _ = check(&changed[..metadata.len()], &changed[metadata.len()..]);
    }
}

#[test]
fn names_may_be_out_of_order_but_not_repeated() {
    let object = |metadata| Variant::new(metadata, &[2, 2, 0, 1, 0, 1, 2, 4, 8]).unwrap().to_json();
    assert_eq!(object(b"\x01\x02\x00\x01\x02ba").unwrap(), r#"{"b":true,"a":false}"#);
    assert_eq!(object(b"\x01\x02\x00\x01\x02aa"), Err(Error::DuplicateField("a".into())));
    let twice = encode(|slot| {
        slot.object(|fields| {
            fields.push("a", |_| Ok::<(), Error>(()))?;
            fields.push("a", |_| Ok(()))
        })
    });
    assert_eq!(twice, Err(Error::DuplicateField("a".into())));
}

#[test]
fn values_may_not_share_bytes() {
    let twice_the_same_null = [3, 2, 0, 0, 1, 0];
    assert_eq!(
        Variant::new(NO_NAMES, &twice_the_same_null).unwrap().validate(),
        Err(Error::Overlap)
    );
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| {
        (0..depth).fold(vec![0], |inner: Vec<u8>, _| {
            [&[7, 1, 0, 0][..], &(inner.len() as u16).to_le_bytes(), &inner].concat()
        })
    };
    let deepest = nested(MAX_DEPTH);
    let deeper = nested(MAX_DEPTH + 1);
    let deepest = Variant::new(NO_NAMES, &deepest).unwrap();
    assert_eq!(deepest.to_json().unwrap().len(), 2 * MAX_DEPTH + 4);
    assert!(encode(|slot| slot.set(&deepest)).is_ok());
    assert_eq!(Variant::new(NO_NAMES, &deeper).unwrap().validate(), Err(Error::TooDeep));
}

#[test]
fn any_json_comes_back_and_so_does_a_copy_of_it() {
    type Document = BTreeMap<String, Vec<(Option<i64>, String, bool)>>;
    check_sized(200, 12, |document: Document| {
        let json = json!(document);
        let (metadata, value) = encode(|slot| slot.json(&json)).unwrap();
        let variant = Variant::new(&metadata, &value).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&variant.to_json().unwrap()).unwrap(), json);

        let (metadata, value) = encode(|slot| slot.set(&variant)).unwrap();
        assert_eq!(Variant::new(&metadata, &value), Ok(variant));
    });
}

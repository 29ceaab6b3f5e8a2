//! From elements to a tree.

use lamella_schema::{PhysicalType::*, Repetition::*, SchemaElement as E, *};
use lamella_thrift_compact::{Reader, Thrift};

fn effective(element: E<'_>) -> (Option<LogicalType>, bool) {
    let schema = Schema::from_elements([E::group("m", Required, 1), element]).unwrap();
    (schema.column(0).logical_type().cloned(), schema.column(0).has_unknown_annotation())
}

#[test]
fn levels_paths_text_and_elements() {
    let schema = Schema::from_elements([
        E::group("m", Required, 2),
        E::group("a", Optional, 2),
        E::fixed("b", Repeated, 9).annotated(LogicalType::decimal(20, 2)),
        E { field_id: Some(7), ..E::leaf("c\u{1b}", Required, ByteArray) },
        E::leaf("d", Required, Int64).annotated(LogicalType::timestamp(TimeUnit::Nanos, false)),
    ])
    .unwrap();
    let levels: Vec<_> =
        schema.columns().map(|c| (c.max_definition(), c.max_repetition())).collect();
    assert_eq!(levels, [(2, 1), (1, 0), (0, 0)]);
    assert_eq!(schema.column(0).path(), ["a", "b"]);
    let text = r"message m {
  optional group a {
    repeated fixed_len_byte_array(9) b (DECIMAL(20,2));
    required binary c\u{1b} = 7;
  }
  required int64 d (TIMESTAMP(NANOS,false));
}";
    assert_eq!(schema.to_string(), text);
    let bytes = schema.elements().collect::<Vec<_>>().to_bytes();
    assert_eq!(Schema::read(&mut Reader::new(&bytes)), Ok(schema));
}

#[test]
fn a_repeated_root_childless_groups_and_leaves_with_zero_children() {
    let leaf = E { num_children: Some(0), ..E::leaf("a", Optional, Int32) };
    let elements = [E::group("m", Repeated, 2), E::group("empty", Optional, 0), leaf];
    let schema = Schema::from_elements(elements).unwrap();
    assert_eq!(schema.num_columns(), 1);
    assert_eq!((schema.column(0).max_definition(), schema.column(0).max_repetition()), (1, 0));
    assert_eq!(Schema::from_elements([E::default()]).unwrap().num_columns(), 0);
}

#[test]
fn the_logical_type_wins_and_the_converted_type_stands_in() {
    let local = LogicalType::timestamp(TimeUnit::Millis, false);
    let both = E::leaf("t", Required, Int64).annotated(local.clone());
    assert_eq!(both.converted_type, Some(ConvertedType::TimestampMillis));
    assert_eq!(effective(both.clone()).0, Some(local));
    let old = E { logical_type: None, ..both };
    assert_eq!(effective(old).0, Some(LogicalType::timestamp(TimeUnit::Millis, true)));

    let null =
        E { converted_type: Some(ConvertedType::Unknown(24)), ..E::leaf("n", Optional, Int32) };
    assert_eq!(effective(null).0, Some(LogicalType::Null));

    let decimal = E::leaf("d", Required, Int32).annotated(LogicalType::decimal(5, 2));
    assert_eq!((decimal.precision, decimal.scale), (Some(5), Some(2)));
    let no_scale = E { logical_type: None, scale: None, ..decimal };
    assert_eq!(effective(no_scale).0, Some(LogicalType::decimal(5, 0)));
}

#[test]
fn unknown_and_unsuitable_annotations_are_flagged() {
    let unknown_unit = LogicalType::timestamp(TimeUnit::Unknown(4), true);
    for logical in [LogicalType::Unknown(99), LogicalType::Uuid, LogicalType::Date, unknown_unit] {
        assert_eq!(effective(E::leaf("a", Required, Int64).annotated(logical)), (None, true));
    }
    assert_eq!(effective(E::leaf("a", Required, Int64)), (None, false));
}

#[test]
fn only_a_decimal_may_lack_its_length() {
    let parse = |leaf| Schema::from_elements([E::group("m", Required, 1), leaf]);
    let leaf = E::leaf("a", Optional, FixedLenByteArray);
    assert!(parse(leaf.clone()).is_err());
    assert_eq!(
        parse(leaf.annotated(LogicalType::decimal(17, 5))).unwrap().column(0).type_length(),
        0
    );
}

#[test]
fn malformed_trees_are_errors() {
    let root = |n| E::group("m", Required, n);
    let leaf = E::leaf("a", Required, Int32);
    let error = |elements: &[E]| Schema::from_elements(elements.to_vec()).unwrap_err().to_string();
    assert_eq!(error(&[]), "the schema has no root");
    assert!(error(&[root(i32::MAX), leaf.clone()]).contains("ends before"));
    assert!(error(&[root(0), leaf]).contains("outside"));
    assert!(error(&[root(-1)]).contains("number of children"));
    assert!(error(&[root(1), E::fixed("a", Required, -1)]).contains("length"));

    let mut deep = vec![E::group("g", Repeated, 1); MAX_DEPTH];
    deep.push(E::leaf("a", Repeated, Int32));
    assert_eq!(Schema::from_elements(deep.clone()).unwrap().column(0).max_repetition(), 200);
    deep.insert(0, root(1));
    assert!(matches!(Schema::from_elements(deep), Err(Error::TooDeep { .. })));
}

#[test]
fn any_tree_survives_its_elements_and_counts_its_levels() {
    // Each pair is a repetition and a number of children. Leaves fill up what is left open.
    lamella_exam::check(|shapes: Vec<(u8, u8)>| {
        let mut elements = vec![E::group("root", Required, 3)];
        let mut shapes = shapes.into_iter();
        let mut missing = 3;
        while missing > 0 {
            let (repetition, children) = shapes.next().unwrap_or_default();
            let repetition = [Required, Optional, Repeated][usize::from(repetition % 3)];
            let children = i32::from(children % 3);
            elements.push(match children {
                0 => E::leaf("leaf", repetition, Int32),
                _ => E::group("group", repetition, children),
            });
            missing += children - 1;
        }
        let schema = Schema::from_elements(elements.clone()).unwrap();
        assert_eq!(schema.elements().collect::<Vec<_>>()[1..], elements[1..]);
        for (index, column) in schema.columns().enumerate() {
            let optional = column.ancestry().filter(|field| field.repetition() != Required);
            let repeated = column.ancestry().filter(|field| field.is_repeated());
            assert_eq!(usize::from(column.max_definition()), optional.count());
            assert_eq!(usize::from(column.max_repetition()), repeated.count());
            assert!(column.ancestry().all(|field| field.column_range().contains(&index)));
        }
    });
}

#[test]
fn an_interval_of_parquet_javas_is_not_a_column_of_nulls() {
    let interval = E::fixed("i", Optional, 12).annotated(LogicalType::Interval);
    let from_java = E { logical_type: Some(LogicalType::Null), ..interval };
    assert_eq!(effective(from_java), (Some(LogicalType::Interval), false));
}

#[test]
fn each_slip_of_the_fingers_is_one_edit() {
    for (typed, edits) in [
        ("größe", 0),
        ("grße", 1),
        ("größer", 1),
        ("gröse", 1),
        ("rgöße", 1),
        ("rgöeß", 2),
        ("", 5),
    ] {
        assert_eq!(edit_distance(typed, "größe"), edits, "{typed}");
        assert_eq!(edit_distance("größe", typed), edits, "{typed}");
    }
}

use arrow_schema::DataType;
use lamella_arrow_mapping::*;
use lamella_schema::{
    ConvertedType, LogicalType, MAX_DEPTH, PhysicalType::Int32, Repetition, Repetition::*, Schema,
    SchemaElement as E,
};

use crate::schema;

fn int(name: &str, repetition: Repetition) -> E<'_> {
    E::leaf(name, repetition, Int32)
}

fn list(name: &str, repetition: Repetition) -> E<'_> {
    E::group(name, repetition, 1).annotated(LogicalType::List)
}

/// Each node as its name, `?` if nullable and its definition level; a list adds its two levels.
fn outline(schema: &Schema, columns: Option<&[usize]>) -> String {
    fn all(nodes: &[Node]) -> String {
        nodes.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    fn one(node: &Node) -> String {
        let kind = if matches!(node.field.data_type(), DataType::Map(..)) { "map" } else { "list" };
        let inside = match &node.shape {
            Shape::Leaf { .. } => String::new(),
            Shape::Struct(members) => format!("{{{}}}", all(members)),
            Shape::List { element, element_definition, repetition } => {
                format!(":{kind}{element_definition},{repetition}[{}]", one(element))
            }
        };
        let nullable = if node.field.is_nullable() { "?" } else { "" };
        format!("{}{nullable}{}{inside}", node.field.name(), node.definition)
    }
    all(&to_arrow(schema, None, columns, &Options::default()).unwrap().fields)
}

#[test]
fn lists_in_all_their_forms() {
    let a = || list("a", Optional);
    let group = |name, n| E::group(name, Repeated, n);
    for (schema, expected) in [
        (schema(1, [a(), group("bag", 1), int("e", Optional)]), "a?1:list2,1[e?3]"),
        (schema(1, [a(), int("e", Repeated)]), "a?1:list2,1[e2]"),
        (
            schema(1, [a(), group("e", 2), int("x", Required), int("y", Optional)]),
            "a?1:list2,1[e2{x2 y?3}]",
        ),
        (schema(1, [a(), list("e", Repeated), int("x", Repeated)]), "a?1:list2,1[e2:list3,2[x3]]"),
        (schema(1, [a(), group("array", 1), int("x", Required)]), "a?1:list2,1[array2{x2}]"),
        (schema(1, [a(), group("a_tuple", 1), int("x", Required)]), "a?1:list2,1[a_tuple2{x2}]"),
        (schema(1, [int("a", Repeated)]), "a0:list1,1[a1]"),
        (schema(1, [group("a", 1), int("x", Repeated)]), "a0:list1,1[a1{x1:list2,2[x2]}]"),
        (schema(1, [a(), int("x", Optional)]), "a?1{x?2}"),
    ] {
        assert_eq!(outline(&schema, None), expected);
    }
}

#[test]
fn maps_in_all_their_forms() {
    let old = |group| E { converted_type: Some(ConvertedType::MapKeyValue), ..group };
    let outer = old(E::group("m", Optional, 1));
    let entries = old(E::group("e", Repeated, 2));
    let map = schema(1, [outer.clone(), entries, int("k", Optional), int("v", Optional)]);
    assert_eq!(outline(&map, None), "m?1:map2,1[e2{k3 v?3}]");
    assert_eq!(outline(&map, Some(&[1])), "m?1:list2,1[v?3]");
    assert_eq!(select(&map, &["m.v", "m.e.k"]), Ok(vec![1, 0]));
    let set = schema(1, [outer, E::group("e", Repeated, 1), int("k", Required)]);
    assert_eq!(outline(&set, None), "m?1:list2,1[k2]");
}

#[test]
fn names_choose_columns_and_their_order() {
    let schema = schema(
        4,
        [
            E::group("a", Required, 2),
            int("b", Required),
            int("c\".", Required),
            int("a.b", Required),
            E::group("empty", Optional, 0),
            list("points", Required),
            E::group("list", Repeated, 1),
            E::group("element", Required, 2),
            int("x", Required),
            int("y", Required),
        ],
    );
    for (name, columns) in [
        ("a", &[0, 1][..]),
        ("a.b", &[2]),
        (r#""a"."b""#, &[0]),
        (r#"a."c"".""#, &[1]),
        ("points.y", &[4]),
        ("points.list.element.x", &[3]),
    ] {
        assert_eq!(select(&schema, &[name]).unwrap(), columns, "{name}");
    }
    for (name, nearest) in [("Pionts", "points"), ("points.xx", "points.x")] {
        let error = Error::UnknownColumn { name: name.into(), nearest: Some(nearest.into()) };
        assert_eq!(select(&schema, &[name]), Err(error));
    }
    assert_eq!(outline(&schema, Some(&[4, 0, 4])), "points0:list1,1[element1{y1}] a0{b0}");
    assert!(!outline(&schema, None).contains("empty"));
    assert!(to_arrow(&schema, None, Some(&[5]), &Options::default()).is_err());
}

#[test]
fn the_deepest_schema_maps() {
    let groups = vec![E::group("g", Repeated, 1); MAX_DEPTH];
    let schema = Schema::from_elements(groups.into_iter().chain([int("x", Repeated)])).unwrap();
    assert!(outline(&schema, None).contains("x199:list200,200[x200]"));
}

//! Lists, maps and structs, in their legacy forms too.

use lamella::page::Encoding::Plain;
use lamella::schema::Repetition::{Optional, Repeated, Required};
use lamella::schema::{ConvertedType, LogicalType, PhysicalType, SchemaElement};

use crate::build::{File, Page, int32, ints, levels};
use crate::{failure, rows};

fn page(repetition: &[u8], max: u8, definition: &[u8], values: &[i32]) -> Page {
    Page::v1(
        definition.len() as i32,
        Plain,
        &[levels(1, repetition), levels(max, definition)],
        ints(values),
    )
}

#[test]
fn a_bare_repeated_field_is_a_list_that_is_never_null() {
    let file = File::new([int32(Repeated)])
        .group(3, &[&[page(&[0, 1, 0, 0], 1, &[1, 1, 0, 1], &[1, 2, 3])]]);
    assert_eq!(rows(file.scan()), ["[1, 2]", "[]", "[3]"]);
}

#[test]
fn a_list_of_two_levels() {
    let list = SchemaElement::group("l", Optional, 1).annotated(LogicalType::List);
    let file = File::new([list, int32(Repeated)])
        .group(3, &[&[page(&[0, 0, 0, 1], 2, &[0, 1, 2, 2], &[1, 2])]]);
    assert_eq!(rows(file.scan()), ["null", "[]", "[1, 2]"]);
}

#[test]
fn a_row_continues_over_pages() {
    let pages = [
        page(&[0, 0, 1], 1, &[1; 3], &[1, 2, 3]),
        page(&[1], 1, &[1], &[4]),
        page(&[1, 0], 1, &[1; 2], &[5, 6]),
    ];
    assert_eq!(
        rows(File::new([int32(Repeated)]).group(3, &[&pages]).scan()),
        ["[1]", "[2, 3, 4, 5]", "[6]"]
    );
}

#[test]
fn a_null_struct_has_a_placeholder_for_its_required_field() {
    let page = Page::v1(3, Plain, &[levels(1, &[1, 0, 1])], ints(&[1, 2]));
    let file =
        File::new([SchemaElement::group("s", Optional, 1), int32(Required)]).group(3, &[&[page]]);
    assert_eq!(rows(file.scan()), ["{n: 1}", "null", "{n: 2}"]);
}

#[test]
fn a_map_key_may_be_optional_but_not_null() {
    let map = |key_level, keys: &[i32]| {
        let outer = SchemaElement {
            converted_type: Some(ConvertedType::MapKeyValue),
            ..SchemaElement::group("m", Required, 1)
        };
        let value = SchemaElement::leaf("v", Required, PhysicalType::Int32);
        let schema = [outer, SchemaElement::group("map", Repeated, 2), int32(Optional), value];
        File::new(schema)
            .group(1, &[&[page(&[0], 2, &[key_level], keys)], &[page(&[0], 1, &[1], &[9])]])
            .scan()
    };
    assert_eq!(rows(map(2, &[1])), ["{1: 9}"]);
    assert!(failure(map(1, &[])).contains("a map key is null"));
}

#[test]
fn levels_that_cannot_be_true_are_refused() {
    let list = |count, page| failure(File::new([int32(Repeated)]).group(count, &[&[page]]).scan());
    assert!(list(1, page(&[1, 0], 1, &[1, 1], &[1, 2])).contains("first repetition level"));
    assert!(list(3, page(&[0, 0], 1, &[1, 1], &[1, 2])).contains("has 2 rows"));
    assert!(list(1, page(&[0, 0], 1, &[1, 1], &[1, 2])).contains("more rows"));
    let too_high = Page::v1(1, Plain, &[levels(3, &[3])], ints(&[1]));
    let file = File::new([SchemaElement::group("s", Optional, 1), int32(Optional)])
        .group(1, &[&[too_high]]);
    assert!(failure(file.scan()).contains("level 3"));
}

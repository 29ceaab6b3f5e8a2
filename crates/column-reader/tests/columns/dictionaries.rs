//! Dictionary arrays: their key widths and their order.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field};
use lamella_arrow_mapping::from_footer_as;
use lamella_column_reader::{ErrorKind, Selection};
use lamella_page_header::Encoding;

use crate::build::{Column, indexes, plain_strings};

fn field(keys: DataType) -> Field {
    Field::new_dictionary("a", keys, DataType::Utf8, false)
}

fn labels(count: usize) -> Vec<String> {
    (0..count).rev().map(|number| format!("the label numbered {number}")).collect()
}

fn entries(batch: &ArrayRef) -> Vec<&str> {
    batch.as_any_dictionary().values().as_string::<i32>().iter().flatten().collect()
}

fn values(batches: &[ArrayRef]) -> Vec<&str> {
    let mut values = Vec::new();
    for batch in batches {
        let entries = entries(batch);
        values.extend(batch.as_any_dictionary().normalized_keys().iter().map(|&key| entries[key]));
    }
    values
}

#[test]
fn keys_are_as_wide_as_they_were_written() {
    use DataType::{Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64};
    let labels = labels(128);
    for keys in [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64] {
        let mut column = Column::of(field(keys.clone()));
        column.dictionary_page(labels.len(), Encoding::Plain, &plain_strings(&labels));
        column.flat_page(2, Encoding::RleDictionary, &indexes(&[127, 0]));
        let batches = column.read();
        assert_eq!(batches[0].data_type(), field(keys).data_type());
        assert_eq!(entries(&batches[0]), labels);
        assert_eq!(values(&batches), [&labels[127], &labels[0]]);
    }
}

#[test]
fn a_batch_ends_before_its_keys_run_out() {
    let labels = labels(300);
    let mut encoded = Column::of(field(DataType::Int8));
    encoded.dictionary_page(300, Encoding::Plain, &plain_strings(&labels));
    encoded.flat_page(300, Encoding::RleDictionary, &indexes(&Vec::from_iter(0..300)));
    let mut plain = Column::of(field(DataType::Int8));
    plain.flat_page(300, Encoding::Plain, &plain_strings(&labels));
    for column in [encoded, plain] {
        let batches = column.read();
        assert_eq!(Vec::from_iter(batches.iter().map(|batch| batch.len())), [128, 128, 44]);
        assert_eq!(values(&batches), labels);
    }
}

#[test]
fn one_row_with_more_values_than_keys_is_an_error() {
    let mut column = Column::of(Field::new_list("a", field(DataType::Int8), false));
    let mut levels = vec![(1, 1); 129];
    levels[0].0 = 0;
    column.data_page(&levels, Encoding::Plain, &plain_strings(labels(129)));
    let error = column.read_rows(column.input(), &[Selection::range(0, 1)]).unwrap_err();
    assert!(matches!(error.into_failure().kind, ErrorKind::KeyOverflow(128)));
}

#[test]
fn an_ordered_dictionary_keeps_its_order_after_its_pages_turn_plain() {
    let labels = labels(5);
    let mut column = Column::of(field(DataType::Int16).with_dict_is_ordered(true));
    column.dictionary_page(labels.len(), Encoding::Plain, &plain_strings(&labels));
    column.flat_page(2, Encoding::RleDictionary, &indexes(&[4, 2]));
    column.flat_page(3, Encoding::Plain, &plain_strings([&labels[3], &labels[1], &labels[0]]));
    let all = [4, 2, 3, 1, 0].map(|index| labels[index].as_str());
    for first in 0..5 {
        let rows = Selection::range(first as u64, 5 - first);
        let batches = column.read_rows(column.input(), &[rows]).unwrap();
        assert_eq!(entries(&batches[0]), labels);
        assert_eq!(values(&batches), all[first..]);
    }
}

#[test]
fn a_required_dictionary_may_lie_two_levels_under_a_null_struct() {
    let inner = Field::new_struct("inner", vec![field(DataType::Int32)], false);
    let mut column = Column::of(Field::new_struct("outer", vec![inner], true));
    column.data_page(&[(0, 0), (0, 1)], Encoding::Plain, &plain_strings(["x"]));
    let batches = column.read();
    let outer = batches[0].as_struct();
    assert!(outer.is_null(0) && outer.is_valid(1));
    assert_eq!(values(&[outer.column(0).as_struct().column(0).slice(1, 1)]), ["x"]);
}

#[test]
fn a_wanted_schema_overrides_the_stored_one_where_the_values_allow() {
    let column =
        Column::of(Field::new_list("a", Field::new("element", DataType::Utf8, true), true));
    let read_as = |wanted: Field| {
        let target = arrow_schema::Schema::new(vec![wanted]);
        let units = Default::default();
        let mapping = from_footer_as(&column.footer, None, &column.options, &units, Some(&target));
        mapping.unwrap().schema.field(0).clone()
    };
    let list_of =
        |data_type| Field::new_large_list("a", Field::new("element", data_type, true), true);
    for data_type in
        [DataType::LargeUtf8, DataType::Binary, field(DataType::UInt8).data_type().clone()]
    {
        assert_eq!(read_as(list_of(data_type.clone())), list_of(data_type));
    }
    assert_eq!(read_as(list_of(DataType::Int64)), list_of(DataType::Utf8View));
}

//! Charts of bounds, and what they say of order.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int32Array, RecordBatch, StringArray, UInt64Array};
use lamella_inspect::model::{BoundsChart, Sortedness};
use lamella_writer::Options;

use crate::damage::with_lamella;
use crate::inspect;

/// The chart of `values` in row groups of two.
fn chart(values: ArrayRef) -> BoundsChart {
    let batch = RecordBatch::try_from_iter([("x", values)]).unwrap();
    let bytes = with_lamella(&[batch], &Options::default().row_group_rows(2));
    inspect(&bytes).row_group_chart(0).unwrap()
}

fn order_of(values: &[Option<i32>]) -> Sortedness {
    chart(Arc::new(Int32Array::from(values.to_vec()))).order
}

#[test]
fn row_groups_are_sorted_or_not_or_do_not_tell() {
    assert_eq!(order_of(&[1, 2, 2, 5].map(Some)), Sortedness::Ascending);
    assert_eq!(order_of(&[9, 8, 8, -5].map(Some)), Sortedness::Descending);
    assert_eq!(order_of(&[1, 2, 3, 4, 1, 2].map(Some)), Sortedness::Unsorted { at: 2 });
    assert_eq!(order_of(&[1, 3, 2, 4].map(Some)), Sortedness::Unsorted { at: 1 });
    let with_nulls = [Some(1), Some(2), None, None, Some(3), None];
    assert_eq!(order_of(&with_nulls), Sortedness::Ascending);
    assert!(matches!(order_of(&[2, 1].map(Some)), Sortedness::Unknown { .. }));
}

#[test]
fn bounds_that_are_cut_prove_only_what_their_starts_prove() {
    let order_of = |texts: [String; 4]| chart(Arc::new(StringArray::from(texts.to_vec()))).order;
    let padding = "-".repeat(5000);
    let alike_at_first = order_of([1, 2, 3, 4].map(|number| format!("{padding}{number}")));
    assert!(matches!(alike_at_first, Sortedness::Unknown { .. }), "{alike_at_first:?}");
    let unsorted = order_of([1, 3, 2, 4].map(|number| format!("{number}{padding}")));
    assert_eq!(unsorted, Sortedness::Unsorted { at: 1 });
}

#[test]
fn numbers_are_to_scale_and_text_is_in_the_order_of_its_bytes() {
    let huge = UInt64Array::from_iter_values([4, 3, 1, 0].map(|below| u64::MAX - below));
    assert_eq!(chart(Arc::new(huge)).bars, [Some([0.0, 0.25]), Some([0.75, 1.0])]);
    let floats = Float64Array::from(vec![f64::NEG_INFINITY, -f64::MAX, 0.0, f64::MAX]);
    assert_eq!(chart(Arc::new(floats)).bars, [Some([0.0, 0.0]), Some([0.5, 1.0])]);

    // In UTF-16 the emoji would come first.
    let texts = chart(Arc::new(StringArray::from(vec!["ｚ", "ｚ", "😀", "😀"])));
    assert_eq!(texts.bars, [Some([0.0, 0.0]), Some([1.0, 1.0])]);
    assert_eq!(texts.order, Sortedness::Ascending);
}

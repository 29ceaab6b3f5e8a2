//! Every layout of list, as offsets from zero into just the elements that are written.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, GenericListViewArray, OffsetSizeTrait, UInt64Array};
use arrow_buffer::{NullBuffer, ScalarBuffer};
use arrow_schema::DataType;
use arrow_select::take::take;

use crate::error::Error;

type Elements = Result<(ScalarBuffer<i64>, ArrayRef), Error>;

/// The offsets and elements of a list or a map. Lists that are not `present` come out empty.
pub(super) fn elements(array: &ArrayRef, present: Option<&NullBuffer>) -> Elements {
    match array.data_type() {
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            by_offsets(lists.value_offsets(), lists.values(), present)
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            by_offsets(lists.value_offsets(), lists.values(), present)
        }
        DataType::Map(..) => {
            let maps = array.as_map();
            let entries: ArrayRef = Arc::new(maps.entries().clone());
            by_offsets(maps.value_offsets(), &entries, present)
        }
        DataType::ListView(_) => by_views(array.as_list_view::<i32>(), present),
        DataType::LargeListView(_) => by_views(array.as_list_view::<i64>(), present),
        _ => {
            let lists = array.as_fixed_size_list();
            let len = array.len() as i64;
            let size = i64::from(lists.value_length());
            let offsets: Vec<i64> = (0..=len).map(|slot| slot * size).collect();
            by_offsets(&offsets, lists.values(), present)
        }
    }
}

fn by_offsets<O: OffsetSizeTrait>(
    offsets: &[O],
    values: &ArrayRef,
    present: Option<&NullBuffer>,
) -> Elements {
    let range = |slot: usize| offsets[slot].as_usize()..offsets[slot + 1].as_usize();
    let absent = present.map(|present| !present.inner());
    let hides_elements =
        absent.is_some_and(|absent| absent.set_indices().any(|slot| !range(slot).is_empty()));
    if hides_elements {
        return gather(offsets.len() - 1, range, values, present);
    }
    let first = offsets[0].as_usize();
    let last = offsets[offsets.len() - 1].as_usize();
    let offsets = offsets.iter().map(|offset| (offset.as_usize() - first) as i64);
    Ok((offsets.collect(), values.slice(first, last - first)))
}

fn by_views<O: OffsetSizeTrait>(
    lists: &GenericListViewArray<O>,
    present: Option<&NullBuffer>,
) -> Elements {
    let starts = lists.value_offsets();
    let sizes = lists.value_sizes();
    let range = |slot: usize| starts[slot].as_usize()..(starts[slot] + sizes[slot]).as_usize();
    gather(sizes.len(), range, lists.values(), present)
}

/// Copies the elements, for lists that overlap, are out of order or hide some under a null.
fn gather(
    len: usize,
    range: impl Fn(usize) -> Range<usize>,
    values: &ArrayRef,
    present: Option<&NullBuffer>,
) -> Elements {
    let mut indexes = Vec::new();
    let mut offsets = vec![0];
    for slot in 0..len {
        if present.is_none_or(|present| present.is_valid(slot)) {
            indexes.extend(range(slot).map(|index| index as u64));
        }
        offsets.push(indexes.len() as i64);
    }
    Ok((offsets.into(), take(values, &UInt64Array::from(indexes), None)?))
}

//! The fields inside a column, and which of their slots hold values.

use std::collections::HashMap;
use std::ops::Range;
use std::slice::IterMut;

use arrow_array::cast::AsArray;
use arrow_array::{Array, GenericListViewArray, OffsetSizeTrait};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer};
use arrow_schema::{DataType, FieldRef};
use lamella::{ParquetFile, Result};

use super::tally::Tally;
use super::{bytes, numbers};

pub struct ColumnTree {
    pub path: Vec<String>,
    pub field: FieldRef,
    pub children: Vec<ColumnTree>,
}

impl ColumnTree {
    pub fn of_column(field: &FieldRef) -> Self {
        Self::new(&[], field.name(), field)
    }

    /// Writers name the parts of lists and maps in many ways, so those get one name here.
    fn new(parent: &[String], name: &str, field: &FieldRef) -> Self {
        use DataType::*;

        let path = [parent, &[name.into()]].concat();
        let children = match field.data_type() {
            Struct(fields) => fields.iter().map(|it| Self::new(&path, it.name(), it)).collect(),
            List(element)
            | LargeList(element)
            | FixedSizeList(element, _)
            | ListView(element)
            | LargeListView(element) => vec![Self::new(&path, "element", element)],
            Map(entries, _) => match entries.data_type() {
                Struct(parts) => {
                    let parts = ["key", "value"].into_iter().zip(parts);
                    parts.map(|(name, part)| Self::new(&path, name, part)).collect()
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        Self { path, field: field.clone(), children }
    }

    /// This node and all below it, each before its children.
    pub fn nodes(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::nodes)).collect()
    }
}

/// Adds the compressed size of each leaf column of `file` to its path, and to each path above it.
pub fn add_stored_sizes(file: &ParquetFile, sizes: &mut HashMap<Vec<String>, u64>) -> Result<()> {
    let footer = file.footer();
    let trees: Vec<_> = file.arrow_schema()?.fields().iter().map(ColumnTree::of_column).collect();
    let leaves = trees.iter().flat_map(ColumnTree::nodes).filter(|node| node.children.is_empty());
    for (column, leaf) in (0..footer.schema().num_columns()).zip(leaves) {
        let mut bytes = 0u64;
        for row_group in 0..footer.row_groups().len() {
            // A column whose key was not given hides its size, and can still be left out of the scan.
            if let Ok(location) = footer.chunk_location(row_group, column) {
                bytes =
                    bytes.saturating_add(location.range.end.saturating_sub(location.range.start));
            }
        }
        for depth in 1..=leaf.path.len() {
            let size = sizes.entry(leaf.path[..depth].to_vec()).or_default();
            *size = size.saturating_add(bytes);
        }
    }
    Ok(())
}

/// Adds `array` to the next tallies, one for each node of `tree`. Slots that are null in
/// `parent_nulls` count as nulls, but for the `absent` ones among them that belong to no list.
pub fn add_array(
    tree: &ColumnTree,
    array: &dyn Array,
    parent_nulls: Option<&NullBuffer>,
    absent: usize,
    tallies: &mut IterMut<Tally>,
) {
    let nulls = NullBuffer::union(parent_nulls, array.logical_nulls().as_ref());
    let nulls = nulls.as_ref();
    let null_count = nulls.map_or(0, NullBuffer::null_count);
    let tally = tallies.next().expect("there is a tally for each node");
    tally.nulls += (null_count - absent) as u64;
    tally.values += (array.len() - null_count) as u64;

    let mut add_elements = |parts: &[&dyn Array], range_of: &dyn Fn(usize) -> Range<usize>| {
        let (range, outside_lists) = elements_of_lists(array.len(), nulls, range_of);
        let absent = outside_lists.as_ref().map_or(0, NullBuffer::null_count);
        for (child, part) in tree.children.iter().zip(parts) {
            let elements = part.slice(range.start, range.len());
            add_array(child, &elements, outside_lists.as_ref(), absent, tallies);
        }
    };
    match array.data_type() {
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            add_elements(&[lists.values()], &|row| between(lists.value_offsets(), row));
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            add_elements(&[lists.values()], &|row| between(lists.value_offsets(), row));
        }
        DataType::ListView(_) => {
            let lists = array.as_list_view::<i32>();
            add_elements(&[lists.values()], &|row| viewed(lists, row));
        }
        DataType::LargeListView(_) => {
            let lists = array.as_list_view::<i64>();
            add_elements(&[lists.values()], &|row| viewed(lists, row));
        }
        DataType::FixedSizeList(_, length) => {
            let length = *length as usize;
            let elements = array.as_fixed_size_list().values();
            add_elements(&[elements], &|row| row * length..(row + 1) * length);
        }
        DataType::Map(..) => {
            let maps = array.as_map();
            add_elements(&[maps.keys(), maps.values()], &|row| between(maps.value_offsets(), row));
        }
        DataType::Struct(_) => {
            for (child, member) in tree.children.iter().zip(array.as_struct().columns()) {
                add_array(child, member, nulls, absent, tallies);
            }
        }
        _ => add_values(array, nulls, tally),
    }
}

fn between<Offset: OffsetSizeTrait>(offsets: &[Offset], row: usize) -> Range<usize> {
    offsets[row].as_usize()..offsets[row + 1].as_usize()
}

fn viewed<Offset: OffsetSizeTrait>(
    lists: &GenericListViewArray<Offset>,
    row: usize,
) -> Range<usize> {
    let start = lists.value_offset(row).as_usize();
    start..start + lists.value_size(row).as_usize()
}

/// The range of elements that the lists cover, and a mask of those that lie under a null list. A scan
/// lays out its lists one after another.
fn elements_of_lists(
    rows: usize,
    nulls: Option<&NullBuffer>,
    range_of: &dyn Fn(usize) -> Range<usize>,
) -> (Range<usize>, Option<NullBuffer>) {
    if rows == 0 {
        return (0..0, None);
    }
    let all = range_of(0).start..range_of(rows - 1).end;
    let mask = nulls.map(|nulls| {
        let mut mask = BooleanBufferBuilder::new(all.len());
        for (first, end) in nulls.valid_slices() {
            let run = range_of(first).start - all.start..range_of(end - 1).end - all.start;
            mask.append_n(run.start - mask.len(), false);
            mask.append_n(run.len(), true);
        }
        mask.append_n(all.len() - mask.len(), false);
        NullBuffer::new(mask.finish())
    });
    (all, mask)
}

fn add_values(array: &dyn Array, nulls: Option<&NullBuffer>, tally: &mut Tally) {
    let runs: Vec<_> = match nulls {
        Some(nulls) => nulls.valid_slices().map(|(start, end)| start..end).collect(),
        None => std::iter::once(0..array.len()).collect(),
    };
    if runs.iter().all(Range::is_empty) {
        return;
    }
    let Some(dictionary) = array.as_any_dictionary_opt() else {
        if !bytes::add(array, &runs, tally) {
            numbers::add(array, &runs, tally);
        }
        return;
    };
    let entries = dictionary.values();
    let keys = dictionary.normalized_keys();
    let rows = runs.into_iter().flatten();
    if entries.data_type().is_floating() {
        // Each NaN is counted, so every row is looked at.
        let used: Vec<_> = rows.map(|row| keys[row]..keys[row] + 1).collect();
        return numbers::add(entries, &used, tally);
    }
    let mut is_used = vec![false; entries.len()];
    for row in rows {
        is_used[keys[row]] = true;
    }
    add_values(entries, Some(&NullBuffer::from(is_used)), tally);
}

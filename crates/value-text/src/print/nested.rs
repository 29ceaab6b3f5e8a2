//! Lists as JSON arrays, and structs and maps as JSON objects.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, GenericListArray, GenericListViewArray, MapArray, OffsetSizeTrait, StructArray,
};
use arrow_schema::{ArrowError, DataType, Field, Fields};

use super::digits::{WINDOW, append_start};
use super::escape::json_string;
use super::printer::{Printer, Write};

type Result<T> = std::result::Result<T, ArrowError>;
/// Makes the JSON printer of a child array.
type Child<'f, 'a> = &'f dyn Fn(&Field, &'a dyn Array) -> Result<Printer<'a>>;

pub fn values<'a>(array: &'a dyn Array, child: Child<'_, 'a>) -> Result<Write<'a>> {
    use DataType::*;

    match array.data_type() {
        Struct(_) => structs(array.as_struct(), child),
        Map(..) => maps(array.as_map(), child),
        List(element) => offset_lists(element, array.as_list::<i32>(), child),
        LargeList(element) => offset_lists(element, array.as_list::<i64>(), child),
        ListView(element) => view_lists(element, array.as_list_view::<i32>(), child),
        LargeListView(element) => view_lists(element, array.as_list_view::<i64>(), child),
        FixedSizeList(element, length) => {
            let length = *length as usize;
            let elements = child(element, array.as_fixed_size_list().values())?;
            Ok(lists(elements, move |index| index * length..(index + 1) * length))
        }
        other => Err(ArrowError::NotYetImplemented(format!("{other} as text"))),
    }
}

/// The fields' names, with a repeated `a` as `a_1`, `a_2` and so on, since parsers of JSON and CSV
/// keep one value for each name.
pub fn distinct_names(fields: &Fields) -> Vec<String> {
    let given: HashSet<&str> = fields.iter().map(|field| field.name().as_str()).collect();
    let mut last_suffixes = HashMap::new();
    let mut names = Vec::new();
    for field in fields {
        let name = field.name();
        let Some(suffix) = last_suffixes.get_mut(name) else {
            last_suffixes.insert(name, 0);
            names.push(name.clone());
            continue;
        };
        loop {
            *suffix += 1;
            let candidate = format!("{name}_{suffix}");
            if !given.contains(candidate.as_str()) {
                names.push(candidate);
                break;
            }
        }
    }
    names
}

fn offset_lists<'a, Offset: OffsetSizeTrait>(
    element: &Field,
    array: &'a GenericListArray<Offset>,
    child: Child<'_, 'a>,
) -> Result<Write<'a>> {
    let offsets = array.value_offsets();
    let range = |index: usize| offsets[index].as_usize()..offsets[index + 1].as_usize();
    Ok(lists(child(element, array.values())?, range))
}

fn view_lists<'a, Offset: OffsetSizeTrait>(
    element: &Field,
    array: &'a GenericListViewArray<Offset>,
    child: Child<'_, 'a>,
) -> Result<Write<'a>> {
    let range = |index| {
        let start = array.value_offset(index).as_usize();
        start..start + array.value_size(index).as_usize()
    };
    Ok(lists(child(element, array.values())?, range))
}

fn lists<'a>(elements: Printer<'a>, range: impl Fn(usize) -> Range<usize> + 'a) -> Write<'a> {
    Box::new(move |index, out| {
        out.push(b'[');
        for (position, element) in range(index).enumerate() {
            if position > 0 {
                out.push(b',');
            }
            elements.append_or_null(element, out);
        }
        out.push(b']');
    })
}

fn structs<'a>(array: &'a StructArray, child: Child<'_, 'a>) -> Result<Write<'a>> {
    let mut members = Vec::new();
    for (index, name) in distinct_names(array.fields()).iter().enumerate() {
        let mut label = Vec::from(if index > 0 { "," } else { "" });
        json_string(name.as_bytes(), &mut label);
        label.push(b':');
        members.push((Label::new(label), child(&array.fields()[index], array.column(index))?));
    }
    Ok(Box::new(move |index, out| {
        out.push(b'{');
        for (label, values) in &members {
            label.append(out);
            values.append_or_null(index, out);
        }
        out.push(b'}');
    }))
}

/// The text before a member's value, such as `,"name":`, padded so that it is copied in one move.
struct Label {
    padded: Vec<u8>,
    length: usize,
}

impl Label {
    fn new(mut text: Vec<u8>) -> Self {
        let length = text.len();
        text.resize(length + WINDOW, 0);
        Self { padded: text, length }
    }

    #[inline]
    fn append(&self, out: &mut Vec<u8>) {
        match self.padded.first_chunk::<WINDOW>() {
            Some(window) if self.length <= window.len() => {
                append_start(window, self.length, out);
            }
            _ => out.extend_from_slice(&self.padded[..self.length]),
        }
    }
}

fn maps<'a>(array: &'a MapArray, child: Child<'_, 'a>) -> Result<Write<'a>> {
    let fields = array.entries().fields();
    let keys = child(&fields[0], array.keys())?;
    let values = child(&fields[1], array.values())?;
    let offsets = array.value_offsets();
    Ok(Box::new(move |index, out| {
        out.push(b'{');
        let entries = offsets[index] as usize..offsets[index + 1] as usize;
        for (position, entry) in entries.enumerate() {
            if position > 0 {
                out.push(b',');
            }
            let start = out.len();
            keys.append_or_null(entry, out);
            // JSON's keys are strings, so any other key becomes the string of its JSON.
            if out[start] != b'"' {
                let key = out.split_off(start);
                json_string(&key, out);
            }
            out.push(b':');
            values.append_or_null(entry, out);
        }
        out.push(b'}');
    }))
}

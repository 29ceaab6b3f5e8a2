//! Structs and maps as JSON objects.

use std::collections::{HashMap, HashSet};

use arrow_array::cast::AsArray;
use arrow_array::{Array, MapArray, StructArray};
use arrow_schema::{DataType, Fields};

use super::bytes::json_string;
use super::{Result, Values, each, json, value_or_null};

pub fn values(array: &dyn Array) -> Result<Option<Values<'_>>> {
    match array.data_type() {
        DataType::Struct(_) => structs(array.as_struct()).map(Some),
        DataType::Map(..) => maps(array.as_map()).map(Some),
        _ => Ok(None),
    }
}

/// The fields' names, with a repeated `a` as `a_1`, `a_2` and so on, since parsers keep one value per name.
pub fn distinct_names(fields: &Fields) -> Vec<String> {
    let given: HashSet<&str> = fields.iter().map(|field| field.name().as_str()).collect();
    let mut suffixes = HashMap::new();
    let distinct = fields.iter().map(|field| {
        let name = field.name();
        let mut candidates = suffixes.entry(name).or_insert(0..).map(|suffix| match suffix {
            0 => name.clone(),
            _ => format!("{name}_{suffix}"),
        });
        candidates.find(|new| new == name || !given.contains(new.as_str())).unwrap_or_default()
    });
    distinct.collect()
}

fn structs(array: &StructArray) -> Result<Values<'_>> {
    let mut members = Vec::new();
    for (index, name) in distinct_names(array.fields()).iter().enumerate() {
        let mut lead = Vec::from(if index > 0 { "," } else { "" });
        json_string(name, &mut lead);
        lead.push(b':');
        members.push((lead, json(&array.fields()[index], array.column(index))?));
    }
    Ok(each(move |index, out| {
        out.push(b'{');
        for (lead, values) in &mut members {
            out.extend_from_slice(lead);
            value_or_null(values, index, out);
        }
        out.push(b'}');
    }))
}

fn maps(array: &MapArray) -> Result<Values<'_>> {
    let fields = array.entries().fields();
    let mut keys = json(&fields[0], array.keys())?;
    let mut values = json(&fields[1], array.values())?;
    let offsets = array.value_offsets();
    Ok(each(move |index, out| {
        out.push(b'{');
        let entries = offsets[index] as usize..offsets[index + 1] as usize;
        for entry in entries.clone() {
            out.extend((entry > entries.start).then_some(b','));
            let start = out.len();
            value_or_null(&mut keys, entry, out);
            // JSON's keys are strings, so any other key becomes the string of its JSON.
            if out[start] != b'"' {
                json_string(&String::from_utf8_lossy(&out.split_off(start)), out);
            }
            out.push(b':');
            value_or_null(&mut values, entry, out);
        }
        out.push(b'}');
    }))
}

//! The entry `pandas`, from which pyarrow restores a data frame's index and dtypes.

use std::collections::HashMap;

use arrow_schema::{DataType, Fields, Schema};
use serde_json::{Map, Value};

pub(super) const PANDAS_KEY: &str = "pandas";

#[derive(Default)]
pub(super) struct PandasMerger {
    /// The text and the fields of the last file that had the entry, and what that text says.
    last: Option<(String, Fields, Map<String, Value>)>,
    /// The first file's entry, with the index that all the files so far have between them.
    merged: Option<Map<String, Value>>,
    has_lost_index: bool,
    /// Whether `merged` is still exactly the one entry that was read.
    has_changed: bool,
    /// The description of each column, and its type in the file that gave that.
    columns: Vec<(Value, Option<DataType>)>,
    positions: HashMap<String, usize>,
}

impl PandasMerger {
    pub fn add(&mut self, schema: &Schema) {
        let Some(text) = schema.metadata().get(PANDAS_KEY) else {
            self.has_lost_index = true;
            return;
        };
        let last = self.last.take();
        let is_repeat = last.as_ref().is_some_and(|it| it.0 == *text && it.1 == *schema.fields());
        let (text, fields, entry) = match last.filter(|_| is_repeat) {
            Some(last) => last,
            None => {
                let Ok(entry) = serde_json::from_str(text) else {
                    self.has_lost_index = true;
                    return;
                };
                self.add_columns(&entry, schema.fields());
                (text.clone(), schema.fields().clone(), entry)
            }
        };
        match &mut self.merged {
            Some(merged) => {
                self.has_changed = true;
                self.has_lost_index |= !extend_index(merged, &entry);
                if merged.get("attributes") != entry.get("attributes") {
                    merged.remove("attributes");
                }
            }
            None => self.merged = Some(entry.clone()),
        }
        self.last = Some((text, fields, entry));
    }

    fn add_columns(&mut self, entry: &Map<String, Value>, fields: &Fields) {
        let types: HashMap<_, _> =
            fields.iter().map(|it| (it.name().as_str(), it.data_type())).collect();
        for column in entry.get("columns").and_then(Value::as_array).into_iter().flatten() {
            let name = field_name(column);
            let described = || (column.clone(), types.get(name).copied().cloned());
            match self.positions.get(name) {
                None => {
                    self.positions.insert(name.to_owned(), self.columns.len());
                    self.columns.push(described());
                }
                // Only a nullable dtype holds the nulls that this file may have.
                Some(&known) if has_nullable_dtype(column) => self.columns[known] = described(),
                Some(_) => {}
            }
        }
    }

    /// The entry for a table with these `fields`.
    pub fn finish(&self, fields: &Fields) -> Option<String> {
        let mut merged = self.merged.clone()?;
        let mut has_changed = self.has_changed || self.has_lost_index;
        let types: HashMap<_, _> =
            fields.iter().map(|it| (it.name().as_str(), it.data_type())).collect();
        let mut columns = Vec::new();
        for (column, described_type) in &self.columns {
            let mut column = column.clone();
            let own_type = types.get(field_name(&column)).copied();
            if own_type.is_some_and(|own| !dtype_still_fits(described_type.as_ref(), own))
                && let Some(column) = column.as_object_mut()
            {
                // With this dtype, pyarrow goes by the column's own type.
                column.insert("numpy_type".into(), "object".into());
                has_changed = true;
            }
            columns.push(column);
        }
        if !has_changed {
            return self.last.as_ref().map(|(text, ..)| text.clone());
        }
        merged.insert("columns".into(), columns.into());
        if self.has_lost_index {
            merged.insert("index_columns".into(), Value::Array(Vec::new()));
        }
        Some(Value::Object(merged).to_string())
    }
}

fn field_name(column: &Value) -> &str {
    column["field_name"].as_str().or(column["name"].as_str()).unwrap_or_default()
}

/// Whether the dtype is one such as `Int64`, as opposed to NumPy's `int64`.
fn has_nullable_dtype(column: &Value) -> bool {
    let dtype = column["numpy_type"].as_str().unwrap_or_default();
    dtype == "boolean" || ["Int", "UInt", "Float"].iter().any(|kind| dtype.starts_with(kind))
}

/// Whether a dtype that was given for a column of the `described` type also holds one of `own`.
/// A partition column was in no file, and so has no described type.
fn dtype_still_fits(described: Option<&DataType>, own: &DataType) -> bool {
    match described {
        Some(described) => described == own || described.is_string() && own.is_string(),
        None => !matches!(own, DataType::Dictionary(..)),
    }
}

/// Extends the index of `merged` over the rows of `next`, and says whether that could be done.
fn extend_index(merged: &mut Map<String, Value>, next: &Map<String, Value>) -> bool {
    let index = merged.get_mut("index_columns").and_then(Value::as_array_mut);
    let (Some(index), Some(next)) = (index, next.get("index_columns").and_then(Value::as_array))
    else {
        return false;
    };
    match (&mut index[..], &next[..]) {
        // A range is not stored as a column, so it holds only if each file goes on from the last.
        ([Value::Object(range)], [next]) if next.is_object() => {
            let goes_on =
                range.get("stop") == next.get("start") && range.get("step") == next.get("step");
            range.insert("stop".into(), next["stop"].clone());
            goes_on
        }
        (index, next) => index == next,
    }
}

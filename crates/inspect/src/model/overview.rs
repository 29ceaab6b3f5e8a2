//! The file as a whole, its row groups and its schema.

use std::ops::Range;

use lamella_file_metadata::ENCRYPTED_MAGIC;
use lamella_schema::{Field, PhysicalType};
use serde::Serialize;

use crate::Inspector;
use crate::column::text_or_hex;

/// What the footer says of the file as a whole.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    /// Its path or address.
    pub name: Option<String>,
    /// Its length.
    pub size: u64,
    /// The writer's own words for itself.
    pub writer: Option<String>,
    /// The version of the format that it states.
    pub version: i32,
    /// The rows of all row groups.
    pub rows: u64,
    /// How many row groups there are.
    pub row_groups: usize,
    /// How many leaf columns there are.
    pub columns: usize,
    /// Where the footer lies.
    pub footer: Range<u64>,
    /// Whether any of it is encrypted.
    pub encrypted: bool,
    /// The leaf columns that are encrypted with keys that were not given.
    pub columns_without_keys: Vec<usize>,
    /// The writer's notes.
    pub key_values: Vec<KeyValue>,
}

/// An entry of the key-value metadata. Bytes that are not UTF-8 are in hexadecimal.
#[derive(Clone, Debug, Serialize)]
pub struct KeyValue {
    /// The key.
    pub key: String,
    /// The value, if there is one.
    pub value: Option<String>,
}

/// A row group.
#[derive(Clone, Debug, Serialize)]
pub struct RowGroupSummary {
    /// Its position.
    pub number: usize,
    /// Its rows, numbered through the file.
    pub rows: Range<u64>,
    /// From the start of its first chunk to the end of its last.
    pub bytes: Option<Range<u64>>,
    /// The size of its chunks in the file.
    pub stored_size: u64,
    /// Their size once decompressed.
    pub size: u64,
}

/// A group or a leaf of the schema.
#[derive(Clone, Debug, Serialize)]
pub struct SchemaNode {
    /// The last name of its path.
    pub name: String,
    /// `REQUIRED`, `OPTIONAL` or `REPEATED`.
    pub repetition: String,
    /// How a leaf is stored.
    pub physical_type: Option<String>,
    /// What it means.
    pub logical_type: Option<String>,
    /// Its number in the writer's own schema language.
    pub field_id: Option<i32>,
    /// The definition level from which it is present.
    pub max_definition: u8,
    /// The repeated fields on its path.
    pub max_repetition: u8,
    /// The numbers of the leaves at or below it.
    pub columns: Range<usize>,
    /// The fields directly below.
    pub children: Vec<SchemaNode>,
}

impl Inspector {
    /// The file as a whole.
    pub fn overview(&self) -> Overview {
        let footer = self.footer();
        let source = self.file().source();
        let text = |bytes| text_or_hex(bytes, usize::MAX);
        let key_values = footer.key_values().into_iter();
        Overview {
            name: source.name().map(Into::into),
            size: source.len(),
            writer: footer.created_by().map(Into::into),
            version: footer.version(),
            rows: footer.num_rows(),
            row_groups: footer.row_groups().len(),
            columns: footer.schema().num_columns(),
            footer: self.footer_range(),
            encrypted: self.is_encrypted(),
            columns_without_keys: self.columns_without_keys(),
            key_values: key_values
                .map(|entry| KeyValue { key: text(entry.key), value: entry.value.map(text) })
                .collect(),
        }
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        let end = self.file().source().len();
        let last_bytes = end - ENCRYPTED_MAGIC.len() as u64..end;
        self.footer().encryption_algorithm().is_some()
            || self.bytes(last_bytes).is_ok_and(|magic| *magic == ENCRYPTED_MAGIC)
    }

    /// A column has one key for the whole file, so the first row group with rows tells.
    pub(super) fn columns_without_keys(&self) -> Vec<usize> {
        let footer = self.footer();
        let first = footer.row_groups().iter().position(|group| group.num_rows > 0);
        let Some(row_group) = first.filter(|_| self.is_encrypted()) else { return Vec::new() };
        let columns = 0..footer.schema().num_columns();
        columns.filter(|&column| self.needs_key(row_group, column)).collect()
    }

    /// Every row group. Chunks that the footer does not locate are left out of the sizes.
    pub fn row_groups(&self) -> Vec<RowGroupSummary> {
        (0..self.footer().row_groups().len()).map(|number| self.row_group(number)).collect()
    }

    fn row_group(&self, number: usize) -> RowGroupSummary {
        let footer = self.footer();
        let group = &footer.row_groups()[number];
        let rows = group.first_row..group.first_row + group.num_rows;
        let mut summary = RowGroupSummary { number, rows, bytes: None, stored_size: 0, size: 0 };
        // The offsets of an empty row group mean nothing.
        if group.num_rows == 0 {
            return summary;
        }
        for column in 0..footer.schema().num_columns() {
            let Ok(chunk) = footer.chunk_location(number, column) else { continue };
            let Range { start, end } = chunk.range;
            let all = summary.bytes.get_or_insert(start..end);
            *all = all.start.min(start)..all.end.max(end);
            summary.stored_size = summary.stored_size.saturating_add(end - start);
            summary.size = summary.size.saturating_add(chunk.uncompressed_size);
        }
        summary
    }

    /// The schema, from its root.
    pub fn schema(&self) -> SchemaNode {
        SchemaNode::of(self.footer().schema().root())
    }
}

impl SchemaNode {
    fn of(field: Field<'_>) -> Self {
        Self {
            name: field.name().into(),
            repetition: field.repetition().to_string(),
            physical_type: field.as_column().map(physical_type),
            logical_type: field.logical_type().map(ToString::to_string),
            field_id: field.field_id(),
            max_definition: field.max_definition(),
            max_repetition: field.max_repetition(),
            columns: field.column_range(),
            children: field.children().map(Self::of).collect(),
        }
    }
}

pub(super) fn physical_type(column: lamella_schema::Column<'_>) -> String {
    match column.physical_type() {
        fixed @ PhysicalType::FixedLenByteArray => format!("{fixed}({})", column.type_length()),
        other => other.to_string(),
    }
}

//! The columns of a scan's batches, and where each comes from.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use lamella_arrow_mapping::{Mapping, Node, select};
use lamella_column_reader::{ensure_room, leaves};
use lamella_file_metadata::Footer;

use super::types::{leaves_named, map_leaves};
use crate::error::{ErrorKind, Result};
use crate::file::FileInfo;
use crate::options::{ColumnChoice, ScanOptions};

/// A generous share of the small allocations that a leaf's Arrow field takes.
const FIELD_BYTES: usize = 512;

/// The schema that the batches of a scan with these `options` have.
pub fn output_schema(file: &FileInfo, options: &ScanOptions) -> Result<SchemaRef> {
    match Output::new(file, options) {
        Ok(output) => Ok(output.schema),
        Err(error) => Err(error.in_file(file.name())),
    }
}

pub(crate) struct Output {
    /// The top-level fields that are read from the file.
    pub(crate) stored: Mapping,
    /// The schema of the batches.
    pub(crate) schema: SchemaRef,
    /// One for each field of `schema`. Without them, a batch has the stored fields in order, and
    /// then any row numbers.
    pub(crate) origins: Option<Vec<Origin>>,
}

/// Where a column of a target schema comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The stored field at this position. The position after the last is that of the row numbers.
    Decoded(usize),
    /// The file lacks it.
    Nulls,
}

impl Output {
    pub(super) fn new(file: &FileInfo, options: &ScanOptions) -> Result<Self> {
        let footer = file.footer();
        let leaves = chosen_leaves(footer, options)?;
        let leaf_count = leaves.as_ref().map_or(footer.schema().num_columns(), Vec::len);
        let metadata = footer.key_values().into_iter().filter_map(|entry| entry.value);
        ensure_room(leaf_count * FIELD_BYTES + metadata.map(<[u8]>::len).sum::<usize>())?;

        let stored = map_leaves(file, leaves.as_deref(), options)?;
        let decoded = match &options.row_numbers {
            Some(name) => with_row_numbers(&stored.schema, name)?,
            None => stored.schema.clone(),
        };
        let Some(target) = &options.target_schema else {
            return Ok(Self { stored, schema: decoded, origins: None });
        };
        let origins = Some(origins(&decoded, target)?);
        Ok(Self { stored, schema: target.clone(), origins })
    }

    /// The numbers of the leaf columns that are returned.
    pub(crate) fn leaves(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        for field in self.fields() {
            leaves(field, &mut |_, column| columns.push(column));
        }
        columns
    }

    /// The top-level fields that are read from the file.
    pub(crate) fn fields(&self) -> &[Node] {
        &self.stored.fields
    }
}

/// The leaf columns that are returned. `None` stands for all of them.
pub(super) fn chosen_leaves(footer: &Footer, options: &ScanOptions) -> Result<Option<Vec<usize>>> {
    Ok(match (&options.columns, &options.target_schema) {
        (ColumnChoice::Named(names), _) => Some(select(footer.schema(), names)?),
        (ColumnChoice::Leaves(numbers), _) => Some(numbers.clone()),
        (ColumnChoice::All, Some(target)) => {
            Some(leaves_named(footer, target.fields().iter().map(|field| field.name())))
        }
        (ColumnChoice::All, None) => None,
    })
}

fn with_row_numbers(schema: &Schema, name: &str) -> Result<SchemaRef> {
    if schema.column_with_name(name).is_some() {
        return Err(ErrorKind::NameTaken(name.to_owned()).into());
    }
    let mut fields = schema.fields().to_vec();
    fields.push(Arc::new(Field::new(name, DataType::Int64, false)));
    Ok(Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone())))
}

fn origins(decoded: &Schema, target: &Schema) -> Result<Vec<Origin>> {
    let names = decoded.fields().iter().map(|field| field.name());
    let positions: HashMap<_, _> = names.zip(0..).collect();
    let origin = |wanted: &FieldRef| {
        let name = wanted.name();
        match positions.get(name) {
            None if wanted.is_nullable() => Ok(Origin::Nulls),
            None => Err(ErrorKind::MissingColumn(name.clone()).into()),
            Some(&position) if decoded.field(position).data_type() == wanted.data_type() => {
                Ok(Origin::Decoded(position))
            }
            Some(&position) => Err(ErrorKind::TargetType {
                name: name.clone(),
                found: decoded.field(position).data_type().clone(),
                wanted: wanted.data_type().clone(),
            }
            .into()),
        }
    };
    target.fields().iter().map(origin).collect()
}

//! What a new file takes over from an existing one.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::FieldRef;
use lamella_arrow_mapping::{StringLayout, from_footer, from_hint};
use lamella_compression::{Codec, Compression};
use lamella_file_metadata::thrift::SortingColumn;
use lamella_file_metadata::{Footer, keys};
use lamella_schema::Schema;

/// How one or more files with the same schema were written.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub schema: Schema,
    pub columns: Vec<ModelColumn>,
    /// The order that the first row group declares.
    pub order: Vec<SortingColumn>,
    /// The value of `ARROW:schema` in the first of the files.
    hint: Option<Vec<u8>>,
    /// By their names. Empty unless all the files have the same `ARROW:schema`.
    pub hinted_fields: HashMap<String, HintedField>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ModelColumn {
    pub compression: Option<Compression>,
    pub has_bloom_filter: bool,
}

/// A top-level field that `ARROW:schema` describes.
#[derive(Clone, Debug)]
pub(crate) struct HintedField {
    /// Its place among the top-level fields.
    pub position: usize,
    /// As the file's writer put it.
    pub original: FieldRef,
    /// As it is read, which may lack what only another library restores.
    pub as_read: FieldRef,
}

impl Model {
    /// Adds the file that has `footer` to the model with its schema, or to a new one.
    pub fn add(models: &mut Vec<Arc<Self>>, footer: &Footer) {
        let known = models.iter().position(|model| model.schema == *footer.schema());
        let position = known.unwrap_or(models.len());
        if known.is_none() {
            models.push(Arc::new(Self::new(footer)));
        }
        let model = Arc::make_mut(&mut models[position]);
        if model.hint.as_deref() != footer.key_value(keys::ARROW_SCHEMA) {
            model.hinted_fields.clear();
        }
        for (number, group) in footer.row_groups().iter().enumerate() {
            if group.num_rows > 0 {
                model.add_row_group(footer, number);
            }
        }
    }

    fn new(footer: &Footer) -> Self {
        Self {
            schema: footer.schema().clone(),
            columns: vec![ModelColumn::default(); footer.schema().num_columns()],
            order: Vec::new(),
            hint: footer.key_value(keys::ARROW_SCHEMA).map(Vec::from),
            hinted_fields: hinted_fields(footer).unwrap_or_default(),
        }
    }

    /// A damaged entry is passed over here: reading its rows is what reports it.
    fn add_row_group(&mut self, footer: &Footer, number: usize) {
        let Ok(group) = footer.decode_row_group(number) else { return };
        if self.order.is_empty() {
            self.order = group.sorting_columns.unwrap_or_default();
        }
        for (column, chunk) in self.columns.iter_mut().zip(&group.columns) {
            let Some(meta_data) = &chunk.meta_data else { continue };
            column.has_bloom_filter |= meta_data.bloom_filter_offset.is_some();
            if column.compression.is_none() {
                column.compression = Codec::try_from(meta_data.codec).ok().and_then(writable);
            }
        }
    }
}

/// `codec` at its default level, since files do not record theirs. LZO cannot be written.
fn writable(codec: Codec) -> Option<Compression> {
    let codec = if codec == Codec::Lz4 { Codec::Lz4Raw } else { codec };
    Compression::new(codec, None).ok()
}

fn hinted_fields(footer: &Footer) -> Option<HashMap<String, HintedField>> {
    let original = from_hint(footer.key_value(keys::ARROW_SCHEMA)?, footer.schema())?;
    let options =
        lamella_arrow_mapping::Options { strings: StringLayout::Stored, ..Default::default() };
    let as_read = from_footer(footer, None, &options).ok()?.schema;
    let mut fields = HashMap::new();
    for (position, (original, as_read)) in
        original.fields().iter().zip(as_read.fields()).enumerate()
    {
        if original.name() == as_read.name() {
            let field =
                HintedField { position, original: original.clone(), as_read: as_read.clone() };
            fields.insert(original.name().clone(), field);
        }
    }
    Some(fields)
}

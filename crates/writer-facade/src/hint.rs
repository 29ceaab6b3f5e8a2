//! The file's `ARROW:schema`, which is made last, since it must be true of all that was written.

use std::sync::Arc;

use arrow_schema::{FieldRef, Schema as ArrowSchema};
use lamella_arrow_mapping::{HintedKeys, original_field, stored_field, to_hint};
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::Encoding;
use lamella_schema::Schema;

use crate::copy::is_stored_alike;
use crate::options::Model;

pub(crate) struct Hint {
    /// For each top-level field, its entry in the hint of the file that it came from.
    originals: Vec<Option<FieldRef>>,
    /// For each column.
    keys: Vec<HintedKeys>,
}

impl Hint {
    pub fn new(arrow: &ArrowSchema, parquet: &Schema, models: &[Arc<Model>]) -> Self {
        let mut originals = vec![None; arrow.fields().len()];
        if let [model] = models {
            let model_fields: Vec<_> = model.schema.root().children().collect();
            let fields = arrow.fields().iter().zip(parquet.root().children());
            for (original, (field, stored)) in originals.iter_mut().zip(fields) {
                if let Some(hinted) = model.hinted_fields.get(field.name())
                    && hinted.as_read == *field
                    && is_stored_alike(stored, model_fields[hinted.position])
                {
                    *original = Some(hinted.original.clone());
                }
            }
        }
        Self { originals, keys: vec![HintedKeys::AtMost(0); parquet.num_columns()] }
    }

    /// Notes a chunk of `column` with no more than `distinct` different values.
    pub fn note_chunk(&mut self, column: usize, chunk: &ColumnMetaData<'_>, distinct: usize) {
        let is_delta = |encoding: &Encoding| {
            matches!(encoding, Encoding::DeltaByteArray | Encoding::DeltaLengthByteArray)
        };
        let needed = if chunk.encodings.iter().any(is_delta) {
            HintedKeys::Unreadable
        } else {
            HintedKeys::AtMost(distinct)
        };
        self.keys[column] = self.keys[column].max(needed);
    }

    /// The value of `ARROW:schema`.
    pub fn encode(&self, arrow: &ArrowSchema, parquet: &Schema) -> String {
        let mut fields = Vec::with_capacity(self.originals.len());
        let stored = parquet.root().children();
        for ((field, original), stored) in arrow.fields().iter().zip(&self.originals).zip(stored) {
            let mut columns =
                stored.column_range().map(|column| (parquet.column(column), self.keys[column]));
            fields.push(match original {
                Some(original) => original_field(original, &mut columns),
                None => stored_field(field, &mut columns),
            });
        }
        to_hint(&ArrowSchema::new_with_metadata(fields, arrow.metadata.clone()))
    }
}

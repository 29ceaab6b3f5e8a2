//! An open file, and the reads that every question shares.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use arrow_schema::{DataType, Field, FieldRef};
use bytes::Bytes;
use lamella::{Footer, ParquetFile};
use lamella_arrow_mapping::{Options, StringLayout, from_footer};
use lamella_column_reader::{Fetch, leaves};
use lamella_file_metadata::ColumnChunk;

use crate::column::LeafColumn;
use crate::{Error, Result};

/// Stands for a leaf of a schema that has no Arrow form.
static UNTYPED: LazyLock<FieldRef> =
    LazyLock::new(|| Arc::new(Field::new("", DataType::Null, true)));

/// Answers questions about one file. Clones share it.
///
/// Row groups, leaf columns and pages go by their numbers, from 0. A dictionary page counts.
#[derive(Clone, Debug)]
pub struct Inspector {
    file: ParquetFile,
    /// The Arrow field of each leaf, if the schema has an Arrow form.
    arrow_fields: Arc<OnceLock<Option<Vec<FieldRef>>>>,
}

impl Inspector {
    /// Looks into `file`.
    pub fn new(file: ParquetFile) -> Self {
        Self { file, arrow_fields: Arc::default() }
    }

    /// The file.
    pub fn file(&self) -> &ParquetFile {
        &self.file
    }

    /// The numbers of the leaves at or below the fields with these names, such as `a` or `b.c`.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        Ok(lamella_arrow_mapping::select(self.footer().schema(), names)?)
    }

    /// The bytes of the file in `range`, as far as it has them.
    pub fn bytes(&self, range: Range<u64>) -> Result<Bytes> {
        let end = range.end.min(self.file.source().len());
        Ok(self.file.fetch(range.start.min(end)..end)?)
    }

    pub(crate) fn footer(&self) -> &Footer {
        self.file.footer()
    }

    pub(crate) fn footer_range(&self) -> Range<u64> {
        self.file.footer_range()
    }

    /// Whether a chunk is encrypted with a key that was not given.
    pub fn needs_key(&self, row_group: usize, column: usize) -> bool {
        self.file.is_chunk_encrypted(row_group, column)
            && self.file.chunk_of(row_group, column).is_err_and(|error| error.needs_key())
    }

    #[inline]
    pub(crate) fn column_chunk(&self, row_group: usize, column: usize) -> Result<ColumnChunk<'_>> {
        Ok(self.footer().column_chunk(row_group, column)?)
    }

    pub(crate) fn column(&self, number: usize) -> Result<LeafColumn<'_>> {
        let footer = self.footer();
        Error::check_number("column", number, footer.schema().num_columns())?;
        let arrow_field = self.arrow_fields().map_or(&*UNTYPED, |fields| &fields[number]);
        Ok(LeafColumn::new(footer, number, arrow_field))
    }

    pub(crate) fn has_arrow_types(&self) -> bool {
        self.arrow_fields().is_some()
    }

    fn arrow_fields(&self) -> Option<&[FieldRef]> {
        self.arrow_fields.get_or_init(|| leaf_fields(self.footer())).as_deref()
    }
}

fn leaf_fields(footer: &Footer) -> Option<Vec<FieldRef>> {
    let options = Options { strings: StringLayout::Offsets, ..Options::default() };
    let mapping = from_footer(footer, None, &options).ok()?;
    let mut fields = vec![UNTYPED.clone(); footer.schema().num_columns()];
    for top in &mapping.fields {
        leaves(top, &mut |leaf, number| fields[number] = without_dictionary(&leaf.field));
    }
    Some(fields)
}

fn without_dictionary(field: &FieldRef) -> FieldRef {
    match field.data_type() {
        DataType::Dictionary(_, values) => {
            Arc::new(field.as_ref().clone().with_data_type(values.as_ref().clone()))
        }
        _ => field.clone(),
    }
}

//! An open file, and the reads that every question shares.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrow_schema::DataType;
use bytes::Bytes;
use lamella::{Footer, ParquetFile};
use lamella_arrow_mapping::{Options, StringLayout, from_footer};
use lamella_column_reader::{Fetch, leaves};
use lamella_file_metadata::ColumnChunk;

use crate::column::Column;
use crate::{Error, Result};

/// Answers questions about one file. Clones share it.
///
/// Row groups, leaf columns and pages go by their numbers, from 0. A dictionary page counts.
#[derive(Clone, Debug)]
pub struct Inspector {
    file: ParquetFile,
    /// The Arrow type of each leaf, if the schema has an Arrow form.
    types: Arc<OnceLock<Option<Vec<DataType>>>>,
}

impl Inspector {
    /// Looks into `file`.
    pub fn new(file: ParquetFile) -> Self {
        Self { file, types: Arc::default() }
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

    pub(crate) fn column(&self, number: usize) -> Result<Column<'_>> {
        let footer = self.footer();
        Error::check_number("column", number, footer.schema().num_columns())?;
        Ok(Column::new(footer, number, self.types().map_or(&DataType::Null, |all| &all[number])))
    }

    pub(crate) fn has_arrow_types(&self) -> bool {
        self.types().is_some()
    }

    fn types(&self) -> Option<&[DataType]> {
        let types = self.types.get_or_init(|| {
            let mut types = vec![DataType::Null; self.footer().schema().num_columns()];
            let options = Options { strings: StringLayout::Offsets, ..Options::default() };
            for field in &from_footer(self.footer(), None, &options).ok()?.fields {
                leaves(field, &mut |leaf, number| {
                    types[number] = match leaf.field.data_type() {
                        DataType::Dictionary(_, values) => (**values).clone(),
                        plain => plain.clone(),
                    };
                });
            }
            Some(types)
        });
        types.as_deref()
    }

    #[inline]
    pub(crate) fn column_chunk(&self, row_group: usize, column: usize) -> Result<ColumnChunk<'_>> {
        Ok(self.footer().column_chunk(row_group, column)?)
    }

    /// The `len` bytes at `offset`, where the footer says that `what` is.
    pub(crate) fn stated(&self, what: &'static str, offset: i64, len: i64) -> Result<Bytes> {
        let range = stated_range(offset, len).filter(|it| it.end <= self.file.source().len());
        self.bytes(range.ok_or(Error::Outside { what, offset, len })?)
    }
}

/// `None` if either number is negative.
pub(crate) fn stated_range(offset: i64, len: i64) -> Option<Range<u64>> {
    let start = u64::try_from(offset).ok()?;
    Some(start..start + u64::try_from(len).ok()?)
}

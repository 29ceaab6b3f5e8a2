//! The row group to copy, and the way to its bytes.

use std::io;
use std::ops::Range;

use arrow_array::ArrayRef;
use bytes::Bytes;
use lamella_file_metadata::Footer;

/// Gives exactly the bytes of a range of the source file.
pub(crate) type ReadRange<'a> = dyn FnMut(Range<u64>) -> io::Result<Bytes> + 'a;

/// A row group of another file, to be appended to a new one as it is.
#[derive(Clone, Debug)]
pub struct StoredRowGroup<'a> {
    pub(crate) footer: &'a Footer,
    pub(crate) number: usize,
    pub(crate) added_columns: Vec<ArrayRef>,
}

impl<'a> StoredRowGroup<'a> {
    /// The row group with this `number` in the file that has `footer`.
    pub fn new(footer: &'a Footer, number: usize) -> Self {
        Self { footer, number, added_columns: Vec::new() }
    }

    /// Gives the values of the new file's last fields, which the source lacks, such as partition
    /// columns. Each array has a value for every row of the row group.
    #[must_use]
    pub fn with_columns(self, added_columns: Vec<ArrayRef>) -> Self {
        Self { added_columns, ..self }
    }

    /// How many of the new file's columns are copied.
    pub(crate) fn copied_columns(&self) -> usize {
        self.footer.schema().num_columns()
    }

    pub(crate) fn rows(&self) -> u64 {
        self.footer.row_groups().get(self.number).map_or(0, |group| group.num_rows)
    }
}

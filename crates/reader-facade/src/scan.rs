//! What to read, and how.

use arrow_array::RecordBatch;
use arrow_schema::{SchemaRef, TimeUnit};

use crate::filter::RowRanges;
use crate::plan::{self, Plan};
use crate::{Batches, Filter, ParquetFile, Pruner, Result, StringLayout};

/// A read that is being described. [`batches`](Self::batches) or [`collect`](Self::collect) runs it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scan {
    pub(crate) file: ParquetFile,
    pub(crate) options: Options,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) columns: Columns,
    pub(crate) row_groups: Option<Vec<usize>>,
    pub(crate) rows: Option<RowRanges>,
    /// The highest row asked for by its number.
    pub(crate) last_taken: Option<u64>,
    pub(crate) filter: Option<Filter>,
    pub(crate) pruners: Vec<Pruner>,
    pub(crate) row_numbers: Option<String>,
    pub(crate) offset: u64,
    pub(crate) limit: Option<u64>,
    pub(crate) batch_rows: Option<usize>,
    pub(crate) batch_bytes: usize,
    pub(crate) strings: StringLayout,
    pub(crate) int96_unit: Option<TimeUnit>,
    pub(crate) verify_checksums: bool,
    pub(crate) threads: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Columns {
    All,
    Named(Vec<String>),
    Leaves(Vec<usize>),
}

impl Scan {
    pub(crate) fn new(file: ParquetFile) -> Self {
        let options = Options {
            columns: Columns::All,
            row_groups: None,
            rows: None,
            last_taken: None,
            filter: None,
            pruners: Pruner::ALL.into(),
            row_numbers: None,
            offset: 0,
            limit: None,
            batch_rows: None,
            batch_bytes: 64 << 20,
            strings: StringLayout::View,
            int96_unit: None,
            verify_checksums: true,
            threads: 0,
        };
        Self { file, options }
    }

    /// Reads only these columns, in this order. `"a.b"` is the field `b` of a struct, or of the
    /// structs in a list, named `a`. Double quotes go around a name that has a dot in it.
    pub fn columns(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.options.columns =
            Columns::Named(names.into_iter().map(|name| name.as_ref().to_owned()).collect());
        self
    }

    /// Reads only these leaf columns, by their numbers in the Parquet schema.
    pub fn leaves(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        self.options.columns = Columns::Leaves(numbers.into_iter().collect());
        self
    }

    /// Reads only these row groups, in this order.
    pub fn row_groups(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        self.options.row_groups = Some(numbers.into_iter().collect());
        self
    }

    /// Leaves out the first `rows` of the result.
    pub fn offset(mut self, rows: u64) -> Self {
        self.options.offset = rows;
        self
    }

    /// Stops after `rows`.
    pub fn limit(mut self, rows: u64) -> Self {
        self.options.limit = Some(rows);
        self
    }

    /// The most rows in a batch. By default a batch is sized to stay in the CPU's cache. A batch
    /// also ends with its row group.
    pub fn batch_rows(mut self, rows: usize) -> Self {
        self.options.batch_rows = Some(rows.max(1));
        self
    }

    /// The most bytes of values in a batch of more than one row. The default is 64 MiB.
    pub fn batch_bytes(mut self, bytes: usize) -> Self {
        self.options.batch_bytes = bytes;
        self
    }

    /// The Arrow layout of string and binary columns. The default is views, which need no copy.
    pub fn strings(mut self, layout: StringLayout) -> Self {
        self.options.strings = layout;
        self
    }

    /// The unit of INT96 timestamps. The default is the one in `ARROW:schema`, else microseconds
    /// for Spark's files, else nanoseconds. A value that does not fit is an error.
    pub fn int96_unit(mut self, unit: TimeUnit) -> Self {
        self.options.int96_unit = Some(unit);
        self
    }

    /// Whether a page that has a CRC is checked against it. It is, by default.
    pub fn verify_checksums(mut self, verify: bool) -> Self {
        self.options.verify_checksums = verify;
        self
    }

    /// The most threads that decode, counting the caller's. The default, 0, means one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = count;
        self
    }

    /// The schema that the batches will have.
    pub fn schema(&self) -> Result<SchemaRef> {
        let mapping = plan::map(self.file.footer(), &self.options);
        Ok(mapping.map_err(|error| error.in_file(self.file.source().name()))?.schema)
    }

    /// Streams the rows, in file order.
    pub fn batches(self) -> Result<Batches> {
        let file = self.file.clone();
        Plan::new(self).map(Batches::new).map_err(|error| error.in_file(file.source().name()))
    }

    /// Reads all the rows into memory.
    pub fn collect(self) -> Result<Vec<RecordBatch>> {
        self.batches()?.collect()
    }
}

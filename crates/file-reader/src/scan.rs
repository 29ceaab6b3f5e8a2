//! Describing a read, one option at a time.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_buffer::BooleanBuffer;
use arrow_schema::{SchemaRef, TimeUnit};
use lamella_arrow_mapping::StringLayout;
use lamella_column_reader::ErrorKind as ColumnError;
use lamella_predicate::Filter;
use lamella_scan::{
    ColumnChoice, ErrorKind, Explanation, HostPredicate, Plan, Pool, Pruner, Result, RowChoice,
    ScanOptions, StopSignal, find_int96_units, output_schema,
};

use crate::batches::Batches;
use crate::file::ParquetFile;

/// A read that is being described. [`batches`](Self::batches) or [`collect`](Self::collect) runs it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scan {
    file: ParquetFile,
    options: ScanOptions,
}

impl ParquetFile {
    /// Begins a read of every row and column, which [`Scan`]'s methods narrow down.
    pub fn scan(&self) -> Scan {
        Scan { file: self.clone(), options: ScanOptions::default() }
    }

    /// The schema of the batches of a default scan.
    pub fn arrow_schema(&self) -> Result<SchemaRef> {
        self.scan().schema()
    }
}

impl Scan {
    /// The file that it reads.
    pub fn file(&self) -> &ParquetFile {
        &self.file
    }

    /// All that its methods have set, as one value.
    pub fn options(&self) -> &ScanOptions {
        &self.options
    }

    /// Replaces all of its options.
    pub fn with_options(self, options: ScanOptions) -> Self {
        Self { options, ..self }
    }

    /// Reads only these columns, in this order. `"a.b"` is the field `b` of a struct, or of the
    /// structs in a list, named `a`. Double quotes go around a name that has a dot in it.
    pub fn columns(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| name.as_ref().to_owned());
        self.options.columns = ColumnChoice::Named(names.collect());
        self
    }

    /// Reads only these leaf columns, by their numbers in the Parquet schema.
    pub fn leaves(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        self.options.columns = ColumnChoice::Leaves(numbers.into_iter().collect());
        self
    }

    /// Reads only these row groups, in this order.
    pub fn row_groups(mut self, numbers: impl IntoIterator<Item = usize>) -> Self {
        self.options.row_groups = Some(numbers.into_iter().collect());
        self
    }

    /// Reads only the rows in these ranges, counted from 0 over the whole file. They come in file
    /// order, each once. A range may reach past the end.
    pub fn row_ranges(mut self, ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        self.options.rows = RowChoice::Ranges(ranges.into_iter().collect());
        self
    }

    /// Reads only the rows with these numbers, as [`row_ranges`](Self::row_ranges) does. A number
    /// that the file lacks is an error.
    pub fn take(mut self, numbers: impl IntoIterator<Item = u64>) -> Self {
        self.options.rows = RowChoice::Numbers(numbers.into_iter().collect());
        self
    }

    /// Reads only the rows whose bit is set in `mask`, which starts at the file's first row.
    pub fn row_mask(mut self, mask: &BooleanBuffer) -> Self {
        self.options.rows = RowChoice::from_mask(mask);
        self
    }

    /// Returns only the rows for which `filter` is true. Its columns need not be among those
    /// returned. A second filter narrows the first.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.options.add_filter(filter);
        self
    }

    /// Returns only the rows that pass a test in your own code. It sees those that the filter keeps.
    pub fn predicate(mut self, predicate: impl HostPredicate + 'static) -> Self {
        self.options.host_predicates.push(Arc::new(predicate));
        self
    }

    /// Skips data by these means alone. The default is [`Pruner::ALL`]. With none, the rows
    /// returned owe nothing to what the file says about itself.
    pub fn pruners(mut self, pruners: impl IntoIterator<Item = Pruner>) -> Self {
        self.options.pruners = pruners.into_iter().collect();
        self
    }

    /// Adds a last column, of type `Int64`, with each row's number in the file.
    pub fn row_numbers(mut self, name: impl Into<String>) -> Self {
        self.options.row_numbers = Some(name.into());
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

    /// The most rows in a batch. By default a batch is sized to stay in the processor's cache. A
    /// batch also ends with its row group.
    pub fn batch_rows(mut self, rows: usize) -> Self {
        self.options.batch_rows = Some(rows);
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
    /// for Spark's files, else the finest that holds all of a column's values.
    pub fn int96_unit(mut self, unit: TimeUnit) -> Self {
        self.options.int96_unit = Some(unit);
        self
    }

    /// Returns batches of exactly this schema. See [`ScanOptions::target_schema`].
    pub fn target_schema(mut self, schema: SchemaRef) -> Self {
        self.options.target_schema = Some(schema);
        self
    }

    /// Whether a page that has a CRC is checked against it. It is, by default.
    pub fn verify_checksums(mut self, verify: bool) -> Self {
        self.options.verify_checksums = verify;
        self
    }

    /// Takes the memory of pages and arrays from `pool`, and not from the one that the process shares.
    pub fn pool(mut self, pool: Pool) -> Self {
        self.options.pool = pool;
        self
    }

    /// Ends the scan with an error once `signal` is raised, even between two batches.
    pub fn stop_signal(mut self, signal: impl StopSignal + 'static) -> Self {
        self.options.stop_signal = Some(Arc::new(signal));
        self
    }

    /// The most threads that decode, counting the caller's. The default, 0, means one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = count;
        self
    }

    /// The schema that the batches will have.
    pub fn schema(&self) -> Result<SchemaRef> {
        self.find_int96_units()?;
        output_schema(&self.file.info, &self.options)
    }

    /// Streams the rows, in file order.
    pub fn batches(self) -> Result<Batches> {
        self.find_int96_units()?;
        self.start()
    }

    /// Reads all the rows into memory.
    pub fn collect(self) -> Result<Vec<RecordBatch>> {
        // No batch is handed out early here, so INT96 columns are first tried as nanoseconds. That
        // nearly always holds them, and saves looking at their values twice.
        match self.clone().start()?.collect::<Result<_>>() {
            Err(error)
                if matches!(error.kind(), ErrorKind::Column(ColumnError::Int96Overflow(_))) =>
            {
                self.batches()?.collect()
            }
            result => result,
        }
    }

    fn find_int96_units(&self) -> Result<()> {
        find_int96_units(&self.file.info, &self.options, &self.file.source)
    }

    fn start(self) -> Result<Batches> {
        let ParquetFile { info, source } = self.file;
        let plan = Plan::with_indexes(&info, self.options, source.clone())?;
        Ok(Batches::new(plan, source))
    }

    /// Runs the scan, drops its rows, and says what was skipped and why.
    pub fn explain(self) -> Result<Explanation> {
        let mut batches = self.batches()?;
        for batch in &mut batches {
            batch?;
        }
        Ok(batches.explain())
    }
}

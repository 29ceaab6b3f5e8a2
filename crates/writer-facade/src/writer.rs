//! Batches in, row groups out.

use std::fmt;
use std::io::Write;
use std::path::Path;

use arrow_array::RecordBatch;
use arrow_schema::{Fields, SchemaRef};
use lamella_arrow_mapping::{to_hint, to_parquet};
use lamella_column_writer::{ColumnWriter, Leaf, flatten};
use lamella_file_metadata::keys;

use crate::columns::{Columns, Failure};
use crate::footer::{Contents, WrittenChunk, WrittenGroup};
use crate::output::Output;
use crate::sealer::Sealer;
use crate::sorting::Sorting;
use crate::{Error, Options, Result};

/// Writes one Parquet file, holding one encoded row group in memory.
///
/// The file is complete only once [`finish`](Self::finish) has succeeded.
#[must_use = "a file is not complete until `finish` is called"]
pub struct Writer<'a> {
    schema: SchemaRef,
    output: Output<'a>,
    columns: Columns,
    contents: Contents,
    sorting: Sorting,
    most_rows: usize,
    most_bytes: usize,
    /// In the open row group.
    group_rows: usize,
    rows: u64,
    /// Whether an error has left columns or bytes half written.
    has_failed: bool,
}

/// What a finished file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of rows.
    pub rows: u64,
    /// The number of row groups.
    pub row_groups: usize,
    /// The length of the file.
    pub bytes: u64,
}

impl Writer<'static> {
    /// Starts a file that will replace whatever is at `path`.
    ///
    /// It is written under a temporary name in the same folder, then synced and renamed by
    /// [`finish`](Self::finish). Until then `path` is untouched, whatever happens.
    pub fn create(path: impl AsRef<Path>, schema: SchemaRef, options: &Options) -> Result<Self> {
        Self::start(Output::file(path.as_ref(), true)?, schema, options)
    }

    /// Like [`create`](Self::create), but fails if `path` exists, now or at the end.
    pub fn create_new(
        path: impl AsRef<Path>,
        schema: SchemaRef,
        options: &Options,
    ) -> Result<Self> {
        Self::start(Output::file(path.as_ref(), false)?, schema, options)
    }
}

impl<'a> Writer<'a> {
    /// Starts a file in `sink`, which needs no buffering. Pass `&mut sink` to keep it.
    pub fn new(sink: impl Write + Send + 'a, schema: SchemaRef, options: &Options) -> Result<Self> {
        Self::start(Output::stream(sink), schema, options)
    }

    fn start(mut output: Output<'a>, schema: SchemaRef, options: &Options) -> Result<Self> {
        let parquet = to_parquet(&schema)?;
        let (most_rows, most_bytes) = options.row_group_limits(parquet.num_columns())?;
        let columns = parquet.columns().zip(options.settings(&parquet)?);
        let writers: Vec<_> = columns
            .map(|(column, it)| ColumnWriter::new(column, it, most_rows.min(1 << 20)))
            .collect();
        let sorting = Sorting::new(&options.sorted_by, &parquet)?;

        let key_values = schema.metadata.iter().map(|(key, value)| (key.clone(), value.clone()));
        let key_values = key_values.chain([(keys::ARROW_SCHEMA.into(), to_hint(&schema))]);
        let contents = Contents {
            sealer: Sealer::new(options, &parquet)?,
            schema: parquet,
            column_orders: writers.iter().map(ColumnWriter::column_order).collect(),
            sorting_columns: sorting.columns.clone(),
            key_values: key_values.map(|(key, value)| (key, value.into_bytes())).collect(),
            row_groups: Vec::new(),
        };
        output.put(&contents.sealer.magic())?;
        let columns = Columns::new(writers, options.threads);
        Ok(Self {
            schema,
            output,
            columns,
            contents,
            sorting,
            most_rows,
            most_bytes,
            group_rows: 0,
            rows: 0,
            has_failed: false,
        })
    }

    /// The schema that the file was started with.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    /// Adds an entry to the file's key-value metadata, which starts as the schema's metadata.
    pub fn set_key_value(&mut self, key: impl Into<String>, value: impl Into<Vec<u8>>) {
        self.contents.key_values.insert(key.into(), value.into());
    }

    /// Adds the rows of `batch`.
    ///
    /// Its columns must have the file's names and types. They may differ in what Parquet does not
    /// store, such as the layout of strings and lists. If they do not fit, the batch is refused
    /// whole and the writer can go on; after any other error it cannot.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let leaves = self.leaves(batch)?;
        let len = batch.num_rows();
        if len > 0 {
            self.sorting.check(&leaves, len, self.rows)?;
        }
        self.guarded(|this| {
            let mut start = 0;
            while start < len {
                start += this.write_some(&leaves, start, len - start)?;
            }
            Ok(())
        })
    }

    fn leaves(&self, batch: &RecordBatch) -> Result<Vec<Leaf>> {
        let expected = self.schema.fields();
        let found = batch.schema_ref().fields();
        if !expected.iter().map(|it| it.name()).eq(found.iter().map(|it| it.name())) {
            let names = |fields: &Fields| fields.iter().map(|it| it.name().clone()).collect();
            return Err(Error::WrongColumns { expected: names(expected), found: names(found) });
        }
        let mut leaves = Vec::with_capacity(self.columns.writers.len());
        for (field, array) in expected.iter().zip(batch.columns()) {
            flatten(field, array, &mut leaves).map_err(|cause| self.name((leaves.len(), cause)))?;
        }
        Ok(leaves)
    }

    /// Adds as many of `len` rows as are sure to fit the row group, and says how many.
    fn write_some(&mut self, leaves: &[Leaf], start: usize, len: usize) -> Result<usize> {
        /// Steps no longer than this keep the weighing of a vast batch in proportion.
        const MOST_ROWS: usize = 1 << 16;
        let weigh =
            |len| leaves.iter().map(|leaf| leaf.weight(start..start + len)).collect::<Vec<_>>();
        // Encoding shrinks what is weighed, so the room is never quite filled: allow an overshoot.
        let room = self.most_bytes.saturating_sub(self.columns.size()).max(self.most_bytes / 16);
        let mut len = len.min(self.most_rows - self.group_rows).min(MOST_ROWS).min(room.max(1));
        let mut weights = weigh(len);
        while len > 1
            && let parts @ 2.. = weights.iter().sum::<usize>().div_ceil(room.max(1))
        {
            len = len.div_ceil(parts);
            weights = weigh(len);
        }
        let rows = start..start + len;
        let outcome = self.columns.each(&weights, |column, writer, workspace| {
            writer.write(&leaves[column], rows.clone(), workspace)
        });
        outcome.map_err(|failure| self.name(failure))?;
        self.group_rows += len;
        self.rows += len as u64;
        if self.group_rows == self.most_rows || self.columns.size() >= self.most_bytes {
            self.write_row_group()?;
        }
        Ok(len)
    }

    /// Ends the open row group here, unless it is empty.
    pub fn end_row_group(&mut self) -> Result<()> {
        self.guarded(Self::write_row_group)
    }

    fn write_row_group(&mut self) -> Result<()> {
        if self.group_rows == 0 {
            return Ok(());
        }
        let weights: Vec<_> = self.columns.writers.iter().map(ColumnWriter::size).collect();
        let outcome =
            self.columns.each(&weights, |_, writer, workspace| writer.end_chunk(workspace));
        outcome.map_err(|failure| self.name(failure))?;

        let mut chunks = Vec::with_capacity(weights.len());
        let mut filters = Vec::new();
        for writer in &mut self.columns.writers {
            let mut chunk = writer.take_chunk();
            let offset = self.output.position();
            let place = (self.contents.row_groups.len(), chunks.len());
            self.contents.sealer.chunk(place, &mut chunk, &mut self.output)?;
            filters.extend(chunk.bloom_filter.map(|filter| (chunks.len(), filter)));
            chunks.push(WrittenChunk { offset, bloom_filter: None, summary: chunk.summary });
        }
        // Filters follow their row group, so that they need not be held to the end.
        for (column, filter) in filters {
            let start = self.output.position();
            self.output.put(&filter)?;
            chunks[column].bloom_filter = Some(start..self.output.position());
        }
        self.contents
            .row_groups
            .push(WrittenGroup { rows: std::mem::take(&mut self.group_rows), chunks });
        Ok(())
    }

    /// Writes the last row group and the footer. A path then gets its file.
    pub fn finish(mut self) -> Result<Summary> {
        self.end_row_group()?;
        drop(self.columns);
        self.output.put(&self.contents.tail(self.output.position())?)?;
        let row_groups = self.contents.row_groups.len();
        let bytes = self.output.position();
        self.output.commit()?;
        Ok(Summary { rows: self.rows, row_groups, bytes })
    }

    /// Runs `step`, after whose failure or panic nothing more may be written.
    fn guarded(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(Error::Failed);
        }
        step(self)?;
        self.has_failed = false;
        Ok(())
    }

    fn name(&self, (column, cause): Failure) -> Error {
        Error::Column { column: self.contents.schema.column(column).path().join("."), cause }
    }
}

impl fmt::Debug for Writer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("rows", &self.rows).finish_non_exhaustive()
    }
}

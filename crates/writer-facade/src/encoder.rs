//! Batches in, the bytes of a file out. It owns no sink: each step that has bytes is lent one.
//!
//! The blocking writer and the async one are short loops over these steps.

use std::collections::BTreeMap;
use std::io::Write;
use std::mem::take;
use std::ops::Range;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Fields, SchemaRef};
use lamella_arrow_mapping::{FormatVersion, to_parquet_with};
use lamella_column_writer::{ColumnWriter, Leaf, flatten};
use lamella_file_metadata::thrift::SortingColumn;
use lamella_file_metadata::{Thrift, keys};

use crate::columns::{Columns, column_error};
use crate::copy::{ReadRange, StoredRowGroup, check_fit, copy_chunk};
use crate::error::{Error, Result};
use crate::finished::Summary;
use crate::footer::{Contents, WrittenChunk, WrittenGroup};
use crate::hint::Hint;
use crate::options::{Cancellation, Options, RowGroupLimits, column_settings};
use crate::output::Output;
use crate::sealer::{ChunkPlace, Sealer};
use crate::sorting::Sorting;
use crate::step::StepSize;

pub(crate) struct FileEncoder {
    pub schema: SchemaRef,
    columns: Columns,
    limits: RowGroupLimits,
    step_size: StepSize,
    sorting: Sorting,
    sealer: Sealer,
    /// `None` if the file is to have no `ARROW:schema`.
    hint: Option<Hint>,
    pub cancellation: Cancellation,
    contents: Contents,
    /// How many bytes the row groups so far will add to the end of the file.
    tail_bytes: usize,
    /// The row group that is being written out.
    outgoing: OutgoingGroup,
    /// How many bytes have gone to the sink.
    pub position: u64,
    pub rows: u64,
    /// Those of the rows that are in the open row group.
    pub open_rows: usize,
    /// Whether a call is under way, or has failed and left columns or bytes half written.
    is_busy: bool,
}

#[derive(Default)]
struct OutgoingGroup {
    sorting_columns: Vec<SortingColumn>,
    chunks: Vec<WrittenChunk>,
    /// Each with the number of its column.
    bloom_filters: Vec<(usize, Vec<u8>)>,
}

impl FileEncoder {
    pub fn new(schema: SchemaRef, options: &Options) -> Result<Self> {
        let models: Vec<_> = options.models.iter().map(|model| &model.schema).collect();
        let layout = to_parquet_with(&schema, &options.storage, &models)?;
        let limits = RowGroupLimits::new(options, layout.schema.num_columns())?;
        let settings = column_settings(options, &layout)?;
        let sorting = Sorting::new(options, &layout)?;
        let parquet = layout.schema;

        let likely_rows = limits.rows.min(1 << 20);
        let writers: Vec<_> = (parquet.columns().zip(&settings))
            .map(|(column, settings)| ColumnWriter::new(column, *settings, likely_rows))
            .collect();
        let mut key_values = BTreeMap::new();
        let mut hint = None;
        if !options.omits_arrow_schema {
            let entries = schema.metadata.iter().filter(|(key, _)| *key != keys::ARROW_SCHEMA);
            key_values
                .extend(entries.map(|(key, value)| (key.clone(), value.clone().into_bytes())));
            hint = Some(Hint::new(&schema, &parquet, &options.models));
        }
        let is_version_2 = options.storage.format_version > Some(FormatVersion::V1_0);
        Ok(Self {
            schema,
            limits,
            step_size: StepSize::new(&settings),
            sorting,
            sealer: Sealer::new(options, &parquet)?,
            hint,
            cancellation: options.cancellation.clone(),
            contents: Contents {
                schema: parquet,
                version: if is_version_2 { 2 } else { 1 },
                column_orders: writers.iter().map(ColumnWriter::column_order).collect(),
                key_values,
                row_groups: Vec::new(),
            },
            columns: Columns::new(writers, options.threads, options.cancellation.clone()),
            tail_bytes: 0,
            outgoing: OutgoingGroup::default(),
            position: 0,
            rows: 0,
            open_rows: 0,
            is_busy: false,
        })
    }

    pub fn set_key_value(&mut self, key: String, value: Vec<u8>) {
        self.contents.key_values.insert(key, value);
    }

    pub fn bytes_held(&self) -> usize {
        self.tail_bytes + self.columns.writers.iter().map(ColumnWriter::bytes_held).sum::<usize>()
    }

    pub fn bytes_ready(&self) -> usize {
        self.tail_bytes + self.columns.writers.iter().map(ColumnWriter::bytes_ready).sum::<usize>()
    }

    /// Starts a call that changes the file. Unless [`end_call`](Self::end_call) follows, because the
    /// call failed, panicked or was dropped, no other can start.
    pub fn begin_call(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_busy, true) { Err(Error::Failed) } else { Ok(()) }
    }

    pub fn end_call(&mut self) {
        self.is_busy = false;
    }

    /// Takes `batch` apart into its columns, or refuses it whole.
    pub fn accept(&mut self, batch: &RecordBatch) -> Result<Vec<Leaf>> {
        let expected = self.schema.fields();
        let found = batch.schema_ref().fields();
        if !expected.iter().map(|field| field.name()).eq(found.iter().map(|field| field.name())) {
            let names = |fields: &Fields| fields.iter().map(|field| field.name().clone()).collect();
            return Err(Error::WrongColumns { expected: names(expected), found: names(found) });
        }
        let leaves = self.leaves_of(batch.columns(), 0)?;
        self.sorting.check_batch(&leaves, batch.num_rows(), self.rows, &self.contents.schema)?;
        Ok(leaves)
    }

    /// The columns of `arrays`, which are the last fields and start at `first_column`.
    fn leaves_of(&self, arrays: &[ArrayRef], first_column: usize) -> Result<Vec<Leaf>> {
        let fields = self.schema.fields();
        let mut leaves = Vec::with_capacity(self.columns.writers.len() - first_column);
        for (field, array) in fields[fields.len() - arrays.len()..].iter().zip(arrays) {
            if let Err(cause) = flatten(field, array, &mut leaves) {
                let column = first_column + leaves.len();
                return Err(column_error(&self.contents.schema, column, cause));
            }
        }
        Ok(leaves)
    }

    /// Encodes some of `rows`, at least one and no more than fit the row group, and takes them off.
    pub fn encode_some(&mut self, leaves: &[Leaf], rows: &mut Range<usize>) -> Result<()> {
        let offered = rows.len().min(self.limits.rows - self.open_rows);
        let offered = rows.start..rows.start + offered;
        let mut step = self.step_size.choose(leaves, offered.clone(), self.room());
        // Where a step or a row group ends must not depend on the threads, so it is decided only by
        // the true size of the pages.
        if step.rows != offered && self.columns.deferred_bytes() > 0 {
            self.compress_pages()?;
            step = self.step_size.choose(leaves, offered, self.room());
        }
        self.sorting.note_rows(leaves, step.rows.clone());
        self.columns.write(leaves, step.rows.clone(), &step.weights, &self.contents.schema)?;
        self.open_rows += step.rows.len();
        self.rows += step.rows.len() as u64;
        rows.start = step.rows.end;
        if self.is_row_group_full() {
            self.compress_pages()?;
        }
        Ok(())
    }

    pub fn compress_pages(&mut self) -> Result<()> {
        self.columns.compress_deferred(&self.contents.schema)
    }

    /// How much more the open row group may take. Encoding shrinks what is weighed, so it would
    /// never quite be filled without an overshoot.
    fn room(&self) -> usize {
        self.limits.bytes.saturating_sub(self.columns.size()).max(self.limits.bytes / 16)
    }

    pub fn is_row_group_full(&self) -> bool {
        self.open_rows == self.limits.rows || self.columns.size() >= self.limits.bytes
    }

    /// Finishes encoding the open row group. [`write_part`](Self::write_part) then writes it.
    pub fn end_row_group(&mut self) -> Result<()> {
        self.outgoing.sorting_columns = self.sorting.end_row_group();
        self.columns.end_chunks(0, &self.contents.schema)
    }

    /// Checks that `source` can be copied, and changes nothing.
    pub fn accept_stored(&self, source: &StoredRowGroup<'_>) -> Result<AcceptedGroup> {
        let refuse = |reason: &str| Err(Error::CannotAppend(reason.into()));
        if self.sealer.is_encrypting() {
            return refuse("the new file is encrypted");
        }
        let entry =
            check_fit(source, &self.schema, &self.contents.schema).map_err(Error::CannotAppend)?;
        let sorting_columns = entry.sorting_columns.unwrap_or_default();
        if !self.sorting.allows(&sorting_columns) {
            return refuse("it does not declare the file's sort order");
        }
        let added = self.leaves_of(&source.added_columns, source.copied_columns())?;
        Ok(AcceptedGroup { sorting_columns, added })
    }

    /// Makes `source` the open row group, which must be empty, and encodes its added columns.
    pub fn open_stored(&mut self, source: &StoredRowGroup<'_>, group: AcceptedGroup) -> Result<()> {
        let schema = &self.contents.schema;
        let mut rows = 0..source.rows() as usize;
        while !group.added.is_empty() && !rows.is_empty() {
            let step = self.step_size.choose(&group.added, rows.clone(), usize::MAX);
            rows.start = step.rows.end;
            self.columns.write(&group.added, step.rows, &step.weights, schema)?;
        }
        self.columns.end_chunks(source.copied_columns(), schema)?;
        self.outgoing.sorting_columns = group.sorting_columns;
        self.open_rows = source.rows() as usize;
        self.rows += source.rows();
        Ok(())
    }

    /// Copies the next chunk of `source`.
    pub fn copy_chunk(
        &mut self,
        source: &StoredRowGroup<'_>,
        read: &mut ReadRange<'_>,
        sink: &mut dyn Write,
    ) -> Result<()> {
        self.write_magic(sink)?;
        let column = self.outgoing.chunks.len();
        let order = self.contents.column_orders[column];
        let offset = self.position;
        let output = &mut Output { sink, position: &mut self.position };
        let copied = copy_chunk(source, column, order, read, output, &self.cancellation)?;
        if let Some(hint) = &mut self.hint {
            hint.note_chunk(column, &copied.meta_data, copied.most_distinct);
        }
        self.outgoing.bloom_filters.extend(copied.bloom_filter.map(|filter| (column, filter)));
        self.outgoing.chunks.push(WrittenChunk {
            offset,
            meta_data: copied.meta_data.to_bytes(),
            column_index: copied.column_index,
            offset_index: copied.offset_index,
            bloom_filter: None,
        });
        Ok(())
    }

    /// Writes the next chunk of the row group that has ended or, after the last, its Bloom filters.
    /// Says whether the row group has more to write.
    pub fn write_part(&mut self, sink: &mut dyn Write) -> Result<bool> {
        self.write_magic(sink)?;
        if self.outgoing.chunks.len() < self.columns.writers.len() {
            self.write_chunk(sink)?;
            return Ok(true);
        }
        let OutgoingGroup { sorting_columns, mut chunks, bloom_filters } = take(&mut self.outgoing);
        // Filters follow their row group, so that they need not be held to the end.
        for (column, filter) in bloom_filters {
            let start = self.position;
            Output { sink, position: &mut self.position }.put(&filter)?;
            chunks[column].bloom_filter = Some(start..self.position);
        }
        self.tail_bytes += chunks.iter().map(WrittenChunk::tail_bytes).sum::<usize>();
        let rows = take(&mut self.open_rows) as u64;
        self.contents.row_groups.push(WrittenGroup { rows, sorting_columns, chunks });
        Ok(false)
    }

    fn write_chunk(&mut self, sink: &mut dyn Write) -> Result<()> {
        let index = self.outgoing.chunks.len();
        let column = self.contents.schema.column(index);
        let place = ChunkPlace { row_group: self.contents.row_groups.len(), column: index };
        let offset = self.position;
        let mut chunk = self.columns.writers[index].take_chunk();
        self.sealer.chunk(place, &mut chunk, &mut Output { sink, position: &mut self.position })?;

        let meta_data = chunk.summary.meta_data(column, offset);
        if let Some(hint) = &mut self.hint {
            hint.note_chunk(index, &meta_data, chunk.most_distinct);
        }
        self.outgoing.chunks.push(WrittenChunk {
            offset,
            meta_data: meta_data.to_bytes(),
            column_index: chunk.summary.column_index().map(|index| index.to_bytes()),
            offset_index: chunk.summary.offset_index(column, offset).map(|index| index.to_bytes()),
            bloom_filter: None,
        });
        self.outgoing.bloom_filters.extend(chunk.bloom_filter.map(|filter| (index, filter)));
        Ok(())
    }

    fn write_magic(&mut self, sink: &mut dyn Write) -> Result<()> {
        if self.position > 0 {
            return Ok(());
        }
        Output { sink, position: &mut self.position }.put(&self.sealer.magic())
    }

    /// Writes the page indexes and the footer. Returns the footer too, in plain Thrift.
    pub fn write_tail(&mut self, sink: &mut dyn Write) -> Result<(Summary, Vec<u8>)> {
        self.cancellation.check()?;
        self.columns.writers.clear();
        self.write_magic(sink)?;
        if let Some(hint) = &self.hint {
            let encoded = hint.encode(&self.schema, &self.contents.schema).into_bytes();
            self.contents.key_values.entry(keys::ARROW_SCHEMA.into()).or_insert(encoded);
        }
        let tail = self.contents.tail(self.position, &self.sealer)?;
        Output { sink, position: &mut self.position }.put(&tail.bytes)?;
        let row_groups = self.contents.row_groups.len();
        Ok((Summary { rows: self.rows, row_groups, bytes: self.position }, tail.footer))
    }
}

/// What [`FileEncoder::accept_stored`] has found out about a row group.
pub(crate) struct AcceptedGroup {
    sorting_columns: Vec<SortingColumn>,
    added: Vec<Leaf>,
}

//! Writing a table as a folder of files.

use std::ffi::OsStr;
use std::sync::Arc;
use std::{fmt, io};

use arrow_array::{RecordBatch, UInt32Array};
use arrow_schema::{DataType, Field, Fields, Schema, SchemaRef, SortOptions};
use lamella_dataset::declare_partitions;
use lamella_writer::Writer;

use crate::error::{Error, Result};
use crate::folder::Destination;
use crate::options::{DatasetWriterOptions, Existing};
use crate::partition_files::{FileFactory, PartitionFiles, WrittenFile};
use crate::partition_ids::PartitionIds;
use crate::partitions::Partitions;
use crate::row_buffer::RowBuffer;
use crate::sort::{SortColumn, SortKeys, Sorter};

/// Rows are routed once this much has gathered, so that each partition gets many at a time.
const ROUTED_BYTES: usize = 16 << 20;
/// A large batch is taken in by pieces of this many rows.
const PIECE_ROWS: usize = 1 << 16;

/// Writes a table as a folder of Parquet files, with a `key=value` folder for each partition.
///
/// The table is complete only once [`finish`](Self::finish) has succeeded. If the writer fails or
/// is dropped, the folder keeps what it had.
#[must_use = "a table is not complete until `finish` is called"]
pub struct DatasetWriter {
    schema: SchemaRef,
    /// The positions of the partition columns, and of the others.
    key_columns: Vec<usize>,
    stored_columns: Vec<usize>,
    /// A writer to nowhere, which says whether the columns of a batch fit the table.
    checker: Writer<io::Sink>,
    checked_fields: Fields,
    ids: PartitionIds,
    /// The rows that have not been routed, with their partitions' numbers as a last column.
    unrouted: RowBuffer,
    partitions: Partitions,
    /// Without partitions and without a sort, rows go straight to these files.
    direct: Option<PartitionFiles>,
    factory: FileFactory,
    has_failed: bool,
}

impl DatasetWriter {
    /// Starts a table of `schema` in `folder`, which is a path or an `s3://`, `gs://` or `az://` URL.
    pub fn create(
        folder: impl AsRef<OsStr>,
        schema: SchemaRef,
        options: &DatasetWriterOptions,
    ) -> Result<Self> {
        check_options(options, &schema)?;
        let mut options = options.clone();
        let stored_schema = Arc::new(declare_partitions(&schema, &options.partition_by)?);
        let key_columns = options.partition_by.iter().map(|name| schema.index_of(name));
        let key_columns: Vec<_> = key_columns.collect::<Result<_, _>>()?;
        let stored_columns: Vec<_> =
            (0..schema.fields().len()).filter(|it| !key_columns.contains(it)).collect();
        let keys = key_columns.iter().map(|&position| schema.fields()[position].clone()).collect();

        // A partition column has one value in each file, and so has no part in the order there.
        options.sort_by.retain(|key| !options.partition_by.contains(&key.column));
        let is_sorted = !options.sort_by.is_empty();
        let mut sort_keys = SortKeys::resolve(&options.sort_by, stored_schema.fields())?;
        sort_keys.0.insert(
            0,
            SortColumn { path: vec![stored_columns.len()], options: SortOptions::default() },
        );
        if is_sorted {
            options.files = options.files.sorted_by(options.sort_by.clone());
        }
        if options.sorter.threads > 0 {
            options.files = options.files.threads(options.sorter.threads);
        }
        // Options that do not fit the files are refused before any row is taken.
        drop(Writer::new(io::sink(), stored_schema.clone(), &options.files)?);
        let checker = Writer::new(io::sink(), schema.clone(), &Default::default())?;

        let ids = PartitionIds::new(keys, options.has_bare_folders);
        let sorter = Sorter::with_keys(sort_keys, options.sorter);
        let factory =
            FileFactory::new(Destination::new(folder.as_ref(), &options)?, stored_schema, options);
        Ok(Self {
            direct: (key_columns.is_empty() && !is_sorted)
                .then(|| PartitionFiles::new(String::new())),
            partitions: Partitions::new(sorter, !is_sorted, &factory),
            checked_fields: schema.fields().clone(),
            unrouted: RowBuffer::default(),
            has_failed: false,
            schema,
            key_columns,
            stored_columns,
            checker,
            ids,
            factory,
        })
    }

    /// The schema that the table was started with.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    /// Adds the rows of `batch`, whose columns must have the table's names and types. They may
    /// differ in what Parquet does not store, such as the layout of strings.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        if *batch.schema_ref().fields() != self.checked_fields {
            self.checker.write(&batch.slice(0, 0))?;
            self.checked_fields = batch.schema_ref().fields().clone();
        }
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(lamella_writer::Error::Failed.into());
        }
        for start in (0..batch.num_rows()).step_by(PIECE_ROWS) {
            self.write_piece(&batch.slice(start, PIECE_ROWS.min(batch.num_rows() - start)))?;
        }
        self.has_failed = false;
        Ok(())
    }

    fn write_piece(&mut self, batch: &RecordBatch) -> Result<()> {
        if let Some(files) = &mut self.direct {
            return files.write(batch, &self.factory, true);
        }
        let numbers = self.ids.of_rows(&batch.project(&self.key_columns)?)?;
        for folders in self.ids.new_folders.drain(..) {
            self.partitions.add(folders);
        }
        let (schema, mut columns, _) = batch.project(&self.stored_columns)?.into_parts();
        let mut fields = schema.fields().to_vec();
        fields.push(Field::new("partition", DataType::UInt32, false).into());
        columns.push(Arc::new(UInt32Array::from(numbers)));
        let numbered = RecordBatch::try_new(Schema::new(fields).into(), columns)?;
        if !self.factory.options.sort_by.is_empty() {
            return self.partitions.write(&numbered, &self.factory);
        }
        self.unrouted.push(&numbered)?;
        if self.unrouted.bytes >= ROUTED_BYTES.min(self.factory.options.sorter.memory_bytes / 8) {
            self.route()?;
        }
        Ok(())
    }

    fn route(&mut self) -> Result<()> {
        match self.unrouted.join(self.factory.options.sorter.threads)? {
            Some(rows) => self.partitions.write(&rows, &self.factory),
            None => Ok(()),
        }
    }

    /// Writes the remaining rows, makes the table appear, and lists its new files.
    ///
    /// A table without rows gets one file that has its schema, unless it adds to other files.
    pub fn finish(mut self) -> Result<Vec<WrittenFile>> {
        if self.has_failed {
            return Err(lamella_writer::Error::Failed.into());
        }
        self.route()?;
        let mut factory = self.factory;
        let mut written = self.partitions.finish(&factory)?;
        let mut top = self.direct.unwrap_or_else(|| PartitionFiles::new(String::new()));
        top.close(&factory)?;
        let is_whole_table =
            matches!(factory.options.existing, Existing::Refuse | Existing::Overwrite);
        if written.is_empty() && top.written.is_empty() && is_whole_table {
            factory.schema = self.schema.clone();
            top.write(&RecordBatch::new_empty(self.schema), &factory, true)?;
            top.close(&factory)?;
        }
        written.append(&mut top.written);
        let files: Vec<_> = written.iter().map(|file| file.relative_path.as_str()).collect();
        factory.destination.commit(&files)?;
        Ok(written)
    }
}

fn check_options(options: &DatasetWriterOptions, schema: &Schema) -> Result<()> {
    let refuse = |reason: String| Err(Error::Option(reason));
    if options.file_bytes == Some(0) || options.file_rows == Some(0) {
        return refuse("a file's size cannot be 0".into());
    }
    if let Some(name) = &options.file_name
        && (name.contains(['/', '\\']) || name.trim_matches('.').is_empty())
    {
        return refuse(format!("{name:?} is not the name of a file"));
    }
    for key in &options.partition_by {
        match schema.fields().iter().filter(|field| field.name() == key).count() {
            1 => {}
            0 => {
                return refuse(format!(
                    "cannot partition by {key:?}: there is no such top-level column"
                ));
            }
            _ => {
                return refuse(format!(
                    "cannot partition by {key:?}: several columns have that name"
                ));
            }
        }
    }
    Ok(())
}

impl fmt::Debug for DatasetWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DatasetWriter")
            .field("folder", &self.factory.destination.folder)
            .finish_non_exhaustive()
    }
}

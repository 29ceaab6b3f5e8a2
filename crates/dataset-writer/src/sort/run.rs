//! Sorted rows in a temporary file, which is Parquet in its plainest form and has no name.

use std::env::temp_dir;
use std::fs::File;

use arrow_array::{Array, RecordBatch};
use arrow_schema::{Field, Schema, SchemaRef};
use lamella_arrow_mapping::StringLayout;
use lamella_encryption::{Decryption, Encryption, Key};
use lamella_file_reader::{FileSource, OpenOptions};
use lamella_writer::{ColumnOptions, Compression, Options, Statistics, Writer};

use super::options::SorterOptions;
use crate::error::{Error, Result};
use crate::row_buffer::{has_dictionary, with_types_of};

/// The most runs that are merged at once. Each holds a row group in memory, and a descriptor.
pub(super) const MOST_RUNS: usize = 64;

/// A run that is being written.
pub(super) struct RunWriter {
    writer: Writer<File>,
    schema: SchemaRef,
    key: Option<Key>,
}

pub(super) struct Run {
    file: File,
    /// That of the batches that it was given.
    schema: SchemaRef,
    key: Option<Key>,
    /// How often its rows have been merged.
    pub merges: usize,
}

impl RunWriter {
    /// Starts a run of batches like `example`.
    pub fn new(example: &RecordBatch, sort: &SorterOptions) -> Result<Self> {
        let mut options = Options::default()
            .compression(Compression::NONE)
            .dictionary(false)
            .statistics(Statistics::None)
            .checksums(false)
            .unused_categories(true)
            .row_group_bytes((sort.memory_bytes / (2 * MOST_RUNS)).clamp(64 << 10, 16 << 20))
            .threads(sort.threads);
        // Columns are known by their positions, since names may repeat or have dots in them.
        let mut fields = Vec::new();
        for (field, array) in example.schema_ref().fields().iter().zip(example.columns()) {
            let name = fields.len().to_string();
            if has_dictionary(&array.to_data()) {
                options = options.column(&name, ColumnOptions::default().dictionary(true));
            }
            let is_ordered = field.dict_is_ordered() == Some(true);
            fields.push(
                Field::new(name, field.data_type().clone(), true).with_dict_is_ordered(is_ordered),
            );
        }
        let key = sort.encrypts_spills.then(Key::generate).transpose();
        let key = key.map_err(lamella_writer::Error::from)?;
        if let Some(key) = &key {
            options = options.encryption(Encryption::new(key.clone()));
        }
        let file = tempfile::tempfile().map_err(|cause| Error::of_path(temp_dir(), cause))?;
        let writer = Writer::new(file, Schema::new(fields).into(), &options)?;
        Ok(Self { writer, schema: example.schema(), key })
    }

    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let batch = with_types_of(self.writer.schema(), batch)?;
        self.writer.write(&batch).map_err(in_temporary_folder)
    }

    pub fn finish(self, merges: usize) -> Result<Run> {
        let file = self.writer.into_inner().map_err(in_temporary_folder)?;
        Ok(Run { file, schema: self.schema, key: self.key, merges })
    }
}

fn in_temporary_folder(error: lamella_writer::Error) -> Error {
    Error::from(error).or_at(temp_dir())
}

impl Run {
    /// Its rows, as they were given, in batches of at most `batch_rows`.
    pub fn read(
        self,
        batch_rows: usize,
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + Send> {
        let mut open = OpenOptions::default();
        if let Some(key) = self.key {
            open = open.decryption(Decryption::with_key(key));
        }
        let source = FileSource::new(self.file, Some("a temporary file of sorted rows".into()));
        let file = open.open_source(source.map_err(lamella_scan::Error::from)?)?;
        let batches = file
            .scan()
            .strings(StringLayout::Stored)
            .batch_rows(batch_rows)
            .threads(1)
            .batches()?;
        Ok(batches.map(move |batch| Ok(with_types_of(&self.schema, &batch?)?)))
    }
}

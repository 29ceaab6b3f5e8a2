//! Files are written, then read back with the reader.

mod appending;
mod arrays;
mod categories;
mod compare;
mod files;
mod kept;
mod layout;
mod models;
mod properties;
mod refusals;
mod round_trip;
mod rows;
mod sinks;
mod statistics;
mod stored_types;

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_select::concat::concat_batches;
use lamella::metadata::ColumnMetaData;
use lamella::{ParquetFile, StringLayout};
use lamella_writer::{Options, Result, Writer};

/// A batch of one nullable column, `x`.
fn column(array: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter_with_nullable([("x", Arc::new(array) as ArrayRef, true)]).unwrap()
}

fn try_write(batches: &[RecordBatch], options: &Options) -> Result<Vec<u8>> {
    let mut writer = Writer::new(Vec::new(), batches[0].schema(), options)?;
    for batch in batches {
        writer.write(batch)?;
    }
    writer.into_inner()
}

fn write(batch: &RecordBatch, options: &Options) -> ParquetFile {
    ParquetFile::from_bytes(try_write(std::slice::from_ref(batch), options).unwrap()).unwrap()
}

fn read(file: &ParquetFile) -> RecordBatch {
    let scan = file.scan().strings(StringLayout::Stored);
    concat_batches(&scan.schema().unwrap(), &scan.collect().unwrap()).unwrap()
}

/// The first row group's chunk of the first column.
fn chunk(file: &ParquetFile) -> ColumnMetaData<'_> {
    file.footer().column_chunk(0, 0).unwrap().meta_data.unwrap()
}

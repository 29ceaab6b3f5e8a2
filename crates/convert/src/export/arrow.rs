//! Batches as Arrow IPC.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, make_array};
use arrow_data::ArrayData;
use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::{ArrowError, DataType, FieldRef, Schema};

use crate::error::{Error, Result};

/// The start of a message whose 64 bytes of metadata are cut short. A stream that merely stops is
/// taken for a whole one by most readers, but every reader fails on this.
const BROKEN_MESSAGE: &[u8] = b"\xff\xff\xff\xff\x40\0\0\0lamella: the read failed";

/// Writes an IPC stream. If a batch is an error, the stream ends so that reading it is one too.
pub fn arrow_stream(
    schema: &Schema,
    batches: impl Iterator<Item = lamella::Result<RecordBatch>>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut stream = StreamWriter::try_new(BufWriter::new(out), schema).map_err(unwrap_io)?;
    for batch in batches {
        let written =
            batch.map_err(Error::from).and_then(|it| stream.write(&it).map_err(unwrap_io));
        if let Err(error) = written {
            // The first error is the one to report.
            let _ = stream.get_mut().write_all(BROKEN_MESSAGE);
            return Err(error);
        }
    }
    Ok(stream.into_inner().map_err(unwrap_io)?.flush()?)
}

/// Writes an IPC file. That format has one dictionary for each column, so if
/// [`dictionaries_change`], `unpack_dictionaries` must be set: their values are then written plainly.
pub fn arrow_file(
    schema: &Schema,
    batches: impl Iterator<Item = lamella::Result<RecordBatch>>,
    unpack_dictionaries: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let mut schema = schema.clone();
    if unpack_dictionaries {
        schema.fields = schema.fields.iter().map(unpacked_field).collect();
    }
    let schema = Arc::new(schema);
    let mut file = FileWriter::try_new(BufWriter::new(out), &schema).map_err(unwrap_io)?;
    for batch in batches {
        let mut batch = batch?;
        if unpack_dictionaries {
            let columns = batch.columns().iter().map(|it| unpacked(it.to_data()).map(make_array));
            batch = RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)?;
        }
        file.write(&batch).map_err(unwrap_io)?;
    }
    Ok(file.into_inner().map_err(unwrap_io)?.flush()?)
}

/// Whether a dictionary differs between batches. Unless `schema` has one, no batch is read.
pub fn dictionaries_change(
    schema: &Schema,
    batches: impl Iterator<Item = lamella::Result<RecordBatch>>,
) -> Result<bool> {
    if schema.fields().iter().all(|field| unpacked_field(field) == *field) {
        return Ok(false);
    }
    let mut first = None;
    for batch in batches {
        let mut dictionaries = Vec::new();
        for column in batch?.columns() {
            collect_dictionaries(&column.to_data(), &mut dictionaries);
        }
        if *first.get_or_insert_with(|| dictionaries.clone()) != dictionaries {
            return Ok(true);
        }
    }
    Ok(false)
}

fn collect_dictionaries(data: &ArrayData, dictionaries: &mut Vec<ArrayData>) {
    for child in data.child_data() {
        if matches!(data.data_type(), DataType::Dictionary(..)) {
            dictionaries.push(child.clone());
        } else {
            collect_dictionaries(child, dictionaries);
        }
    }
}

fn unpacked_field(field: &FieldRef) -> FieldRef {
    Arc::new(field.as_ref().clone().with_data_type(unpacked_type(field.data_type())))
}

fn unpacked_type(data_type: &DataType) -> DataType {
    use DataType::*;

    match data_type {
        Dictionary(_, entries) => entries.as_ref().clone(),
        Struct(fields) => Struct(fields.iter().map(unpacked_field).collect()),
        List(element) => List(unpacked_field(element)),
        LargeList(element) => LargeList(unpacked_field(element)),
        ListView(element) => ListView(unpacked_field(element)),
        LargeListView(element) => LargeListView(unpacked_field(element)),
        FixedSizeList(element, length) => FixedSizeList(unpacked_field(element), *length),
        Map(entries, is_sorted) => Map(unpacked_field(entries), *is_sorted),
        other => other.clone(),
    }
}

fn unpacked(data: ArrayData) -> Result<ArrayData, ArrowError> {
    let data_type = unpacked_type(data.data_type());
    if data_type == *data.data_type() {
        return Ok(data);
    }
    if let Some(dictionary) = make_array(data.clone()).as_any_dictionary_opt() {
        return Ok(
            arrow_select::take::take(dictionary.values(), dictionary.keys(), None)?.to_data()
        );
    }
    let children = data.child_data().iter().cloned().map(unpacked).collect::<Result<_, _>>()?;
    data.into_builder().data_type(data_type).child_data(children).build()
}

/// A caller tells a closed pipe from other failures by the kind of the I/O error.
fn unwrap_io(error: ArrowError) -> Error {
    match error {
        ArrowError::IoError(_, cause) => Error::Io(cause),
        other => Error::Arrow(other),
    }
}

//! Arrow IPC files and streams, which are told apart by their first bytes.

use std::io::{BufReader, Read, Write};

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;
use lamella_writer::Writer;

use super::input::Input;
use crate::error::{Error, Result};

/// All inputs must have the columns of the first.
pub fn copy<W: Write>(
    inputs: &[Input],
    create: &mut dyn FnMut(SchemaRef) -> Result<Writer<W>>,
) -> Result<Writer<W>> {
    let mut output = None;
    for input in inputs {
        let in_input = |error: Error| error.in_file(input.name());
        let batches = open(input).map_err(in_input)?;
        let (writer, schema) = match &mut output {
            Some(output) => output,
            None => output.insert((create(batches.schema())?, batches.schema())),
        };
        if batches.schema().fields() != schema.fields() {
            return Err(in_input(Error::OtherColumns));
        }
        for batch in batches {
            writer.write(&batch.map_err(|error| in_input(error.into()))?)?;
        }
    }
    output.map(|(writer, _)| writer).ok_or(Error::NoColumns)
}

fn open(input: &Input) -> Result<Box<dyn RecordBatchReader>> {
    let mut magic = Vec::new();
    input.open()?.take(6).read_to_end(&mut magic)?;
    let bytes = BufReader::new(input.open()?);
    Ok(if magic == b"ARROW1" {
        Box::new(FileReader::try_new(bytes, None)?)
    } else {
        Box::new(StreamReader::try_new(bytes, None)?)
    })
}

//! Arrow values in serialised splits, as Arrow IPC streams in Base64.

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, SchemaRef};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serializer, de, ser};

fn to_stream(batch: &RecordBatch) -> Result<Vec<u8>, ArrowError> {
    let mut stream = StreamWriter::try_new(Vec::new(), batch.schema_ref())?;
    stream.write(batch)?;
    stream.into_inner()
}

pub(crate) mod batch {
    use super::*;

    pub fn serialize<S: Serializer>(batch: &RecordBatch, to: S) -> Result<S::Ok, S::Error> {
        let stream = to_stream(batch).map_err(ser::Error::custom)?;
        to.serialize_str(&BASE64_STANDARD.encode(stream))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<RecordBatch, D::Error> {
        let text = String::deserialize(from)?;
        let bytes = BASE64_STANDARD.decode(text).map_err(de::Error::custom)?;
        let mut stream = StreamReader::try_new(&bytes[..], None).map_err(de::Error::custom)?;
        stream.next().ok_or(de::Error::missing_field("batch"))?.map_err(de::Error::custom)
    }
}

pub(crate) mod schema {
    use super::*;

    pub fn serialize<S: Serializer>(schema: &SchemaRef, to: S) -> Result<S::Ok, S::Error> {
        batch::serialize(&RecordBatch::new_empty(schema.clone()), to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SchemaRef, D::Error> {
        Ok(batch::deserialize(from)?.schema())
    }
}

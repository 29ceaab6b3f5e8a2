//! Arrow values in serialised splits, as Arrow IPC streams in Base64.

use arrow_array::RecordBatch;
use arrow_ipc::{reader::StreamReader, writer::StreamWriter};
use arrow_schema::{ArrowError, SchemaRef};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serializer, de, ser};

pub(super) mod batch {
    use super::*;

    pub(in crate::dataset) fn serialize<S: Serializer>(
        batch: &RecordBatch,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let encode = || -> Result<_, ArrowError> {
            let mut stream = StreamWriter::try_new(Vec::new(), batch.schema_ref())?;
            stream.write(batch)?;
            stream.into_inner()
        };
        to.serialize_str(&BASE64_STANDARD.encode(encode().map_err(ser::Error::custom)?))
    }

    pub(in crate::dataset) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<RecordBatch, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(from)?).map_err(de::Error::custom)?;
        let mut stream = StreamReader::try_new(&bytes[..], None).map_err(de::Error::custom)?;
        stream.next().ok_or(de::Error::missing_field("batch"))?.map_err(de::Error::custom)
    }
}

pub(super) mod schema {
    use super::*;

    pub(in crate::dataset) fn serialize<S: Serializer>(
        schema: &SchemaRef,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        batch::serialize(&RecordBatch::new_empty(schema.clone()), to)
    }

    pub(in crate::dataset) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<SchemaRef, D::Error> {
        Ok(batch::deserialize(from)?.schema())
    }
}

//! The one pass over a footer that opening a file costs.

use std::borrow::Cow;
use std::sync::OnceLock;

use bytes::Bytes;
use lamella_schema::Schema;
use lamella_thrift_compact::Error::MissingField;
use lamella_thrift_compact::{Reader, Skimmer, WireType};

use crate::footer::Positions;
use crate::{Error, Footer, KeyValue, RowGroup, Writer};

impl Footer {
    /// Parses the Thrift bytes that [`Footer::locate`] points to.
    pub fn parse(bytes: Bytes) -> Result<Self, Error> {
        u32::try_from(bytes.len()).map_err(|_| Error::TooLarge)?;
        let reader = &mut Reader::new(&bytes);
        let mut schema = None;
        let mut version = 0;
        let mut writer = Writer::default();
        let mut at = Positions::default();
        let mut groups = RowGroups::default();

        let mut last_id = 0;
        while let Some(field) = reader.next_field(&mut last_id)? {
            let here = Some(reader.position());
            match (field.id, field.wire_type) {
                (1, WireType::I32) => version = reader.read()?,
                (2, WireType::List) => schema = Some(Schema::read(reader)?),
                (3, WireType::I64) => at.num_rows = reader.skip_field(field).map(|()| here)?,
                (4, WireType::List) => groups = RowGroups::skim(reader)?,
                (5, WireType::List) => {
                    at.key_values = reader.read_field::<Vec<KeyValue>>(field)?.and(here);
                }
                (6, WireType::Binary) => {
                    at.created_by = here;
                    writer = Writer::parse(&reader.read::<Cow<str>>()?);
                }
                (7, WireType::List) => {
                    at.column_orders = reader.skip_field(field).map(|()| here)?
                }
                (8, WireType::Struct) => at.encryption = reader.skip_field(field).map(|()| here)?,
                _ => reader.skip_field(field)?,
            }
        }

        let schema = schema.ok_or(MissingField("FileMetaData.schema"))?;
        let RowGroups { row_groups, chunk_starts, num_rows } = groups;
        for (row_group, group) in row_groups.iter().enumerate() {
            let chunks = group.chunks.len();
            let columns = schema.num_columns();
            if chunks != columns && group.num_rows > 0 {
                return Err(Error::ChunkCount { row_group, chunks, columns });
            }
            // With no page to bear the count out, it may be no more than one page could hold.
            if columns == 0 && group.num_rows > i32::MAX as u64 {
                return Err(Error::RowCount { row_group, num_rows: group.num_rows as i64 });
            }
        }
        Ok(Self {
            thrift_len: reader.position(),
            bytes,
            version,
            schema,
            num_rows,
            row_groups,
            chunk_starts,
            writer,
            at,
            column_orders: OnceLock::new(),
        })
    }
}

#[derive(Default)]
struct RowGroups {
    row_groups: Vec<RowGroup>,
    chunk_starts: Vec<u32>,
    num_rows: u64,
}

impl RowGroups {
    fn skim(reader: &mut Reader<'_>) -> Result<Self, Error> {
        let mut groups = Self::default();
        let mut skimmer = Skimmer::default();
        for _ in 0..reader.list_len(WireType::Struct)? {
            groups.skim_one(reader, &mut skimmer)?;
        }
        Ok(groups)
    }

    fn skim_one(&mut self, reader: &mut Reader<'_>, skimmer: &mut Skimmer) -> Result<(), Error> {
        let start = reader.position();
        let first_chunk = self.chunk_starts.len();
        let mut stated_rows = None;
        let mut total_byte_size = 0;
        let mut last_id = 0;
        while let Some(field) = reader.next_field(&mut last_id)? {
            match (field.id, field.wire_type) {
                (1, WireType::List) => {
                    let len = reader.list_len(WireType::Struct)?;
                    self.chunk_starts.try_reserve(len).map_err(|_| Error::OutOfMemory)?;
                    for _ in 0..len {
                        self.chunk_starts.push(reader.position() as u32);
                        skimmer.skip_struct(reader)?;
                    }
                }
                (2, WireType::I64) => total_byte_size = reader.read::<i64>()?,
                (3, WireType::I64) => stated_rows = Some(reader.read::<i64>()?),
                _ => reader.skip_field(field)?,
            }
        }

        let num_rows = stated_rows.ok_or(MissingField("RowGroup.num_rows"))?;
        if !(0..=i64::MAX - self.num_rows as i64).contains(&num_rows) {
            return Err(Error::RowCount { row_group: self.row_groups.len(), num_rows });
        }
        self.row_groups.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        self.row_groups.push(RowGroup {
            num_rows: num_rows as u64,
            first_row: self.num_rows,
            total_byte_size: total_byte_size.try_into().unwrap_or(0),
            start,
            chunks: first_chunk..self.chunk_starts.len(),
        });
        self.num_rows += num_rows as u64;
        Ok(())
    }
}

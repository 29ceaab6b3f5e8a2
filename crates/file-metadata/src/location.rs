//! The few fields of a column chunk that reading its pages takes.

use std::ops::Range;

use lamella_compression::Codec;
use lamella_thrift_compact::{Reader, WireType};

use crate::thrift::CompressionCodec;
use crate::{ColumnChunk, Error};

/// Where a column chunk's pages are, and how to get at them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChunkLocation {
    /// The bytes of the file, as stated: not checked against its length, and a little short if the
    /// writer [understates it](crate::Writer::understates_chunk_size). Each page's own header says
    /// whether it is the dictionary.
    pub range: Range<u64>,
    /// How the pages are compressed.
    pub codec: Codec,
    /// Level entries: nulls and empty lists count.
    pub num_values: u64,
    /// What the writer says the pages expand to, headers included; 0 if it does not say.
    pub uncompressed_size: u64,
    /// Whether the pages are encrypted.
    pub encrypted: bool,
}

impl ColumnChunk<'_> {
    /// Where the pages are.
    pub fn location(&self) -> Result<ChunkLocation, Error> {
        let meta = self.meta_data.as_ref().ok_or(Error::NoColumnMetaData)?;
        let stated = Stated {
            codec: meta.codec,
            num_values: meta.num_values,
            uncompressed_size: meta.total_uncompressed_size,
            compressed_size: meta.total_compressed_size,
            data_offset: meta.data_page_offset,
            dictionary_offset: meta.dictionary_page_offset.unwrap_or(0),
        };
        stated.check(self.crypto_metadata.is_some())
    }
}

/// The fields as the writer put them.
pub(crate) struct Stated {
    codec: CompressionCodec,
    num_values: i64,
    uncompressed_size: i64,
    compressed_size: i64,
    data_offset: i64,
    dictionary_offset: i64,
}

impl Stated {
    /// Reads no more of a `ColumnChunk` than it must. `None` leaves it to the full decoder to say
    /// what is wrong.
    #[inline]
    pub fn skim(mut reader: Reader<'_>) -> Option<Self> {
        let mut last_id = 0;
        loop {
            match reader.next_field(&mut last_id).ok()?? {
                field if (field.id, field.wire_type) == (3, WireType::Struct) => break,
                field => reader.skip_field(field).ok()?,
            }
        }
        let mut codec = None;
        let mut num_values = None;
        let mut uncompressed = None;
        let mut compressed = None;
        let mut data = None;
        let mut dictionary = None;
        last_id = 0;
        while let Some(field) = reader.next_field(&mut last_id).ok()? {
            match (field.id, field.wire_type) {
                (4, WireType::I32) => codec = Some(reader.read().ok()?),
                (5, WireType::I64) => num_values = Some(reader.read().ok()?),
                (6, WireType::I64) => uncompressed = Some(reader.read().ok()?),
                (7, WireType::I64) => compressed = Some(reader.read().ok()?),
                (9, WireType::I64) => data = Some(reader.read().ok()?),
                (11, WireType::I64) => {
                    dictionary = Some(reader.read().ok()?);
                    break;
                }
                _ => reader.skip_field(field).ok()?,
            }
        }
        Some(Self {
            codec: codec?,
            num_values: num_values?,
            uncompressed_size: uncompressed?,
            compressed_size: compressed?,
            data_offset: data?,
            dictionary_offset: dictionary.unwrap_or(0),
        })
    }

    #[inline]
    pub fn check(self, encrypted: bool) -> Result<ChunkLocation, Error> {
        let natural =
            |field, value| u64::try_from(value).map_err(|_| Error::Negative { field, value });
        // No page starts at 0, where the magic is: writers use 0 to mean that there is no such page.
        let start = match (self.dictionary_offset, self.data_offset) {
            (dictionary @ 1.., data) if dictionary < data || data == 0 => dictionary,
            (_, data) => data,
        };
        let start = natural("data_page_offset", start)?;
        Ok(ChunkLocation {
            range: start..start + natural("total_compressed_size", self.compressed_size)?,
            codec: self.codec.try_into()?,
            num_values: natural("num_values", self.num_values)?,
            uncompressed_size: self.uncompressed_size.try_into().unwrap_or(0),
            encrypted,
        })
    }
}

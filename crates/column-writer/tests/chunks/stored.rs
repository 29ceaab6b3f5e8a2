//! Writing one column, and decoding its version 1 pages value by value.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef};
use arrow_schema::{Field, Schema as ArrowSchema};
use lamella_arrow_mapping::to_parquet;
use lamella_column_writer::{ChunkSummary, ColumnWriter, Leaf, Settings, Workspace, flatten};
use lamella_compression::Compression;
use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Encoding, PageHeader, checksum};
use lamella_rle_hybrid::BitWidth;
use lamella_schema::{PhysicalType, Schema};

/// The default settings, but with pages that can be read as they are.
pub fn uncompressed() -> Settings {
    Settings { compression: Compression::NONE, ..Settings::default() }
}

/// The schema of a file whose one field is `array`, and its only column.
pub fn leaf_of(array: impl Array + 'static) -> (Schema, Leaf) {
    let field = Field::new("x", array.data_type().clone(), true);
    let mut leaves = Vec::new();
    flatten(&field, &(Arc::new(array) as ArrayRef), &mut leaves).unwrap();
    (to_parquet(&ArrowSchema::new(vec![field])).unwrap(), leaves.remove(0))
}

pub struct StoredChunk {
    pub schema: Schema,
    pub bytes: Vec<u8>,
    pub summary: ChunkSummary,
    pub bloom_filter: Option<Vec<u8>>,
}

/// A data page, decoded.
#[derive(Debug)]
pub struct DataPage {
    pub encoding: Encoding,
    pub repetition: Vec<u8>,
    pub definition: Vec<u8>,
    /// In PLAIN, and byte arrays without their length.
    pub values: Vec<Vec<u8>>,
}

impl StoredChunk {
    /// Writes `array` as one chunk, `step` rows at a time.
    pub fn write(array: impl Array + 'static, settings: Settings, step: usize) -> Self {
        let rows = array.len();
        let (schema, leaf) = leaf_of(array);
        let mut writer = ColumnWriter::new(schema.column(0), settings, rows);
        let workspace = &mut Workspace::default();
        for start in (0..rows).step_by(step) {
            writer.write(&leaf, start..rows.min(start + step), workspace).unwrap();
        }
        Self::end(schema, &mut writer)
    }

    pub fn end(schema: Schema, writer: &mut ColumnWriter) -> Self {
        writer.end_chunk(&mut Workspace::default()).unwrap();
        let chunk = writer.take_chunk();
        let bytes = [chunk.dictionary_page, chunk.data_pages].concat();
        Self { schema, bytes, summary: chunk.summary, bloom_filter: chunk.bloom_filter }
    }

    pub fn meta_data(&self) -> ColumnMetaData<'_> {
        self.summary.meta_data(self.schema.column(0), 0)
    }

    /// Each page's header and stored body. Their checksums must be right.
    pub fn raw_pages(&self) -> Vec<(PageHeader<'_>, &[u8])> {
        let mut pages = Vec::new();
        let mut rest = self.bytes.as_slice();
        while !rest.is_empty() {
            let (header, len) = PageHeader::parse(rest).unwrap();
            let (body, after) = rest[len..].split_at(header.compressed_page_size as usize);
            assert_eq!(header.crc, Some(checksum(body).cast_signed()));
            pages.push((header, body));
            rest = after;
        }
        pages
    }

    /// The chunk must be uncompressed, and in PLAIN or a dictionary.
    pub fn data_pages(&self) -> Vec<DataPage> {
        let column = self.schema.column(0);
        let mut dictionary = Vec::new();
        let mut pages = Vec::new();
        for (header, mut body) in self.raw_pages() {
            let Some(header) = header.data_page_header else {
                dictionary = self.plain_values(body);
                continue;
            };
            let entries = header.num_values as usize;
            let repetition = take_levels(&mut body, column.max_repetition(), entries);
            let definition = take_levels(&mut body, column.max_definition(), entries);
            let values = if header.encoding == Encoding::Plain {
                self.plain_values(body)
            } else {
                let present = definition.iter().filter(|&&level| level == column.max_definition());
                let mut indexes = vec![0; present.count()];
                let mut decoder = lamella_dictionary::Decoder::new(body).unwrap();
                decoder.read_indexes(dictionary.len(), &mut indexes).unwrap();
                indexes.iter().map(|&index| dictionary[index as usize].clone()).collect()
            };
            pages.push(DataPage { encoding: header.encoding, repetition, definition, values });
        }
        pages
    }

    fn plain_values(&self, mut body: &[u8]) -> Vec<Vec<u8>> {
        let mut values = Vec::new();
        while !body.is_empty() {
            let len = match self.schema.column(0).physical_type() {
                PhysicalType::Int32 => 4,
                PhysicalType::Int64 | PhysicalType::Double => 8,
                _ => take_length(&mut body),
            };
            values.push(body.split_off(..len).unwrap().to_vec());
        }
        values
    }
}

fn take_length(body: &mut &[u8]) -> usize {
    u32::from_le_bytes(body.split_off(..4).unwrap().try_into().unwrap()) as usize
}

fn take_levels(body: &mut &[u8], max: u8, entries: usize) -> Vec<u8> {
    let mut levels = vec![0; entries];
    if max > 0 {
        let len = take_length(body);
        let runs = body.split_off(..len).unwrap();
        lamella_rle_hybrid::Decoder::new(runs, BitWidth::of(max.into())).read(&mut levels).unwrap();
    }
    levels
}

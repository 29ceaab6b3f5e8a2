//! Files that no well-behaved writer would make.

use lamella::ParquetFile;
use lamella::metadata::thrift::{ColumnChunk, ColumnMetaData, FileMetaData, RowGroup};
use lamella::metadata::{Codec, Thrift};
use lamella::page::{
    DataPageHeader, DataPageHeaderV2, DictionaryPageHeader, Encoding, PageHeader, PageType,
};
use lamella::schema::{PhysicalType, Repetition, SchemaElement};
use lamella_rle_hybrid::BitWidth;

#[derive(Clone)]
pub struct Page {
    pub header: PageHeader<'static>,
    pub body: Vec<u8>,
}

impl Page {
    pub fn new(page_type: PageType, body: Vec<u8>) -> Self {
        let size = body.len() as i32;
        let header = PageHeader {
            page_type,
            uncompressed_page_size: size,
            compressed_page_size: size,
            ..Default::default()
        };
        Self { header, body }
    }

    pub fn dictionary(num_values: i32, body: Vec<u8>) -> Self {
        let mut page = Self::new(PageType::DictionaryPage, body);
        let encoding = Encoding::PlainDictionary;
        page.header.dictionary_page_header =
            Some(DictionaryPageHeader { num_values, encoding, is_sorted: None });
        page
    }

    /// A version 1 page. Each of `levels` gets its length prefix.
    pub fn v1(num_values: i32, encoding: Encoding, levels: &[Vec<u8>], values: Vec<u8>) -> Self {
        let mut page = Self::new(PageType::DataPage, [strings(levels), values].concat());
        page.header.data_page_header = Some(DataPageHeader {
            num_values,
            encoding,
            definition_level_encoding: Encoding::Rle,
            repetition_level_encoding: Encoding::Rle,
            statistics: None,
        });
        page
    }

    /// A version 2 page, with the null and row counts that careless writers give.
    pub fn v2(
        num_values: i32,
        encoding: Encoding,
        [repetition, definition]: [Vec<u8>; 2],
        values: Vec<u8>,
    ) -> Self {
        let header = DataPageHeaderV2 {
            num_values,
            num_nulls: -1,
            num_rows: 999,
            encoding,
            definition_levels_byte_length: definition.len() as i32,
            repetition_levels_byte_length: repetition.len() as i32,
            ..Default::default()
        };
        let mut page = Self::new(PageType::DataPageV2, [repetition, definition, values].concat());
        page.header.data_page_header_v2 = Some(header);
        page
    }

    /// A page of required INT32 values.
    pub fn of(values: &[i32]) -> Self {
        Self::v1(values.len() as i32, Encoding::Plain, &[], ints(values))
    }

    /// Compresses the body from `start` on.
    pub fn snappy(mut self, start: usize) -> Self {
        let values = self.body.split_off(start);
        lamella_compression::Compressor::default()
            .compress(lamella_compression::Compression::SNAPPY, &values, &mut self.body)
            .unwrap();
        self.header.compressed_page_size = self.body.len() as i32;
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut PageHeader<'static>)) -> Self {
        change(&mut self.header);
        self
    }

    fn entries(&self) -> i64 {
        let v1 = self.header.data_page_header.map(|header| header.num_values);
        v1.or(self.header.data_page_header_v2.map(|header| header.num_values)).unwrap_or(0).into()
    }
}

pub fn ints(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn strings(values: &[impl AsRef<[u8]>]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| [&ints(&[value.as_ref().len() as i32]), value.as_ref()].concat())
        .collect()
}

pub fn levels(max: u8, levels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    lamella_rle_hybrid::encode(levels, BitWidth::of(max.into()), &mut bytes);
    bytes
}

pub fn int32(repetition: Repetition) -> SchemaElement<'static> {
    SchemaElement::leaf("n", repetition, PhysicalType::Int32)
}

pub fn string() -> SchemaElement<'static> {
    SchemaElement::leaf("s", Repetition::Required, PhysicalType::ByteArray)
        .annotated(lamella::schema::LogicalType::String)
}

pub struct File {
    bytes: Vec<u8>,
    pub footer: FileMetaData<'static>,
}

impl File {
    /// A file with one top-level field, given depth first.
    pub fn new(field: impl IntoIterator<Item = SchemaElement<'static>>) -> Self {
        let schema = [SchemaElement::group("root", Repetition::Required, 1)]
            .into_iter()
            .chain(field)
            .collect();
        Self {
            bytes: b"PAR1".to_vec(),
            footer: FileMetaData {
                schema,
                created_by: Some("test version 1.0".into()),
                ..Default::default()
            },
        }
    }

    /// Adds a row group with the pages of each column.
    pub fn group(mut self, num_rows: i64, columns: &[&[Page]]) -> Self {
        let chunk = |pages: &&[Page]| {
            let start = self.bytes.len();
            for page in *pages {
                self.bytes.extend(page.header.to_bytes().iter().chain(&page.body));
            }
            let meta_data = ColumnMetaData {
                num_values: pages.iter().map(Page::entries).sum(),
                data_page_offset: start as i64,
                total_compressed_size: (self.bytes.len() - start) as i64,
                ..Default::default()
            };
            ColumnChunk { meta_data: Some(meta_data), ..Default::default() }
        };
        let columns = columns.iter().map(chunk).collect();
        self.footer.row_groups.push(RowGroup { columns, num_rows, ..Default::default() });
        self
    }

    /// Changes the last row group's first chunk.
    pub fn chunk(mut self, change: impl FnOnce(&mut ColumnMetaData<'static>)) -> Self {
        change(self.footer.row_groups.last_mut().unwrap().columns[0].meta_data.as_mut().unwrap());
        self
    }

    pub fn snappy(self) -> Self {
        self.chunk(|chunk| chunk.codec = Codec::Snappy.into())
    }

    pub fn by(mut self, writer: &'static str) -> Self {
        self.footer.created_by = Some(writer.into());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        self.footer.write_footer(&mut bytes).unwrap();
        bytes
    }

    pub fn scan(&self) -> lamella::Scan {
        ParquetFile::from_bytes(self.bytes()).unwrap().scan()
    }
}

//! A file of one column, with no more to it than a reader needs.

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use arrow_array::ArrayRef;
use arrow_schema::Field;
use bytes::Bytes;
use lamella_arrow_mapping::{Options, from_footer, to_hint, to_parquet};
use lamella_column_reader::{
    Chunk, Error, Fetch, Input, PageLocation, Quirks, Reader, Selection, Workspace,
};
use lamella_compression::{Compression, Compressor};
use lamella_file_metadata::{FileMetaData, Footer, KeyValue, Thrift, keys};
use lamella_page_header::{DataPageHeader, DictionaryPageHeader, Encoding, PageHeader, PageType};
use lamella_rle_hybrid::BitWidth;
use lamella_schema::{Repetition, SchemaElement};

pub struct Column {
    pub footer: Footer,
    pub options: Options,
    pub compression: Compression,
    /// The most bytes in a batch.
    pub budget: usize,
    /// The compressed bytes of the next page, in place of the compressor's.
    pub stored_as: Option<Vec<u8>>,
    pub pages: Vec<u8>,
    /// Whether the chunk has an offset index, so that each page is fetched alone.
    pub is_indexed: bool,
    pub has_split_rows: bool,
    locations: Vec<PageLocation>,
    rows: u64,
    entries: u64,
}

struct InMemory(Bytes);

/// A source that has no range ready when it is first asked for.
struct Late(InMemory, Mutex<HashSet<Range<u64>>>);

impl Fetch for Late {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        let is_new = self.1.lock().unwrap().insert(range.clone());
        if is_new { Err(io::ErrorKind::WouldBlock.into()) } else { self.0.fetch(range) }
    }
}

impl Fetch for InMemory {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        Ok(self.0.slice(range.start as usize..range.end as usize))
    }

    fn is_local(&self) -> bool {
        true
    }
}

impl Column {
    /// A column of the top-level field that `elements` describe, under a footer with `key_values`.
    pub fn new(elements: Vec<SchemaElement<'_>>, key_values: &[(&str, &str)]) -> Self {
        let mut schema = vec![SchemaElement::group("schema", Repetition::Required, 1)];
        schema.extend(elements);
        let key_values = key_values
            .iter()
            .map(|(key, value)| KeyValue { key: key.as_bytes(), value: Some(value.as_bytes()) });
        let key_value_metadata = Some(key_values.collect());
        let metadata =
            FileMetaData { version: 1, schema, key_value_metadata, ..Default::default() };
        Self {
            footer: Footer::parse(metadata.to_bytes().into()).unwrap(),
            options: Options::default(),
            compression: Compression::NONE,
            budget: usize::MAX,
            stored_as: None,
            pages: Vec::new(),
            is_indexed: false,
            has_split_rows: false,
            locations: Vec::new(),
            rows: 0,
            entries: 0,
        }
    }

    /// The column that `field` is written as, with its `ARROW:schema`.
    pub fn of(field: Field) -> Self {
        let arrow = arrow_schema::Schema::new(vec![field]);
        let parquet = to_parquet(&arrow).unwrap();
        let elements = parquet.elements().skip(1).collect();
        Self::new(elements, &[(keys::ARROW_SCHEMA, &to_hint(&arrow))])
    }

    pub fn dictionary_page(&mut self, entries: usize, encoding: Encoding, values: &[u8]) {
        let particulars =
            DictionaryPageHeader { num_values: entries as i32, encoding, is_sorted: None };
        let header = PageHeader {
            page_type: PageType::DictionaryPage,
            dictionary_page_header: Some(particulars),
            ..PageHeader::default()
        };
        self.page(header, values);
    }

    /// A page with an entry for each of `levels`, which are repetition and definition levels.
    pub fn data_page(&mut self, levels: &[(u8, u8)], encoding: Encoding, values: &[u8]) {
        let leaf = self.footer.schema().column(0);
        let (repetition, definition): (Vec<u8>, Vec<u8>) = levels.iter().copied().unzip();
        let mut body = Vec::new();
        for (levels, max) in
            [(&repetition, leaf.max_repetition()), (&definition, leaf.max_definition())]
        {
            if max > 0 {
                let mut runs = Vec::new();
                lamella_rle_hybrid::encode(levels, BitWidth::of(max.into()), &mut runs);
                body.extend((runs.len() as u32).to_le_bytes());
                body.extend(runs);
            }
        }
        body.extend(values);
        self.has_split_rows |= repetition[0] > 0;
        let first_row = self.rows;
        let start = self.pages.len() as u64;
        self.rows += repetition.iter().filter(|&&level| level == 0).count() as u64;
        self.entries += levels.len() as u64;
        let particulars = DataPageHeader {
            num_values: levels.len() as i32,
            encoding,
            definition_level_encoding: Encoding::Rle,
            repetition_level_encoding: Encoding::Rle,
            statistics: None,
        };
        self.page(
            PageHeader { data_page_header: Some(particulars), ..PageHeader::default() },
            &body,
        );
        self.locations.push(PageLocation { range: start..self.pages.len() as u64, first_row });
    }

    /// A page of `count` rows, none of them null or in a list.
    pub fn flat_page(&mut self, count: usize, encoding: Encoding, values: &[u8]) {
        let defined = self.footer.schema().column(0).max_definition();
        self.data_page(&vec![(0, defined); count], encoding, values);
    }

    fn page(&mut self, mut header: PageHeader<'_>, body: &[u8]) {
        let mut stored = Vec::new();
        Compressor::default().compress(self.compression, body, &mut stored).unwrap();
        let stored = self.stored_as.take().unwrap_or(stored);
        header.uncompressed_page_size = body.len() as i32;
        header.compressed_page_size = stored.len() as i32;
        self.pages.extend(header.to_bytes());
        self.pages.extend(stored);
    }

    pub fn chunk(&self) -> Chunk {
        Chunk {
            range: 0..self.pages.len() as u64,
            codec: self.compression.codec(),
            rows: self.rows,
            entries: self.entries,
            quirks: Quirks::default(),
            locations: self.is_indexed.then(|| self.locations[..].into()),
            cipher: None,
        }
    }

    pub fn input(&self) -> Input {
        Input::new(Arc::new(InMemory(self.pages.clone().into())))
    }

    /// An input whose source would block once for each range.
    pub fn late_input(&self) -> Input {
        Input::new(Arc::new(Late(InMemory(self.pages.clone().into()), Mutex::default())))
    }

    /// The batches of all the rows.
    pub fn read(&self) -> Vec<ArrayRef> {
        self.read_rows(self.input(), &[Selection::range(0, self.rows as usize)]).unwrap()
    }

    /// The batches of each of `selections` in turn.
    pub fn read_rows(
        &self,
        input: Input,
        selections: &[Selection],
    ) -> Result<Vec<ArrayRef>, Error> {
        let mapping = from_footer(&self.footer, None, &self.options).unwrap();
        let chunks = vec![(self.chunk(), self.budget)];
        let mut reader = Reader::new(input, self.footer.schema(), &mapping.fields, chunks)?;
        let mut workspace = Workspace::default();
        let mut batches = Vec::new();
        for selection in selections {
            reader.request(selection);
            while reader.pending() > 0 {
                let columns = match reader.read(&mut workspace) {
                    Err(error) if error.would_block() => continue,
                    columns => columns?,
                };
                let batch = columns.into_arrays(&mapping.fields)?.remove(0);
                batch.to_data().validate_full().unwrap();
                assert_eq!(batch.data_type(), mapping.schema.field(0).data_type());
                batches.push(batch);
            }
        }
        Ok(batches)
    }
}

pub fn plain_strings(values: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    lamella_plain::byte_array::encode(values, &mut bytes).unwrap();
    bytes
}

pub fn indexes(indexes: &[u32]) -> Vec<u8> {
    let mut bytes = Vec::new();
    lamella_dictionary::encode(indexes, &mut bytes);
    bytes
}

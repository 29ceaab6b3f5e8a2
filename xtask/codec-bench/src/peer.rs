//! What arrow-rs needs around its codecs.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::{Result, ensure};
use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::data_type::DataType;
use parquet::encodings::decoding::get_decoder;
use parquet::encodings::encoding::get_encoder;
use parquet::errors::{ParquetError, Result as Theirs};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use crate::PAGE;
use crate::race::{Times, race};

/// A required column of type `T`.
pub fn column<T: DataType>() -> Result<ColumnDescPtr> {
    let schema =
        parse_message_type(&format!("message m {{ required {} c; }}", T::get_physical_type()))?;
    Ok(SchemaDescriptor::new(Arc::new(schema)).column(0))
}

/// `values` as arrow-rs encodes them.
pub fn pages<T: DataType>(values: &[T::T], encoding: Encoding) -> Result<Vec<Bytes>> {
    let mut encoder = get_encoder::<T>(encoding, &column::<T>()?)?;
    let page = |values| Ok(encoder.put(values).and_then(|()| encoder.flush_buffer())?);
    values.chunks(PAGE).map(page).collect()
}

/// Races `ours`, which appends a page, against arrow-rs's encoder. arrow-rs must read our page.
pub fn race_encoders<T: DataType>(
    values: &[T::T],
    encoding: Encoding,
    ours: impl Fn(&[T::T], &mut Vec<u8>),
) -> Result<Times> {
    let mut out = Vec::new();
    let mut encoder = get_encoder::<T>(encoding, &column::<T>()?)?;
    ours(&values[..PAGE], &mut out);
    let mut decoder = get_decoder::<T>(column::<T>()?, encoding)?;
    let mut decoded = vec![T::T::default(); PAGE];
    decoder.set_data(out.clone().into(), PAGE)?;
    decoder.get(&mut decoded)?;
    ensure!(decoded == values[..PAGE], "arrow-rs reads other values from our page");

    let ours = |page: &&[T::T]| {
        out.clear();
        ours(page, black_box(&mut out));
        Ok(())
    };
    race(&values.chunks(PAGE).collect::<Vec<_>>(), ours, |page| {
        encoder.put(page)?;
        black_box(encoder.flush_buffer()?);
        Ok(())
    })
}

/// A column of one chunk of one page.
pub fn only_page(buf: Bytes, encoding: Encoding) -> Box<dyn PageIterator> {
    let page = Page::DataPage {
        buf,
        num_values: PAGE as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    Box::new(Once(Some(Box::new(Once(Some(page))) as Box<dyn PageReader>)))
}

struct Once<T>(Option<T>);

impl<T> Iterator for Once<T> {
    type Item = Theirs<T>;

    fn next(&mut self) -> Option<Theirs<T>> {
        self.0.take().map(Ok)
    }
}

impl PageIterator for Once<Box<dyn PageReader>> {}

impl PageReader for Once<Page> {
    fn get_next_page(&mut self) -> Theirs<Option<Page>> {
        Ok(self.0.take())
    }

    fn peek_next_page(&mut self) -> Theirs<Option<PageMetadata>> {
        let page = PageMetadata { num_rows: Some(PAGE), num_levels: Some(PAGE), is_dict: false };
        Ok(self.0.as_ref().map(|_| page))
    }

    fn skip_next_page(&mut self) -> Result<(), ParquetError> {
        self.get_next_page().map(drop)
    }
}

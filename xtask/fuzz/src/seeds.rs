//! Writes each target's first inputs from the fixtures: `seeds FIXTURES CORPORA`.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

use arrow_schema::Schema;
use lamella::metadata::{ColumnChunk, KeyValue, Thrift, keys};
use lamella::page::{Content, Encoding};
use lamella::schema::{Field, Repetition, SchemaElement};
use lamella::{Bytes, ParquetFile, StringLayout};
use lamella_page_index::OffsetIndex;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// A larger file takes long to run, and most changes to it touch nothing new.
const SMALL: usize = 6000;

struct Corpora {
    folder: PathBuf,
    /// The decoders and widths that have a seed.
    seeded: HashSet<(u8, u8, usize)>,
}

fn main() -> Result {
    // cargo-fuzz takes this for a fuzzer, and passes it a flag.
    let mut arguments =
        std::env::args().skip(1).filter(|it| !it.starts_with('-')).map(PathBuf::from);
    let (fixtures, folder) = arguments.next().zip(arguments.next()).ok_or("give two folders")?;
    let mut corpora = Corpora { folder, seeded: HashSet::new() };
    let mut kinds = HashSet::new();
    for entry in fs::read_dir(fixtures)? {
        let bytes = Bytes::from(fs::read(entry?.path())?);
        let file = ParquetFile::from_bytes(bytes.clone())?;
        corpora.file(&bytes)?;
        let footer = file.footer();
        let schema = file.scan().strings(StringLayout::Stored).schema()?;
        for field in footer.schema().root().children().filter(|_| footer.num_rows() > 0) {
            let column = field.column_range().start;
            let schema = schema.project(&[field.position()])?;
            let chunk = footer.column_chunk(0, column)?;
            let encodings = chunk.meta_data.as_ref().map(|meta| &meta.encodings);
            if kinds.insert(format!("{} {encodings:?}", schema.field(0).data_type())) {
                corpora.file(&alone(&file, field, &schema)?)?;
                corpora.indexes(&bytes, &chunk)?;
            }
        }
        for column in (0..footer.schema().num_columns()).filter(|_| footer.num_rows() > 0) {
            corpora.pages(&file, column)?;
        }
    }
    let mut alp = Vec::new();
    lamella_alp::encode(&Vec::from_iter((0..90).map(|n| 100.0 / f64::from(n % 6))), &mut alp);
    corpora.decoder(8, 0, 90, &alp)?;
    // The metadata of one name, and {"a": [7, "bc"]}.
    let variant = b"\x01\x01\x00\x01a\x02\x01\x00\x00\x0a\x03\x02\x00\x02\x05\x0c\x07\x09bc";
    corpora.decoder(15, 0, 0, variant)
}

/// A file of the first row group of `field`, with its pages, indexes and Bloom filters as they were.
fn alone(file: &ParquetFile, field: Field, hint: &Schema) -> Result<Vec<u8>> {
    let mut out = b"PAR1".to_vec();
    let mut footer = file.footer().decode()?;
    let read =
        |offset: i64, len: i32| file.source().read(offset as u64..offset as u64 + len as u64);
    let mut append = |bytes: &[u8]| {
        out.extend(bytes);
        (out.len() - bytes.len()) as i64
    };
    footer.row_groups.truncate(1);
    let group = &mut footer.row_groups[0];
    group.columns = group.columns[field.column_range()].to_vec();
    for (chunk, column) in group.columns.iter_mut().zip(field.column_range()) {
        let pages = file.footer().chunk_location(0, column)?.range;
        let shift = append(&file.source().read(pages.clone())?) - pages.start as i64;
        let meta = chunk.meta_data.as_mut().ok_or("no metadata")?;
        meta.data_page_offset += shift;
        meta.dictionary_page_offset = meta.dictionary_page_offset.map(|offset| offset + shift);
        for (offset, len) in [
            (&mut meta.bloom_filter_offset, meta.bloom_filter_length),
            (&mut chunk.column_index_offset, chunk.column_index_length),
        ] {
            *offset = offset
                .zip(len)
                .map(|(offset, len)| read(offset, len))
                .transpose()?
                .map(|it| append(&it));
        }
        if let Some((offset, len)) = chunk.offset_index_offset.zip(chunk.offset_index_length) {
            let (mut index, _) = OffsetIndex::parse(&read(offset, len)?)?;
            for page in &mut index.page_locations {
                page.offset += shift;
            }
            let index = index.to_bytes();
            chunk.offset_index_offset = Some(append(&index));
            chunk.offset_index_length = Some(index.len() as i32);
        }
    }
    footer.num_rows = group.num_rows;
    footer.column_orders = footer.column_orders.map(|orders| orders[field.column_range()].to_vec());
    footer.schema = vec![SchemaElement::group("root", Repetition::Required, 1)];
    add_elements(field, &mut footer.schema);
    let hint = lamella_arrow_mapping::to_hint(hint);
    footer.key_value_metadata =
        Some(vec![KeyValue { key: keys::ARROW_SCHEMA.as_bytes(), value: Some(hint.as_bytes()) }]);
    footer.write_footer(&mut out)?;
    Ok(out)
}

fn add_elements<'a>(field: Field<'a>, elements: &mut Vec<SchemaElement<'a>>) {
    elements.push(field.element());
    for child in field.children() {
        add_elements(child, elements);
    }
}

impl Corpora {
    fn file(&mut self, bytes: &[u8]) -> Result {
        if bytes.len() > SMALL {
            return Ok(());
        }
        let footer = ParquetFile::from_bytes(bytes.to_vec())?.footer().bytes().clone();
        for target in ["file", "filter", "salvage"] {
            self.add(target, bytes)?;
        }
        self.add("footer", &footer)?;
        self.decoder(11, 0, 0, &footer)
    }

    fn indexes(&mut self, bytes: &[u8], chunk: &ColumnChunk) -> Result {
        let meta = chunk.meta_data.as_ref().ok_or("no metadata")?;
        for (decoder, offset, len) in [
            (12, meta.bloom_filter_offset, meta.bloom_filter_length),
            (13, chunk.offset_index_offset, chunk.offset_index_length),
            (14, chunk.column_index_offset, chunk.column_index_length),
        ] {
            if let Some((offset, len)) = offset.zip(len) {
                self.decoder(decoder, 0, 300, &bytes[offset as usize..][..len as usize])?;
            }
        }
        Ok(())
    }

    fn pages(&mut self, file: &ParquetFile, column: usize) -> Result {
        let leaf = file.footer().schema().column(column);
        let codec = file.footer().chunk_location(0, column)?.codec;
        for page in file.pages(0, column)?.take(2) {
            let page = page?;
            let body = page.decompress()?;
            let layout = page.layout();
            self.decoder(9, codec.id() as u8, layout.len, page.stored())?;
            self.decoder(10, 1, 0, &[&page.header_bytes()[..], &body].concat())?;
            let Content::Data(data) = layout.content else { continue };
            let sections = data.sections(&body, leaf.max_repetition(), leaf.max_definition())?;
            let bits = 8 - leaf.max_definition().leading_zeros() as u8;
            for decoder in [1, 2] {
                self.decoder(decoder, bits, data.entries, &body[sections.definition.0.clone()])?;
            }
            let (decoder, width) = match data.encoding {
                Encoding::RleDictionary | Encoding::PlainDictionary => (3, 255),
                Encoding::DeltaBinaryPacked => (4, 0),
                Encoding::DeltaLengthByteArray => (5, 0),
                Encoding::DeltaByteArray => (6, 64),
                Encoding::ByteStreamSplit => (7, 4),
                _ => (0, 4),
            };
            self.decoder(decoder, width, data.entries / 2, &body[sections.values])?;
        }
        Ok(())
    }

    /// Adds an input for `decoders::ALL[number]`, unless it has one of about that size.
    fn decoder(&mut self, number: u8, width: u8, count: usize, bytes: &[u8]) -> Result {
        if !self.seeded.insert((number, width, bytes.len().next_power_of_two())) {
            return Ok(());
        }
        self.add("decoders", &[&[number, width], &(count as u16).to_le_bytes(), bytes].concat())
    }

    fn add(&self, target: &str, bytes: &[u8]) -> Result {
        let folder = self.folder.join(target);
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join(format!("{:x}", lamella_bloom_filter::hash(bytes))), bytes)?)
    }
}

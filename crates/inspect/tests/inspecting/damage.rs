//! Files to damage, ways to damage them, and the check that what comes back is true.

use std::path::Path;

use arrow_array::RecordBatch;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use lamella::{Footer, ParquetFile};
use lamella_file_metadata::thrift::{ColumnChunk, ColumnMetaData, FileMetaData, RowGroup};
use lamella_inspect::{Recovery, Salvage, SalvageOptions};
use lamella_page_header::{DataPageHeader, Encoding, PageHeader, Thrift, checksum};
use lamella_schema::{PhysicalType, Repetition, SchemaElement};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

/// Each row as the text of each field.
pub type Rows = Vec<Vec<String>>;

/// The same rows in three row groups, from this writer.
pub fn written_by(writer: &str) -> Vec<u8> {
    let rows = || open(&written_by("pyarrow")).scan().collect().unwrap();
    match writer {
        "lamella" => {
            let options = lamella_writer::Options::default().row_group_rows(2048).page_rows(512);
            with_lamella(&rows(), &options)
        }
        "arrow-rs" => {
            let properties = WriterProperties::builder()
                .set_max_row_group_row_count(Some(2048))
                .set_write_batch_size(512)
                .set_data_page_row_count_limit(512)
                .set_compression(parquet::basic::Compression::SNAPPY)
                .set_column_bloom_filter_enabled("kind".into(), true);
            with_arrow_rs(&rows(), properties.build())
        }
        _ => std::fs::read(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/files/{writer}.parquet")),
        )
        .unwrap(),
    }
}

pub fn with_lamella(batches: &[RecordBatch], options: &lamella_writer::Options) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = lamella_writer::Writer::new(&mut bytes, batches[0].schema(), options).unwrap();
    for batch in batches {
        writer.write(batch).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

pub fn with_arrow_rs(batches: &[RecordBatch], properties: WriterProperties) -> Vec<u8> {
    let mut writer =
        ArrowWriter::try_new(Vec::new(), batches[0].schema(), Some(properties)).unwrap();
    for batch in batches {
        writer.write(batch).unwrap();
    }
    writer.into_inner().unwrap()
}

/// Five lists in four version 1 pages, as older writers cut them: row 1 spans two, and row 2 three.
pub fn with_split_rows() -> Vec<u8> {
    let pages: [&[u8]; 4] = [&[0, 1, 0], &[1, 0, 1], &[1, 1], &[1, 0, 0, 1]];
    let mut bytes = b"PAR1".to_vec();
    let mut values = 0_i32..;
    for repetition in pages {
        let mut body = Vec::new();
        for levels in [repetition, &vec![1; repetition.len()]] {
            let mut runs = Vec::new();
            lamella_rle_hybrid::encode(levels, lamella_rle_hybrid::BitWidth::of(1), &mut runs);
            body.extend((runs.len() as u32).to_le_bytes().into_iter().chain(runs));
        }
        body.extend(values.by_ref().take(repetition.len()).flat_map(i32::to_le_bytes));
        let page = DataPageHeader {
            num_values: repetition.len() as i32,
            encoding: Encoding::Plain,
            definition_level_encoding: Encoding::Rle,
            repetition_level_encoding: Encoding::Rle,
            statistics: None,
        };
        let header = PageHeader {
            uncompressed_page_size: body.len() as i32,
            compressed_page_size: body.len() as i32,
            crc: Some(checksum(&body).cast_signed()),
            data_page_header: Some(page),
            ..PageHeader::default()
        };
        bytes.extend(header.to_bytes().into_iter().chain(body));
    }
    let meta = ColumnMetaData {
        physical_type: PhysicalType::Int32,
        num_values: 12,
        total_compressed_size: bytes.len() as i64 - 4,
        data_page_offset: 4,
        ..ColumnMetaData::default()
    };
    let columns = vec![ColumnChunk { meta_data: Some(meta), ..ColumnChunk::default() }];
    let footer = FileMetaData {
        schema: vec![
            SchemaElement::group("m", Repetition::Required, 1),
            SchemaElement::leaf("list", Repetition::Repeated, PhysicalType::Int32),
        ],
        row_groups: vec![RowGroup { columns, num_rows: 5, ..RowGroup::default() }],
        created_by: Some("parquet-mr version 1.8.0".into()),
        ..FileMetaData::default()
    };
    footer.write_footer(&mut bytes).unwrap();
    bytes
}

pub fn open(bytes: &[u8]) -> ParquetFile {
    ParquetFile::from_bytes(bytes.to_vec()).unwrap()
}

pub fn with_footer(bytes: &[u8], edit: impl FnOnce(&mut FileMetaData)) -> Vec<u8> {
    let footer = Footer::from_file_bytes(&bytes.to_vec().into()).unwrap();
    let mut metadata = footer.decode().unwrap();
    edit(&mut metadata);
    let mut edited = bytes[..bytes.len() - footer.bytes().len() - 8].to_vec();
    metadata.write_footer(&mut edited).unwrap();
    edited
}

pub fn without_page_index(bytes: &[u8]) -> Vec<u8> {
    with_footer(bytes, |footer| {
        for chunk in footer.row_groups.iter_mut().flat_map(|group| &mut group.columns) {
            chunk.offset_index_offset = None;
            chunk.column_index_offset = None;
        }
    })
}

pub fn flipped(bytes: &[u8], at: u64, bit: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[at as usize] ^= 1 << bit;
    bytes
}

fn text(batch: &RecordBatch) -> Rows {
    let options = FormatOptions::new().with_null("null");
    let fields =
        batch.columns().iter().map(|array| ArrayFormatter::try_new(array, &options).unwrap());
    let fields: Vec<_> = fields.collect();
    (0..batch.num_rows())
        .map(|row| fields.iter().map(|it| it.value(row).to_string()).collect())
        .collect()
}

pub fn rows(bytes: &[u8]) -> Rows {
    open(bytes).scan().collect().unwrap().iter().flat_map(text).collect()
}

/// Checks that `salvage` gives the `truth`, less exactly what it reports as lost.
pub fn check(salvage: &Salvage, truth: &Rows) -> Recovery {
    let recovery = salvage.recovery();
    let mut found = Rows::new();
    let read = salvage.read(|batch| {
        found.extend(text(&batch));
        lamella_inspect::Result::<()>::Ok(())
    });
    read.unwrap_or_else(|error| panic!("{error}: {recovery:?}"));
    let mut expected = truth[..recovery.rows as usize].to_vec();
    for loss in &recovery.losses {
        let field = salvage.schema().index_of(&loss.field).unwrap();
        for row in loss.rows.clone() {
            expected[row as usize][field] = "null".into();
        }
    }
    for rows in recovery.dropped.iter().rev() {
        expected.drain(rows.start as usize..rows.end as usize);
    }
    assert!(found == expected, "{recovery:?}");
    assert_eq!(found.len() as u64, recovery.recovered);
    assert!(!recovery.is_complete() || found == *truth);
    recovery.clone()
}

pub fn salvage(damaged: &[u8], truth: &Rows, keep_nulls: bool) -> Recovery {
    let options = SalvageOptions { keep_nulls, threads: 1, ..SalvageOptions::default() };
    check(&Salvage::new(open(damaged), &options).unwrap(), truth)
}

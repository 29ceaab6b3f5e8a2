//! Files from earlier versions of the writer, which every later reader must open.
//!
//! To add the current version's: `cargo test -p lamella-writer -- --ignored keep`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_schema::{DataType, Field};
use lamella::ParquetFile;
use lamella_writer::{Compression, Encoding, Options, PageVersion};

use crate::{read, try_write};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept")
}

fn table() -> RecordBatch {
    let rows = || (0..400).map(|row: i32| (row % 7 > 0).then_some(row));
    let lists = rows().map(|row| row.map(|row| (0..row % 3).map(Some)));
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>(lists);
    let list_type = DataType::List(Field::new("element", DataType::Int32, true).into());
    let decimals =
        Decimal128Array::from_iter(rows().map(|row| row.map(|row| i128::from(row - 200) << 70)));
    RecordBatch::try_from_iter([
        ("id", Arc::new(Int64Array::from_iter_values(0..400)) as ArrayRef),
        ("even", Arc::new(BooleanArray::from_iter(rows().map(|row| row.map(|row| row % 2 == 0))))),
        (
            "price",
            Arc::new(Float64Array::from_iter(
                rows().map(|row| row.map(|row| f64::from(row) / 4.0)),
            )),
        ),
        (
            "kind",
            Arc::new(StringArray::from_iter(
                rows().map(|row| row.map(|row| ["é", ""][row as usize % 2])),
            )),
        ),
        (
            "key",
            Arc::new(StringArray::from_iter(
                rows().map(|row| row.map(|row| format!("key/{row:05}"))),
            )),
        ),
        ("amount", Arc::new(decimals)),
        ("list", arrow_cast::cast(&lists, &list_type).unwrap()),
    ])
    .unwrap()
}

#[test]
fn kept_files_still_read() {
    let paths: Vec<_> =
        fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 3);
    for path in paths {
        assert_eq!(read(&ParquetFile::open(&path).unwrap()), table(), "{}", path.display());
    }
}

#[test]
#[ignore = "adds files to the repository"]
fn keep() {
    let small = || Options::default().row_group_rows(300).page_rows(128);
    for (name, options) in [
        ("defaults", Options::default()),
        ("compatible", small().compatible(true).compression(Compression::SNAPPY).bloom_filter(0.1)),
        ("newest", small().page_version(PageVersion::V2).encoding(Encoding::Alp).total_order(true)),
    ] {
        let path = folder().join(format!("{}-{name}.parquet", env!("CARGO_PKG_VERSION")));
        if !path.exists() {
            fs::write(path, try_write(&[table()], &options).unwrap()).unwrap();
        }
    }
}

//! What a copy of a table takes over from it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use arrow_schema::SchemaRef;
use lamella_arrow_mapping::StringLayout;
use lamella_dataset::DatasetScan;
use lamella_file_reader::ParquetFile;
use lamella_stores::Location;
use lamella_writer::Options;

use crate::error::Result;

/// What it takes to write the rows of a scan anew, and change nothing else.
#[derive(Debug)]
#[non_exhaustive]
pub struct Original {
    /// The table's schema and merged metadata, with the layouts that its files promise.
    pub schema: SchemaRef,
    /// Options that keep the files' codecs, Bloom filters, stored types and declared order.
    pub options: Options,
    /// The entries of the files' metadata that a schema cannot hold, because they are not text.
    pub key_values: Vec<(String, Vec<u8>)>,
    /// The local files, for whom a copy should be no more readable than they are.
    pub paths: Vec<PathBuf>,
    /// The name of the first file that is encrypted.
    pub encrypted_file: Option<String>,
}

impl Original {
    /// For all the rows of a table that is in no Parquet file.
    pub fn of_schema(schema: SchemaRef, options: Options) -> Self {
        let options = options.unused_categories(true);
        Self { schema, options, key_values: Vec::new(), paths: Vec::new(), encrypted_file: None }
    }

    /// Reads the footers of the files that `scan` reads. Whatever is set in `options` stays.
    pub fn of(scan: &DatasetScan, mut options: Options) -> Result<Self> {
        let mut stored = scan.scan_options().clone();
        // A category that no row has is part of the table, unless dropped rows may have had it.
        options = options.unused_categories(scan.returns_all_rows());
        if stored.strings == StringLayout::View {
            stored.strings = StringLayout::Stored;
        }

        let (schema, files) = scan.clone().options(stored).file_scans()?;
        let mut binary_entries = BTreeMap::new();
        let mut encrypted_file = None;
        for file in files {
            let file = file?.scan.file().clone();
            options = options.like(file.footer());
            add_binary_entries(&mut binary_entries, &file);
            if encrypted_file.is_none() && file.is_encrypted() {
                encrypted_file = Some(file.source().name().unwrap_or("an input").to_owned());
            }
        }
        let key_values = binary_entries.into_iter().filter_map(|(key, value)| Some((key, value?)));
        let paths = scan.dataset().locations().filter_map(|location| match location {
            Location::Path(path) => Some(path.clone()),
            _ => None,
        });
        Ok(Self {
            schema,
            options,
            key_values: key_values.collect(),
            paths: paths.collect(),
            encrypted_file,
        })
    }
}

/// A key has no value in `entries` once two files have disagreed on it.
fn add_binary_entries(entries: &mut BTreeMap<String, Option<Vec<u8>>>, file: &ParquetFile) {
    for entry in file.footer().key_values() {
        if let (Ok(key), Some(value)) = (str::from_utf8(entry.key), entry.value)
            && str::from_utf8(value).is_err()
        {
            let merged = entries.entry(key.to_owned()).or_insert_with(|| Some(value.to_vec()));
            merged.take_if(|earlier| earlier != value);
        }
    }
}

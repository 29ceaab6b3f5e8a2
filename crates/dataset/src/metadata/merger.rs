//! Merging metadata. An entry stays only if it is true of all the rows.

use std::collections::{BTreeMap, HashMap};

use arrow_schema::{Fields, Schema};
use lamella_file_metadata::keys;
use lamella_scan::Result;
use lamella_stores::Location;

use super::geo::{GEO_KEY, GeoMerger};
use super::pandas::{PANDAS_KEY, PandasMerger};

/// The entry in which Lamella records the types of a file's partition columns.
pub(crate) const DECLARED_TYPES_KEY: &str = "lamella.partitions";

/// Takes in the schemas of files, in the order of their rows.
#[derive(Default)]
pub(crate) struct MetadataMerger {
    files: usize,
    /// The fields of the first file.
    fields: Fields,
    have_fields_differed: bool,
    entries: BTreeMap<String, Entry>,
    geo: GeoMerger,
    pandas: PandasMerger,
}

struct Entry {
    /// Absent once two files have disagreed.
    value: Option<String>,
    files: usize,
}

impl MetadataMerger {
    pub fn add(&mut self, schema: &Schema, location: &Location) -> Result<()> {
        if self.files == 0 {
            self.fields = schema.fields().clone();
        }
        self.files += 1;
        self.have_fields_differed |= self.fields != *schema.fields();
        self.geo.add(schema, location)?;
        self.pandas.add(schema);
        for (key, value) in schema.metadata().iter() {
            match self.entries.get_mut(key) {
                Some(entry) => {
                    entry.value.take_if(|earlier| earlier != value);
                    entry.files += 1;
                }
                None => {
                    _ = self
                        .entries
                        .insert(key.clone(), Entry { value: Some(value.clone()), files: 1 })
                }
            }
        }
        Ok(())
    }

    /// The schema of the table that has these `fields`. `is_whole` says that no column of the files
    /// was left out or read as something else.
    pub fn finish(self, fields: Fields, is_whole: bool) -> Schema {
        let has_same_columns = is_whole && !self.have_fields_differed && self.fields == fields;
        let mut metadata = HashMap::new();
        for (key, entry) in self.entries {
            let is_in_all = entry.files == self.files;
            let value = match key.as_str() {
                GEO_KEY => self.geo.finish(&fields),
                PANDAS_KEY => self.pandas.finish(&fields),
                DECLARED_TYPES_KEY => None,
                _ if lists_columns(&key) => entry.value.filter(|_| is_in_all && has_same_columns),
                _ if describes_writer(&key) => entry.value.filter(|_| is_in_all),
                _ => entry.value,
            };
            metadata.extend(value.map(|value| (key, value)));
        }
        Schema::new_with_metadata(fields, metadata)
    }
}

/// Whether the entry is another tool's own schema, which that tool believes over the file's.
pub(crate) fn lists_columns(key: &str) -> bool {
    const SCHEMAS: &[&str] = &[
        keys::SPARK_SCHEMA,
        "parquet.avro.schema",
        "avro.schema",
        "iceberg.schema",
        "huggingface",
    ];
    SCHEMAS.contains(&key)
}

/// Whether the entry says how one program stored its values, such as in which calendar.
fn describes_writer(key: &str) -> bool {
    key.starts_with("org.apache.spark.") || key.starts_with("writer.")
}

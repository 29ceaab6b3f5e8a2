//! Pieces of a scan, for engines to distribute.

use std::sync::{Arc, Mutex};

use arrow_schema::SchemaRef;

use super::location::{Location, Opener};
use super::reading::{Part, Query, Table, tops};
use super::{DatasetBatches, DatasetError, DatasetOptions};
use crate::{Result, Scan};

/// Some row groups of one file, with the table's schema, the columns and the filter.
///
/// With the `serde` feature it can be sent elsewhere. It holds the file's URL as it was given, and
/// no other credentials.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Split {
    part: Part,
    bytes: u64,
    query: Query,
    #[cfg_attr(feature = "serde", serde(with = "super::wire::schema"))]
    schema: SchemaRef,
}

impl Split {
    pub(super) fn divide(table: &Table, group_rows: &[Vec<u64>], target: u64) -> Result<Vec<Self>> {
        let mut splits = Vec::new();
        for ((file, _), groups) in table.parts.iter().zip(group_rows) {
            let location = match &file.location {
                Location::Path(path) => Location::Path(std::path::absolute(path)?),
                Location::Url(_) => file.location.clone(),
                Location::Given(_) => Err(DatasetError::Unsplittable("a file has no path"))?,
            };
            let bytes_of = |rows| (file.version.len as f64 * rows as f64 / file.rows as f64) as u64;
            let mut start = 0;
            let mut rows = 0_u64;
            for (end, group) in (1..).zip(groups) {
                rows = rows.saturating_add(*group);
                if rows > 0 && (bytes_of(rows) >= target || end == groups.len()) {
                    let location = location.clone();
                    let row_groups = Some(start..end);
                    splits.push(Self {
                        part: Part { location, row_groups, rows, ..file.clone() },
                        bytes: bytes_of(rows),
                        query: table.query.clone(),
                        schema: table.schema.clone(),
                    });
                    (start, rows) = (end, 0);
                }
            }
        }
        Ok(splits)
    }

    /// The file's path or URL, without any credentials.
    pub fn name(&self) -> String {
        self.part.location.to_string()
    }

    /// Its rows, before the filter.
    pub fn rows(&self) -> u64 {
        self.part.rows
    }

    /// About how many of the file's bytes it covers.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The schema of its batches, and of all the other splits of its scan.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The same rows of only these top-level fields of its schema, in this order.
    pub fn project(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        let positions = names.iter().map(|name| self.schema.index_of(name.as_ref()));
        self.schema = self.schema.project(&positions.collect::<Result<Vec<_>, _>>()?)?.into();
        let names: Vec<_> = names.iter().map(|name| name.as_ref().to_owned()).collect();
        let columns = self.query.columns.get_or_insert_with(|| names.clone());
        columns.retain(|column| tops(column).any(|top| names.iter().any(|name| name == top)));
        Ok(self)
    }

    /// Streams its rows. It is an error if the file has changed since the split was made.
    pub fn batches(&self) -> Result<DatasetBatches> {
        self.batches_with(&DatasetOptions::default(), 0, |scan| scan)
    }

    /// [`batches`](Self::batches) with this process's credentials and its number of `threads`, and
    /// with what was given to [`each_file`](super::DatasetScan::each_file).
    pub fn batches_with(
        &self,
        options: &DatasetOptions,
        threads: usize,
        each_file: impl Fn(Scan) -> Scan + Send + Sync + 'static,
    ) -> Result<DatasetBatches> {
        let table = Table {
            schema: self.schema(),
            parts: vec![(self.part.clone(), Mutex::default())],
            query: self.query.clone(),
            opener: Opener::new(options),
            tune: Arc::new(each_file),
        };
        Ok(DatasetBatches::new(table, 0..u64::MAX, (1, threads)))
    }
}

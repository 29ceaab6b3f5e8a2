//! Pieces of a scan, for engines to distribute.

use std::collections::HashSet;
use std::sync::Mutex;

use arrow_schema::SchemaRef;
use lamella_file_reader::Scan;
use lamella_predicate::Filter;
use lamella_scan::{ColumnChoice, Result, ScanOptions};
use lamella_stores::Location;

use crate::batches::DatasetBatches;
use crate::dataset::Threads;
use crate::error::DatasetError;
use crate::file_query::{set_through_scan, top_level_names};
use crate::options::DatasetOptions;
use crate::table::{Part, PlannedPart, TablePlan};

/// Some row groups of one file, with the table's schema and the options of its scan.
///
/// With the `serde` feature it can be sent elsewhere. It holds the file's URL as it was given, and
/// no other credentials.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Split {
    part: Part,
    bytes: u64,
    options: ScanOptions,
    filter: Option<Filter>,
    #[cfg_attr(feature = "serde", serde(with = "crate::wire::schema"))]
    schema: SchemaRef,
}

impl Split {
    /// Cuts each part of `table` into runs of row groups that have about `target` bytes.
    pub(crate) fn divide(table: &TablePlan, target: u64) -> Result<Vec<Self>> {
        let mut splits = Vec::new();
        for PlannedPart { part, row_group_rows, .. } in &table.parts {
            let location = match &part.location {
                Location::Path(path) => Location::Path(std::path::absolute(path)?),
                Location::Url(_) => part.location.clone(),
                _ => return Err(DatasetError::Unsplittable("a file has no path").into()),
            };
            let file_rows: f64 = row_group_rows.iter().map(|&rows| rows as f64).sum();
            let bytes_of = |rows: u64| (part.version.len as f64 * rows as f64 / file_rows) as u64;
            let all = || (0..row_group_rows.len()).collect();
            let chosen: Vec<_> = table.options.row_groups.clone().unwrap_or_else(all);

            let mut run = Vec::new();
            let mut rows = 0_u64;
            for (position, &row_group) in chosen.iter().enumerate() {
                run.push(row_group);
                rows = rows.saturating_add(row_group_rows[row_group]);
                let is_last = position + 1 == chosen.len();
                if rows > 0 && (bytes_of(rows) >= target || is_last) {
                    let row_groups = Some(std::mem::take(&mut run));
                    splits.push(Self {
                        part: Part { location: location.clone(), row_groups, rows, ..part.clone() },
                        bytes: bytes_of(rows),
                        options: table.options.clone(),
                        filter: table.filter.clone(),
                        schema: table.schema.clone(),
                    });
                    rows = 0;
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
        let kept: HashSet<_> = names.iter().map(AsRef::as_ref).collect();
        match &mut self.options.columns {
            ColumnChoice::Named(columns) => {
                columns.retain(|column| top_level_names(column).any(|top| kept.contains(top)));
            }
            ColumnChoice::All => {
                let names = names.iter().map(|name| name.as_ref().to_owned());
                self.options.columns = ColumnChoice::Named(names.collect());
            }
            _ => {}
        }
        Ok(self)
    }

    /// Only those of its rows for which `filter` is true as well. The filter's columns must be in
    /// its [schema](Self::schema).
    pub fn filter(mut self, filter: Filter) -> Result<Self> {
        for column in filter.columns() {
            column.resolve(self.schema.fields())?;
        }
        let filter = filter.pinned_to(&self.schema)?;
        self.filter = Some(match self.filter {
            Some(earlier) => earlier.and(filter),
            None => filter,
        });
        Ok(self)
    }

    /// Streams its rows. It is an error if the file has changed since the split was made.
    pub fn batches(&self) -> Result<DatasetBatches> {
        self.batches_with(&DatasetOptions::default(), self.options.threads, |scan| scan)
    }

    /// [`batches`](Self::batches) with this process's credentials and its number of `threads`.
    /// `each_file` may change options that leave the rows as they are, such as the batch size.
    pub fn batches_with(
        &self,
        options: &DatasetOptions,
        threads: usize,
        each_file: impl FnOnce(Scan) -> Scan,
    ) -> Result<DatasetBatches> {
        let part = self.part.clone();
        let table = TablePlan {
            schema: self.schema(),
            parts: vec![PlannedPart {
                part,
                row_group_rows: Vec::new(),
                row_ranges: None,
                opened: Mutex::default(),
            }],
            options: set_through_scan(self.options.clone(), each_file),
            filter: self.filter.clone(),
            opener: options.opener(),
        };
        Ok(DatasetBatches::new(table, 0..u64::MAX, Threads { for_files: 1, within_file: threads }))
    }
}

//! What a dataset's scan asks of each file.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella_arrow_mapping::select;
use lamella_predicate::{Column, Filter};

use super::DatasetError;
use super::location::{Location, Opened, Opener, Version};
use crate::{ParquetFile, Result, Scan};

/// The caller's options for every file's scan.
pub(super) type Tune = Arc<dyn Fn(Scan) -> Scan + Send + Sync>;

/// Columns and rows, by the table's names.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Query {
    pub(super) columns: Option<Vec<String>>,
    pub(super) filter: Option<Filter>,
}

/// A file, or some of its row groups, as it was when it was surveyed.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Part {
    pub(super) location: Location,
    pub(super) version: Version,
    pub(super) row_groups: Option<Range<usize>>,
    pub(super) rows: u64,
    /// One row of the partition columns that the file does not store itself.
    #[cfg_attr(feature = "serde", serde(with = "super::wire::batch"))]
    pub(super) constants: RecordBatch,
}

/// Parts, and all that is needed to read them as one table.
pub(super) struct Table {
    pub(super) schema: SchemaRef,
    /// Each with its file, if that was kept open, until it is read.
    pub(super) parts: Vec<(Part, Mutex<Option<Opened>>)>,
    pub(super) query: Query,
    pub(super) opener: Opener,
    pub(super) tune: Tune,
}

impl Table {
    /// The file of the part numbered `number`, and its scan.
    pub(super) fn scan(&self, number: usize) -> Result<(ParquetFile, Scan)> {
        let (part, kept) = &self.parts[number];
        let kept = kept.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Opened { file, version, .. } =
            kept.map_or_else(|| self.opener.open(&part.location), Ok)?;
        if version != part.version {
            return Err(part.location.blame(DatasetError::Changed));
        }
        let mut scan = self.query.project(&file, &self.tune).0;
        if let Some(row_groups) = part.row_groups.clone() {
            scan = scan.row_groups(row_groups);
        }
        if let Some(filter) = &self.query.filter {
            let filter = filter.with_constants(&part.constants)?;
            let missing = missing_columns(&file, &filter.columns())?;
            scan = scan.filter(filter.with_nulls(|column| missing.contains(column)));
        }
        Ok((file, scan))
    }
}

impl Query {
    /// A scan of those columns that `file` has, and the names of those that it lacks.
    pub(super) fn project(&self, file: &ParquetFile, tune: &Tune) -> (Scan, Vec<String>) {
        let scan = tune(file.scan());
        let schema = file.footer().schema();
        let Some(names) = &self.columns else { return (scan, Vec::new()) };
        let mut present = names.clone();
        let mut missing = Vec::new();
        while let Err(lamella_arrow_mapping::Error::UnknownColumn { name, .. }) =
            select(schema, &present)
        {
            present.retain(|other| *other != name);
            missing.push(name);
        }
        (scan.columns(present), missing)
    }
}

/// Those of a filter's `columns` that `file` lacks.
pub(super) fn missing_columns(file: &ParquetFile, columns: &[&Column]) -> Result<Vec<Column>> {
    let readings = columns.iter().flat_map(|column| column.readings());
    let tops: Vec<_> = readings.filter_map(|column| column.path.into_iter().next()).collect();
    let fields = file.footer().schema().root().children();
    let fields = fields.filter(|field| tops.iter().any(|top| top == field.name()));
    let schema = file.scan().leaves(fields.flat_map(|field| field.column_range())).schema()?;
    let is_missing = |column: &&&Column| {
        matches!(
            column.resolve(schema.fields()),
            Err(lamella_predicate::Error::UnknownColumn { .. })
        )
    };
    Ok(columns.iter().filter(is_missing).map(|&column| column.clone()).collect())
}

/// The top-level fields that `name` may mean, or lead into.
pub(super) fn tops(name: &str) -> impl Iterator<Item = &str> {
    let quoted = name.strip_prefix('"').and_then(|rest| rest.split('"').next());
    std::iter::once(name).chain(quoted.or(name.split('.').next()))
}

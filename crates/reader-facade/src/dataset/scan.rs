//! What to read of a dataset.

use std::fmt;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella_predicate::Filter;

use super::reading::{Query, Tune};
use super::survey::survey;
use super::{Dataset, DatasetBatches, DatasetError, REMOTE_THREADS, Split};
use crate::{Result, Scan};

/// The row groups of a remote file that are read at once, however few the cores.
const REMOTE_ROW_GROUPS: usize = 8;

/// A read of a [`Dataset`] that is being described.
#[derive(Clone)]
#[must_use]
pub struct DatasetScan {
    pub(super) dataset: Dataset,
    pub(super) query: Query,
    pub(super) tune: Tune,
    pub(super) offset: u64,
    pub(super) limit: Option<u64>,
    threads: usize,
}

impl DatasetScan {
    pub(super) fn new(dataset: Dataset) -> Self {
        let query = Query::default();
        let tune = Arc::new(|scan| scan);
        Self { dataset, query, tune, offset: 0, limit: None, threads: 0 }
    }

    /// Reads only these columns, named as for [`Scan::columns`]. Some file must have each.
    pub fn columns(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.query.columns = Some(names.into_iter().map(|name| name.as_ref().into()).collect());
        self
    }

    /// Keeps only the rows for which `filter` is true, and any earlier filter too.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.query.filter =
            Some(self.query.filter.into_iter().fold(filter, |new, old| old.and(new)));
        self
    }

    /// Leaves out the first `rows` of the table's result.
    pub fn offset(mut self, rows: u64) -> Self {
        self.offset = rows;
        self
    }

    /// Stops after `rows` of the table's result.
    pub fn limit(mut self, rows: u64) -> Self {
        self.limit = Some(rows);
        self
    }

    /// The most threads that work. The default, 0, means one for each core, or more for URLs.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Sets the options of each file's [`Scan`], such as the batch size and the string layout.
    /// Columns, filter, offset, limit and threads are set here instead.
    pub fn each_file(mut self, tune: impl Fn(Scan) -> Scan + Send + Sync + 'static) -> Self {
        let earlier = self.tune;
        self.tune = Arc::new(move |scan| tune(earlier(scan)));
        self
    }

    /// The schema that the batches will have.
    pub fn schema(&self) -> Result<SchemaRef> {
        match self.single()? {
            Some(scan) => scan.schema(),
            None => Ok(survey(self)?.0.schema),
        }
    }

    /// Streams the rows, in the order of the files.
    pub fn batches(self) -> Result<DatasetBatches> {
        Ok(match self.single()? {
            Some(scan) => scan.batches()?.into(),
            None => DatasetBatches::of_table(survey(&self)?.0, &self),
        })
    }

    /// Reads all the rows into memory.
    pub fn collect(self) -> Result<Vec<RecordBatch>> {
        self.batches()?.collect()
    }

    /// The name and the scan of each file that its folders do not rule out, such as to
    /// [explain](Scan::explain). The offset and the limit apply only if the dataset
    /// [is one file](Dataset::is_one_file).
    pub fn scans(
        &self,
    ) -> Result<Box<dyn ExactSizeIterator<Item = (String, Result<Scan>)> + Send>> {
        if let Some(scan) = self.single()? {
            return Ok(Box::new([(self.dataset.names().collect(), Ok(scan))].into_iter()));
        }
        let (table, _) = survey(self)?;
        Ok(Box::new((0..table.parts.len()).map(move |number| {
            (table.parts[number].0.location.to_string(), table.scan(number).map(|(_, scan)| scan))
        })))
    }

    /// The scan as pieces that can be read in any order and in any process. Each is a file, or
    /// whole row groups that make up about `bytes` of one.
    pub fn splits(&self, bytes: u64) -> Result<Vec<Split>> {
        if self.offset > 0 || self.limit.is_some() {
            return Err(DatasetError::Unsplittable("it has an offset or a limit").into());
        }
        let (table, group_rows) = survey(self)?;
        Split::divide(&table, &group_rows, bytes)
    }

    /// The whole of the read, if the dataset is one file.
    fn single(&self) -> Result<Option<Scan>> {
        if !self.dataset.is_one_file() {
            return Ok(None);
        }
        let file = self.dataset.0.entries[0].open(&self.dataset.0.opener)?.file;
        let mut scan = (self.tune)(file.scan()).threads(self.decode_threads()).offset(self.offset);
        scan = self.query.columns.iter().fold(scan, Scan::columns);
        scan = self.query.filter.iter().cloned().fold(scan, Scan::filter);
        Ok(Some(self.limit.into_iter().fold(scan, Scan::limit)))
    }

    /// The threads for one large file.
    pub(super) fn decode_threads(&self) -> usize {
        match self.threads {
            0 if self.dataset.is_remote() => cores().max(REMOTE_ROW_GROUPS),
            count => count,
        }
    }

    /// The threads that each take a footer or a small file.
    pub(super) fn file_threads(&self) -> usize {
        match self.threads {
            0 if self.dataset.is_remote() => cores().max(REMOTE_THREADS),
            0 => cores(),
            count => count,
        }
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl fmt::Debug for DatasetScan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DatasetScan").field("query", &self.query).finish_non_exhaustive()
    }
}

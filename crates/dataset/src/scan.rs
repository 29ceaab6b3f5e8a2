//! What to read of a dataset.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use lamella_file_reader::Scan;
use lamella_predicate::Filter;
use lamella_scan::{ColumnChoice, Result, RowChoice, ScanOptions};

use crate::batches::DatasetBatches;
use crate::dataset::Dataset;
use crate::error::DatasetError;
use crate::file_query::set_through_scan;
use crate::schema::BatchConformer;
use crate::split::Split;
use crate::survey::plan_table;
use crate::table::TablePlan;

/// A read of a [`Dataset`] that is being described.
#[derive(Clone, Debug)]
#[must_use]
pub struct DatasetScan {
    dataset: Dataset,
    options: ScanOptions,
    /// Counted through all the files.
    rows: Option<Vec<Range<u64>>>,
}

/// One file of a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileScan {
    /// The scan of what the table takes from the file, in the file's own types.
    pub scan: Scan,
    /// One row of the partition columns that the file does not store itself.
    pub constants: RecordBatch,
}

impl Dataset {
    /// Begins a read of every row and column, which [`DatasetScan`]'s methods narrow down.
    pub fn scan(&self) -> DatasetScan {
        DatasetScan { dataset: self.clone(), options: ScanOptions::default(), rows: None }
    }
}

impl DatasetScan {
    /// The files that it reads.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// All that its methods have set, as one value.
    pub fn scan_options(&self) -> &ScanOptions {
        &self.options
    }

    /// Replaces all of its options. The columns, the filter, the offset, the limit and the target
    /// schema are those of the table. Row groups and rows are counted in each file.
    pub fn options(self, options: ScanOptions) -> Self {
        Self { options, ..self }
    }

    /// Reads only these columns, named as for [`Scan::columns`]. Some file must have each.
    pub fn columns(mut self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| name.as_ref().to_owned());
        self.options.columns = ColumnChoice::Named(names.collect());
        self
    }

    /// Keeps only the rows for which `filter` is true, and any earlier filter too.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.options.add_filter(filter);
        self
    }

    /// Looks only at the rows in `ranges`, which count from 0 through all the files that their
    /// folders do not rule out. They come in the table's order, each once.
    pub fn rows(mut self, ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        self.rows = Some(ranges.into_iter().collect());
        self
    }

    /// Leaves out the first `rows` of the table's result.
    pub fn offset(mut self, rows: u64) -> Self {
        self.options.offset = rows;
        self
    }

    /// Stops after `rows` of the table's result.
    pub fn limit(mut self, rows: u64) -> Self {
        self.options.limit = Some(rows);
        self
    }

    /// The most threads that work. The default, 0, means one for each core, or more for URLs.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = count;
        self
    }

    /// Gives the table `schema`, in place of the one that its files add up to. Columns are found
    /// by name and converted, and a value that would change is an error. One that a file lacks is
    /// null.
    pub fn with_schema(mut self, schema: SchemaRef) -> Self {
        self.options.target_schema = Some(schema);
        self
    }

    /// Sets options by the methods of a [`Scan`], such as the batch size and the string layout.
    /// `set` is called once, and what it sets holds for every file.
    pub fn each_file(self, set: impl FnOnce(Scan) -> Scan) -> Self {
        Self { options: set_through_scan(self.options, set), ..self }
    }

    /// Whether none of its options can leave out a row.
    pub fn returns_all_rows(&self) -> bool {
        let ScanOptions { row_groups, rows, offset, limit, .. } = &self.options;
        let picks_rows = row_groups.is_some() || *rows != RowChoice::All || self.rows.is_some();
        !self.options.is_filtered() && !picks_rows && *offset == 0 && limit.is_none()
    }

    /// The schema that the batches will have.
    pub fn schema(&self) -> Result<SchemaRef> {
        match self.scan_of_only_file()? {
            Some(scan) => scan.schema(),
            None => Ok(self.plan()?.schema),
        }
    }

    /// Streams the rows, in the order of the files.
    pub fn batches(self) -> Result<DatasetBatches> {
        if let Some(scan) = self.scan_of_only_file()? {
            return Ok(scan.batches()?.into());
        }
        let ScanOptions { offset, limit, threads, .. } = self.options;
        let wanted = offset..offset.saturating_add(limit.unwrap_or(u64::MAX));
        let table = self.plan()?;
        Ok(DatasetBatches::new(table, wanted, self.dataset.threads(threads)))
    }

    /// [`batches`](Self::batches) for async code.
    #[cfg(feature = "async")]
    pub async fn stream(self) -> Result<lamella_file_reader::BatchStream> {
        let batches = lamella_file_reader::unblock(|| self.batches()).await?;
        Ok(lamella_file_reader::BatchStream::new(batches.schema(), batches))
    }

    /// Reads all the rows into memory.
    pub fn collect(self) -> Result<Vec<RecordBatch>> {
        self.batches()?.collect()
    }

    /// How many rows the scan returns. Only the filter's columns are read, and only where the
    /// footers do not settle it.
    pub fn count(&self) -> Result<u64> {
        let mut scan = self.clone().columns([""; 0]);
        scan.options.row_numbers = None;
        scan.batches()?.map(|batch| Ok(batch?.num_rows() as u64)).sum()
    }

    /// The name and the scan of each file that its folders do not rule out, such as to
    /// [explain](Scan::explain). The offset and the limit apply only if the dataset
    /// [is one file](Dataset::is_one_file).
    pub fn scans(
        &self,
    ) -> Result<Box<dyn ExactSizeIterator<Item = (String, Result<Scan>)> + Send>> {
        if let Some(scan) = self.scan_of_only_file()? {
            return Ok(Box::new(std::iter::once((self.dataset.names().collect(), Ok(scan)))));
        }
        let table = self.plan()?;
        Ok(Box::new((0..table.parts.len()).map(move |number| {
            (table.parts[number].part.location.to_string(), table.scan(number))
        })))
    }

    /// The table's schema, and each file that its folders do not rule out, for a caller that takes
    /// the files one by one. The offset and the limit do not apply.
    pub fn file_scans(
        &self,
    ) -> Result<(SchemaRef, impl Iterator<Item = Result<FileScan>> + Send + use<>)> {
        let table = self.plan()?;
        let schema = table.schema.clone();
        let files = (0..table.parts.len()).map(move |number| {
            let constants = table.parts[number].part.constants.clone();
            Ok(FileScan { scan: table.scan(number)?, constants })
        });
        Ok((schema, files))
    }

    /// The scan as pieces that can be read in any order and in any process. Each is a file, or
    /// whole row groups that make up about `bytes` of one.
    pub fn splits(&self, bytes: u64) -> Result<Vec<Split>> {
        if self.options.offset > 0 || self.options.limit.is_some() || self.rows.is_some() {
            return Err(
                DatasetError::Unsplittable("it has an offset, a limit or chosen rows").into()
            );
        }
        if !self.options.host_predicates.is_empty() {
            return Err(
                DatasetError::Unsplittable("it has a predicate in the caller's code").into()
            );
        }
        Split::divide(&self.plan()?, bytes)
    }

    fn plan(&self) -> Result<TablePlan> {
        let mut table = plan_table(&self.dataset, &self.options)?;
        if let Some(ranges) = &self.rows {
            table.choose_rows(ranges);
        }
        Ok(table)
    }

    /// The whole of the read, if the dataset is one file that needs no conversion.
    fn scan_of_only_file(&self) -> Result<Option<Scan>> {
        if !self.dataset.is_one_file() || self.options.target_schema.is_some() {
            return Ok(None);
        }
        let threads = self.dataset.threads(self.options.threads).within_file;
        let file = self.dataset.0.open(0)?.file;
        let scan = file.scan().with_options(self.options.clone()).threads(threads);
        Ok(Some(match &self.rows {
            Some(ranges) => scan.row_ranges(ranges.iter().cloned()),
            None => scan,
        }))
    }
}

impl FileScan {
    /// Streams the file's rows as batches of the table, which has `schema`.
    pub fn batches(self, schema: SchemaRef) -> Result<impl Iterator<Item = Result<RecordBatch>>> {
        let name = self.scan.file().source().name().map(str::to_owned);
        let batches = self.scan.batches()?;
        let mut conformer =
            BatchConformer::new(schema, batches.schema().fields(), &self.constants)?;
        Ok(batches
            .map(move |batch| conformer.apply(&batch?).map_err(|it| it.in_file(name.as_deref()))))
    }
}

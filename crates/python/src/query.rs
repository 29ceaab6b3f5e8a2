//! A read that has been described, and the ways to run it.

use std::sync::Arc;

use arrow_schema::SchemaRef;
use lamella::{DatasetBatches, DatasetOptions, DatasetScan, ScanOptions, Split};
use pyo3::prelude::*;

use crate::batches::Batches;
use crate::error::{Result, argument};
use crate::gil::{self, Interrupt};
use crate::input::import_schema;
use crate::source::{Source, StorageOptions, store_options};
use crate::stream::Stream;
use crate::types::{self, TypeChoices};
use crate::{filter, keys};

fn scan_options(json: &str) -> Result<ScanOptions> {
    serde_json::from_str(json).map_err(argument)
}

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Query {
    source: Source,
    scan: DatasetScan,
    types: TypeChoices,
}

impl Query {
    /// The scan, made to end when `interrupt` is raised, even between two batches.
    fn stoppable(&self, interrupt: &Interrupt) -> DatasetScan {
        let mut options = self.scan.scan_options().clone();
        options.stop_signal = Some(Arc::new(interrupt.clone()));
        self.scan.clone().options(options)
    }

    /// Starts the scan. It decodes straight into the types that were asked for, where it can.
    fn start(&self, interrupt: &Interrupt) -> Result<DatasetBatches> {
        let mut scan = self.stoppable(interrupt);
        if self.types.changes_decoding() {
            let mut options = scan.scan_options().clone();
            options.type_hints = Some(self.types.apply(&scan.schema()?));
            scan = scan.options(options);
        }
        Ok(scan.batches()?)
    }

    /// The schema of the batches of [`Self::stream_holding_gil`].
    pub fn stream_schema(&self) -> Result<SchemaRef> {
        Ok(self.result_schema(&self.scan.schema()?, false))
    }

    /// As `stream`, for a caller that must not let other Python threads run.
    pub fn stream_holding_gil(&self) -> Result<Stream> {
        let mut query = self.clone();
        if self.source.calls_python {
            query.scan = query.scan.threads(1);
        }
        let interrupt = Interrupt::default();
        let batches = query.start(&interrupt)?;
        let schema = self.result_schema(&batches.schema(), false);
        Ok(Stream::new(batches, schema, self.source.may_stall, interrupt))
    }

    /// The schema that Python gets for batches that are decoded into `decoded`.
    fn result_schema(&self, decoded: &SchemaRef, like_pyarrow: bool) -> SchemaRef {
        let chosen = self.types.apply(decoded);
        if like_pyarrow { types::with_plain_dictionary_values(&chosen) } else { chosen }
    }
}

#[pymethods]
impl Query {
    /// `options` is a `ScanOptions` as JSON. The files are cast to `schema` if there is one.
    #[new]
    fn new(
        source: &Source,
        columns: Option<Vec<String>>,
        filter: Option<Bound<'_, PyAny>>,
        options: &str,
        types: TypeChoices,
        schema: Option<Bound<'_, PyAny>>,
    ) -> Result<Self> {
        let mut scan = source.dataset.scan().options(scan_options(options)?);
        if let Some(columns) = columns {
            scan = scan.columns(columns);
        }
        if let Some(tree) = &filter {
            scan = scan.filter(filter::from_tree(tree)?);
        }
        if let Some(schema) = schema {
            scan = scan.with_schema(import_schema(&schema)?);
        }
        Ok(Self { source: source.clone(), scan, types })
    }

    /// No rows, and the schema.
    fn schema(&self, py: Python<'_>, like_pyarrow: bool) -> Result<Batches> {
        let scan = self.scan.clone();
        let decoded = gil::release(py, self.source.may_stall, move |_| Ok(scan.schema()?))?;
        Ok(Batches::empty(self.result_schema(&decoded, like_pyarrow)))
    }

    /// The number of rows, from the footers alone where they settle it.
    fn count(&self, py: Python<'_>) -> Result<u64> {
        let query = self.clone();
        let count = move |interrupt: &Interrupt| Ok(query.stoppable(interrupt).count()?);
        gil::release(py, self.source.may_stall, count)
    }

    fn read(&self, py: Python<'_>) -> Result<Batches> {
        let query = self.clone();
        gil::release(py, self.source.may_stall, move |interrupt| {
            let batches = query.start(interrupt)?;
            let schema = query.result_schema(&batches.schema(), true);
            collect(batches, schema, interrupt)
        })
    }

    fn stream(&self, py: Python<'_>, like_pyarrow: bool) -> Result<Stream> {
        let mut query = self.clone();
        if self.source.calls_python {
            // Threads that need the GIL could not be stopped, or waited for, by one that has it.
            query.scan = query.scan.threads(1);
        }
        let may_stall = self.source.may_stall;
        let interrupt = Interrupt::default();
        let batches = interrupt.run(py, may_stall, move |interrupt| query.start(interrupt))?;
        let schema = self.result_schema(&batches.schema(), like_pyarrow);
        Ok(Stream::new(batches, schema, may_stall, interrupt))
    }

    /// The schema, and each split as JSON with its bytes.
    fn splits(&self, py: Python<'_>, bytes: u64) -> Result<(Batches, Vec<(String, u64)>)> {
        let scan = self.scan.clone();
        gil::release(py, true, move |_| {
            let splits = scan.splits(bytes)?;
            let schema = match splits.first() {
                Some(split) => split.schema(),
                None => scan.schema()?,
            };
            let mut described = Vec::with_capacity(splits.len());
            for split in &splits {
                described.push((serde_json::to_string(split).map_err(argument)?, split.bytes()));
            }
            Ok((Batches::empty(schema), described))
        })
    }
}

/// Reads the top-level `columns` of a split that `Query.splits` made. Its rows must also pass the
/// SQL `filter`. The split carries its own options, and `options` gives only the threads.
#[pyfunction]
#[pyo3(signature = (split, columns, options, storage, filter = None))]
pub fn read_split(
    py: Python<'_>,
    split: &str,
    columns: Vec<String>,
    options: &str,
    storage: StorageOptions,
    filter: Option<&str>,
) -> Result<Batches> {
    let stores = DatasetOptions::default().stores(store_options(storage)?);
    let threads = scan_options(options)?.threads;
    let mut split: Split = serde_json::from_str(split).map_err(argument)?;
    if let Some(sql) = filter {
        split = split.filter(sql.parse()?)?;
    }
    gil::release(py, false, move |interrupt| {
        let batches = split.project(&columns)?.batches_with(&stores, threads, |scan| scan)?;
        let schema = batches.schema();
        collect(batches, schema, interrupt)
    })
}

fn collect(batches: DatasetBatches, schema: SchemaRef, interrupt: &Interrupt) -> Result<Batches> {
    let needs_cast = batches.schema() != schema;
    let mut all = Vec::new();
    for batch in batches {
        interrupt.check()?;
        all.push(if needs_cast { types::cast(batch?, &schema)? } else { batch? });
    }
    keys::widen(schema, all)
}

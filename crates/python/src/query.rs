//! A read that has been described, and the ways to run it.

use arrow_schema::{SchemaRef, TimeUnit};
use lamella::{DatasetBatches, DatasetOptions, DatasetScan, Scan, Split, StringLayout};
use pyo3::prelude::*;

use crate::batches::Batches;
use crate::error::{Result, argument};
use crate::filter::Tree;
use crate::gil::{self, Interrupt};
use crate::narrow;
use crate::source::{Source, StorageOptions, store_options};
use crate::stream::Stream;

/// `_options.Decoding`: the options of each file's scan.
#[derive(FromPyObject)]
pub struct Decoding {
    strings: String,
    int96_unit: Option<String>,
    verify_checksums: bool,
    threads: usize,
    batch_rows: Option<usize>,
    row_groups: Option<Vec<usize>>,
    rows: Option<Vec<u64>>,
}

impl Decoding {
    fn each_file(self) -> Result<impl Fn(Scan) -> Scan + Send + Sync + 'static> {
        let strings = match self.strings.as_str() {
            "stored" => StringLayout::Stored,
            "view" => StringLayout::View,
            "large" => StringLayout::LargeOffsets,
            "dictionary" => StringLayout::Dictionary,
            "bytes" => StringLayout::Bytes,
            other => Err(argument(format!(
                "strings is stored, view, large, dictionary or bytes, not {other:?}"
            )))?,
        };
        let int96_unit = match self.int96_unit.as_deref() {
            None => None,
            Some("s") => Some(TimeUnit::Second),
            Some("ms") => Some(TimeUnit::Millisecond),
            Some("us") => Some(TimeUnit::Microsecond),
            Some("ns") => Some(TimeUnit::Nanosecond),
            Some(other) => Err(argument(format!("a unit is s, ms, us or ns, not {other:?}")))?,
        };
        Ok(move |mut scan: Scan| {
            scan = scan.strings(strings).verify_checksums(self.verify_checksums);
            scan = int96_unit.into_iter().fold(scan, Scan::int96_unit);
            scan = self.batch_rows.into_iter().fold(scan, Scan::batch_rows);
            scan = self.row_groups.iter().cloned().fold(scan, Scan::row_groups);
            self.rows.iter().cloned().fold(scan, Scan::take)
        })
    }
}

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Query {
    source: Source,
    scan: DatasetScan,
    /// Whether it may go through many rows for one batch.
    is_filtered: bool,
}

impl Query {
    fn may_stall(&self) -> bool {
        self.source.may_stall || self.is_filtered && !self.source.calls_python
    }

    /// `schema` with pyarrow's dictionary keys, if those may differ.
    fn narrow_schema(&self, schema: &SchemaRef) -> Result<Option<SchemaRef>> {
        let narrow = || narrow::as_written(schema, self.source.first_file()?.footer());
        narrow::has_dictionaries(schema).then(narrow).transpose()
    }
}

#[pymethods]
impl Query {
    #[new]
    fn new(
        source: &Source,
        columns: Option<Vec<String>>,
        filter: Option<Tree>,
        decoding: Decoding,
    ) -> Result<Self> {
        let mut scan =
            source.dataset.scan().threads(decoding.threads).each_file(decoding.each_file()?);
        let is_filtered = filter.is_some();
        scan = columns.into_iter().fold(scan, DatasetScan::columns);
        scan =
            filter.map(Tree::into_filter).transpose()?.into_iter().fold(scan, DatasetScan::filter);
        Ok(Self { source: source.clone(), scan, is_filtered })
    }

    /// No rows, and the schema: with pyarrow's dictionary keys if `narrow`.
    fn schema(&self, py: Python<'_>, narrow: bool) -> Result<Batches> {
        let query = self.clone();
        gil::release(py, self.source.may_stall, move |_| {
            let schema = query.scan.schema()?;
            let narrow = if narrow { query.narrow_schema(&schema)? } else { None };
            Ok(Batches::new(narrow.unwrap_or(schema), Vec::new()))
        })
    }

    /// Whether the column or struct field called `name` holds floats.
    fn holds_floats(&self, py: Python<'_>, name: String) -> Result<bool> {
        let source = self.source.clone();
        gil::release(py, source.may_stall, move |_| {
            let is_float = |schema: SchemaRef| {
                let field = lamella::col(&name).resolve(schema.fields()).ok();
                field
                    .map(|(_, field)| field.data_type().clone())
                    .filter(|it| !it.is_null())
                    .map(|it| it.is_floating())
            };
            // The first file nearly always knows. A wrong name is left for the read to report.
            let first =
                source.first_file()?.scan().columns([&name]).schema().ok().and_then(is_float);
            let any = || source.dataset.scan().columns([&name]).schema().ok().and_then(is_float);
            Ok(first.or_else(any).unwrap_or(false))
        })
    }

    fn read(&self, py: Python<'_>) -> Result<Batches> {
        let query = self.clone();
        gil::release(py, self.may_stall(), move |interrupt| {
            let batches = query.scan.clone().batches()?;
            let narrow = query.narrow_schema(&batches.schema())?;
            collect(batches, narrow, interrupt)
        })
    }

    fn stream(&self, py: Python<'_>, narrow: bool) -> Result<Stream> {
        let query = self.clone();
        gil::release(py, self.source.may_stall, move |_| {
            // Threads that need the GIL could not be stopped, or waited for, by one that has it.
            let scan = query.scan.clone();
            let batches =
                if query.source.calls_python { scan.threads(1) } else { scan }.batches()?;
            let narrow = if narrow { query.narrow_schema(&batches.schema())? } else { None };
            Ok(Stream::new(batches, narrow, query.may_stall()))
        })
    }

    /// The schema, and each split as JSON with its bytes.
    fn splits(&self, py: Python<'_>, bytes: u64) -> Result<(Batches, Vec<(String, u64)>)> {
        let scan = self.scan.clone();
        gil::release(py, true, move |_| {
            let splits = scan.splits(bytes)?;
            let schema = splits.first().map_or_else(|| scan.schema(), |it| Ok(it.schema()))?;
            let send = |it: &Split| Ok((serde_json::to_string(it).map_err(argument)?, it.bytes()));
            Ok((Batches::new(schema, Vec::new()), splits.iter().map(send).collect::<Result<_>>()?))
        })
    }
}

/// Reads the top-level `columns` of a split that `Query.splits` made.
#[pyfunction]
pub fn read_split(
    py: Python<'_>,
    split: String,
    columns: Vec<String>,
    decoding: Decoding,
    storage: StorageOptions,
) -> Result<Batches> {
    let options = DatasetOptions::default().stores(store_options(storage)?);
    let threads = decoding.threads;
    let each_file = decoding.each_file()?;
    gil::release(py, false, move |interrupt| {
        let split = serde_json::from_str::<Split>(&split).map_err(argument)?.project(&columns)?;
        collect(split.batches_with(&options, threads, each_file)?, None, interrupt)
    })
}

fn collect(
    batches: DatasetBatches,
    narrow: Option<SchemaRef>,
    interrupt: &mut Interrupt,
) -> Result<Batches> {
    let mut schema = batches.schema();
    let mut all = Vec::new();
    for batch in batches {
        interrupt.check()?;
        all.push(batch?);
    }
    if let Some(narrow) = narrow.filter(|narrow| *narrow != schema) {
        (schema, all) = narrow::apply(&schema, &narrow, all)?;
    }
    Ok(Batches::new(schema, all))
}

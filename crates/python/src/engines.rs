//! Keeping `polars.scan_arrow_c_stream` right from its second `collect` on.
//!
//! Polars asks for one Arrow stream when it makes the lazy frame. Each query then takes whatever is
//! left of that stream, which after the first is too few rows or none. Nothing in the stream
//! interface says that a new query has begun, but Polars makes each query's calls from a new Python
//! generator, so a new scan starts for each of those.
//!
//! Polars locks the stream while it holds the GIL. If the GIL were released here, or Python code
//! run, the two sides of a self-join would wait for each other for ever.

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::batches::export;
use crate::error::{Result, argument};
use crate::query::Query;
use crate::stream::{Stream, stream_error};

/// The scan is kept among the generator's variables, under this name, so that it ends with the query.
const SCAN_VARIABLE: &str = "lamella_scan";

/// The name of Polars' generator function.
const GENERATOR: &str = "io_source";

/// A stream that starts `query` afresh for each generator that reads it.
#[pyfunction]
pub fn polars_lazy_stream<'py>(py: Python<'py>, query: &Query) -> Result<Bound<'py, PyCapsule>> {
    let schema = query.stream_schema()?;
    let query = query.clone();
    let get_frame = py.import("sys")?.getattr("_getframe")?.unbind();
    let next = move || Python::attach(|py| next_batch(&query, get_frame.bind(py))).transpose();
    export(py, schema, std::iter::from_fn(next))
}

fn next_batch(
    query: &Query,
    get_frame: &Bound<'_, PyAny>,
) -> std::result::Result<Option<RecordBatch>, ArrowError> {
    let scan = scan_of_caller(query, get_frame).map_err(stream_error)?;
    scan.get().next_holding_gil()
}

fn scan_of_caller<'py>(query: &Query, get_frame: &Bound<'py, PyAny>) -> Result<Bound<'py, Stream>> {
    let frame = get_frame.call0()?;
    if frame.getattr("f_code")?.getattr("co_name")?.ne(GENERATOR)? {
        let advice = "with this version of Polars, use lamella.polars.scan_parquet";
        return Err(argument(advice));
    }
    let variables = frame.getattr("f_locals")?;
    if !variables.contains(SCAN_VARIABLE)? {
        variables.set_item(SCAN_VARIABLE, query.stream_holding_gil()?)?;
    }
    Ok(variables.get_item(SCAN_VARIABLE)?.cast_into().map_err(PyErr::from)?)
}

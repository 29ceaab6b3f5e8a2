//! A scan in progress.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use lamella::DatasetBatches;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::batches::{Batches, export};
use crate::error::{Error, Result, argument};
use crate::{gil, narrow};

/// Read once, by iterating or through Arrow's C stream.
#[pyclass(frozen)]
pub struct Stream(Mutex<Option<Running>>);

pub struct Running {
    /// Absent while a batch is being read, and for good if that was interrupted.
    batches: Option<DatasetBatches>,
    schema: SchemaRef,
    narrow: Option<SchemaRef>,
    may_stall: bool,
    /// Only in this process do the scan's threads exist.
    process: u32,
}

impl Stream {
    pub fn new(batches: DatasetBatches, narrow: Option<SchemaRef>, may_stall: bool) -> Self {
        let schema = batches.schema();
        let process = std::process::id();
        Self(Some(Running { batches: Some(batches), schema, narrow, may_stall, process }).into())
    }

    fn take(&self) -> Result<Running> {
        let running = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        running.ok_or_else(|| argument("the batches are being read, or have been"))
    }
}

impl Running {
    fn take(&mut self) -> Result<DatasetBatches> {
        let batches = self.batches.take_if(|_| self.process == std::process::id());
        batches.ok_or_else(|| {
            argument("a read cannot go on after an interrupt or a fork; start it again")
        })
    }

    fn next(&mut self, py: Python<'_>) -> Result<Option<RecordBatch>> {
        py.check_signals()?;
        let mut batches = self.take()?;
        let (next, batches) = gil::release(py, self.may_stall, |_| Ok((batches.next(), batches)))?;
        self.batches = Some(batches);
        Ok(next.transpose()?)
    }

    /// For a consumer's own threads, which must not wait for the GIL: their Python thread may be
    /// holding it while it waits for them.
    fn next_without_python(&mut self) -> Result<Option<RecordBatch>> {
        let batches = self.take()?;
        Ok(self.batches.insert(batches).next().transpose()?)
    }

    /// The C stream can only carry text, with no NUL in it, and a panic would abort the process.
    fn next_for_c(&mut self, python: ThreadId) -> std::result::Result<Option<RecordBatch>, String> {
        let next = || match thread::current().id() == python {
            true => {
                Python::attach(|py| self.next(py).inspect_err(|error| repeat_interrupt(py, error)))
            }
            false => self.next_without_python(),
        };
        let next = catch_unwind(AssertUnwindSafe(next)).map_err(|_| "Lamella panicked")?;
        next.map_err(|error| match error {
            Error::Read(error) => error.to_string().replace('\0', "\\0"),
            Error::Write(error) => error.to_string(),
            Error::Python(_) => "interrupted".into(),
        })
    }
}

/// The consumer will raise an error of its own, so Ctrl-C is raised again after it.
fn repeat_interrupt(py: Python<'_>, error: &Error) {
    if matches!(error, Error::Python(error) if error.is_instance_of::<PyKeyboardInterrupt>(py)) {
        let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        match self.batches.take() {
            batches if self.process != std::process::id() => std::mem::forget(batches),
            // Its threads may be waiting for a server.
            Some(batches) if self.may_stall => _ = thread::Builder::new().spawn(|| drop(batches)),
            _ => {}
        }
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Batches>> {
        let mut running = self.take()?;
        let Some(batch) = running.next(py)? else { return Ok(None) };
        let (schema, batches) = match &running.narrow {
            Some(narrow) => narrow::apply(&running.schema, narrow, vec![batch])?,
            None => (running.schema.clone(), vec![batch]),
        };
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(running);
        Ok(Some(Batches::new(schema, batches)))
    }

    fn capsule<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        let mut running = self.take()?;
        let python = thread::current().id();
        let schema = running.schema.clone();
        let next = move || {
            running
                .next_for_c(python)
                .map_err(|text| ArrowError::ExternalError(text.into()))
                .transpose()
        };
        export(py, schema, std::iter::from_fn(next))
    }
}

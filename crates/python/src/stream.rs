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
use crate::gil::Interrupt;
use crate::types;

/// Read once, by iterating or through Arrow's C stream.
#[pyclass(frozen)]
pub struct Stream(Mutex<Option<RunningScan>>);

struct RunningScan {
    /// Absent while a batch is being read, and for good if that was interrupted.
    batches: Option<DatasetBatches>,
    /// The schema that each batch is cast to.
    schema: SchemaRef,
    may_stall: bool,
    /// What the scan asks whether it should stop.
    interrupt: Interrupt,
    /// Only in this process do the scan's threads exist.
    process: u32,
}

impl Stream {
    pub fn new(
        batches: DatasetBatches,
        schema: SchemaRef,
        may_stall: bool,
        interrupt: Interrupt,
    ) -> Self {
        let process = std::process::id();
        let scan = RunningScan { batches: Some(batches), schema, may_stall, interrupt, process };
        Self(Mutex::new(Some(scan)))
    }

    /// The next batch for a C stream whose caller must not let other Python threads run.
    pub fn next_holding_gil(&self) -> std::result::Result<Option<RecordBatch>, ArrowError> {
        let mut scan = self.take().map_err(stream_error)?;
        let next = scan.next_for_c(None);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(scan);
        next
    }

    fn take(&self) -> Result<RunningScan> {
        let scan = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        scan.ok_or_else(|| argument("the batches are being read, or have been"))
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> Result<Option<Batches>> {
        let mut scan = self.take()?;
        let Some(batch) = scan.next(py)? else { return Ok(None) };
        let batches = Batches::new(scan.schema.clone(), vec![batch]);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(scan);
        Ok(Some(batches))
    }

    fn capsule<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        let mut scan = self.take()?;
        let python_thread = Some(thread::current().id());
        let schema = scan.schema.clone();
        export(py, schema, std::iter::from_fn(move || scan.next_for_c(python_thread).transpose()))
    }
}

impl RunningScan {
    fn take(&mut self) -> Result<DatasetBatches> {
        let batches = self.batches.take_if(|_| self.process == std::process::id());
        batches.ok_or_else(|| {
            argument("a read cannot go on after an interrupt or a fork; start it again")
        })
    }

    fn next(&mut self, py: Python<'_>) -> Result<Option<RecordBatch>> {
        py.check_signals()?;
        let mut batches = self.take()?;
        let schema = self.schema.clone();
        let (next, batches) = self
            .interrupt
            .run(py, self.may_stall, move |_| Ok((next_batch(&mut batches, &schema), batches)))?;
        self.batches = Some(batches);
        next
    }

    /// For a consumer's own threads, which must not wait for the GIL: their Python thread may be
    /// holding it while it waits for them.
    fn next_without_python(&mut self) -> Result<Option<RecordBatch>> {
        let batches = self.take()?;
        next_batch(self.batches.insert(batches), &self.schema)
    }

    /// A panic would abort the process if it reached the C stream's caller.
    fn next_for_c(
        &mut self,
        python_thread: Option<ThreadId>,
    ) -> std::result::Result<Option<RecordBatch>, ArrowError> {
        let next = || {
            if Some(thread::current().id()) != python_thread {
                return self.next_without_python();
            }
            Python::attach(|py| self.next(py).inspect_err(|error| repeat_interrupt(py, error)))
        };
        match catch_unwind(AssertUnwindSafe(next)) {
            Ok(next) => next.map_err(stream_error),
            Err(_) => Err(ArrowError::ExternalError("Lamella panicked".into())),
        }
    }
}

impl Drop for RunningScan {
    fn drop(&mut self) {
        let Some(batches) = self.batches.take() else { return };
        if self.process != std::process::id() {
            std::mem::forget(batches);
        } else if self.may_stall {
            // Its threads may be waiting for a server, and the caller should not wait for them.
            let _ = lamella_workers::spawn(|| drop(batches));
        }
    }
}

fn next_batch(batches: &mut DatasetBatches, schema: &SchemaRef) -> Result<Option<RecordBatch>> {
    batches.next().map(|batch| types::cast(batch?, schema)).transpose()
}

/// The C stream carries only an error number, and text with no NUL in it.
pub fn stream_error(error: Error) -> ArrowError {
    let text = match &error {
        Error::Read(error) => error.to_string().replace('\0', "\\0"),
        Error::Write(error) => error.to_string(),
        Error::Python(_) => "interrupted".into(),
    };
    match error {
        Error::Read(error) if error.is_out_of_memory() => ArrowError::MemoryError(text),
        _ => ArrowError::ExternalError(text.into()),
    }
}

/// The consumer will raise an error of its own, so Ctrl-C is raised again after it.
fn repeat_interrupt(py: Python<'_>, error: &Error) {
    if matches!(error, Error::Python(error) if error.is_instance_of::<PyKeyboardInterrupt>(py)) {
        let _ = py.import("_thread").and_then(|module| module.call_method0("interrupt_main"));
    }
}

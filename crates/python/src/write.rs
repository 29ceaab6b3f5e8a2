//! Writing one file, from any Arrow streams.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{FieldRef, Fields, Schema, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Result, argument};
use crate::gil::Interrupt;
use crate::input::{Input, import_schema};
use crate::sink::{Sink, Target};
use crate::source::StorageOptions;
use crate::write_options::Settings;

type FileWriter = lamella_writer::Writer<Sink>;

/// What older versions of Spark refuse in a column's name.
const NOT_IN_SPARK_NAMES: [char; 10] = [' ', ',', ';', '{', '}', '(', ')', '\n', '\t', '='];

#[pyclass(frozen)]
pub struct Writer {
    /// Absent while a step is running, and for good once the file is finished or given up.
    file: Mutex<Option<FileWriter>>,
    interrupt: Interrupt,
    may_stall: bool,
    has_spark_names: bool,
}

#[pymethods]
impl Writer {
    #[new]
    fn new(
        py: Python<'_>,
        schema: &Bound<'_, PyAny>,
        target: Target,
        settings: Settings,
        storage: StorageOptions,
        has_spark_names: bool,
    ) -> Result<Self> {
        let mut schema = import_schema(schema)?;
        if has_spark_names {
            schema = with_spark_names(&schema);
        }
        let interrupt = Interrupt::default();
        let options = settings.options(&schema, &interrupt)?;
        let may_stall = target.may_stall();
        let file = interrupt.run(py, may_stall, move |_| {
            Ok(FileWriter::new(target.create(storage)?, schema, &options)?)
        })?;
        Ok(Self { file: Some(file).into(), interrupt, may_stall, has_spark_names })
    }

    /// Writes all of `input` and returns its number of rows. A row group ends at `group_rows`.
    #[pyo3(signature = (input, group_rows = None))]
    fn write(&self, py: Python<'_>, input: &Input, group_rows: Option<usize>) -> Result<usize> {
        let mut rows = 0;
        while let Some(batch) = input.next_batch(py)? {
            rows += batch.num_rows();
            self.write_batch(py, batch, group_rows)?;
        }
        if rows == 0 {
            // An input without batches still has a schema, which must fit.
            self.write_batch(py, RecordBatch::new_empty(input.schema()), None)?;
        }
        Ok(rows)
    }

    fn end_row_group(&self, py: Python<'_>) -> Result<()> {
        self.step(py, |file| Ok(file.end_row_group()?))
    }

    fn write_empty_row_group(&self, py: Python<'_>) -> Result<()> {
        self.step(py, |file| Ok(file.end_row_group_even_if_empty()?))
    }

    fn set_key_value(&self, py: Python<'_>, key: String, value: Vec<u8>) -> Result<()> {
        self.step(py, |file| {
            file.set_key_value(key, value);
            Ok(())
        })
    }

    /// Ends the file, puts it in its place, and returns its footer.
    fn finish<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        let file = self.take()?;
        let finished = self.interrupt.run(py, self.may_stall, |_| Ok(file.close()?))?;
        // This is the last moment at which Ctrl-C can keep the old file.
        py.check_signals()?;
        let sink = finished.sink;
        self.interrupt.run(py, self.may_stall, |_| sink.commit())?;
        Ok(PyBytes::new(py, &finished.footer))
    }

    /// Gives the file up, unless it is finished.
    fn discard(&self, py: Python<'_>) {
        let file = self.lock().take();
        py.detach(|| drop(file));
    }

    /// Whether the file has been neither finished, given up nor interrupted.
    #[getter]
    fn is_open(&self) -> bool {
        self.lock().is_some()
    }
}

impl Writer {
    fn lock(&self) -> MutexGuard<'_, Option<FileWriter>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Result<FileWriter> {
        let file = self.lock().take();
        file.ok_or_else(|| argument("the writer was interrupted, or another thread is using it"))
    }

    /// Runs `work` without the GIL. Ctrl-C gives the file up.
    fn step(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut FileWriter) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let mut file = self.take()?;
        let (outcome, file) =
            self.interrupt.run(py, self.may_stall, |_| Ok((work(&mut file), file)))?;
        *self.lock() = Some(file);
        outcome
    }

    fn write_batch(
        &self,
        py: Python<'_>,
        mut batch: RecordBatch,
        group_rows: Option<usize>,
    ) -> Result<()> {
        if self.has_spark_names {
            let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
            let (schema, columns, _) = batch.into_parts();
            batch =
                RecordBatch::try_new_with_options(with_spark_names(&schema), columns, &options)?;
        }
        self.step(py, move |file| match group_rows {
            Some(group_rows) => write_in_groups(file, &batch, group_rows),
            None => Ok(file.write(&batch)?),
        })
    }
}

fn write_in_groups(file: &mut FileWriter, batch: &RecordBatch, group_rows: usize) -> Result<()> {
    let mut start = 0;
    while start < batch.num_rows() {
        if file.open_rows() >= group_rows {
            file.end_row_group()?;
        }
        let len = (group_rows - file.open_rows()).min(batch.num_rows() - start);
        file.write(&batch.slice(start, len))?;
        start += len;
    }
    Ok(())
}

/// The renaming of pyarrow's `flavor="spark"`.
fn with_spark_names(schema: &Schema) -> SchemaRef {
    let rename = |field: &FieldRef| {
        field.as_ref().clone().with_name(field.name().replace(NOT_IN_SPARK_NAMES, "_"))
    };
    let fields: Fields = schema.fields().iter().map(rename).collect();
    Arc::new(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

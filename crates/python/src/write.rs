//! Writing any Arrow stream to a path, to S3 or to a file object.

use std::path::PathBuf;

use arrow_array::RecordBatchReader;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use lamella::remote::{self, Upload};
use lamella_writer::{ColumnOptions, Options, PageVersion, Statistics, Writer, parse_encoding};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::batches::STREAM;
use crate::error::{Result, argument};
use crate::file_object;
use crate::gil::{self, Interrupt};
use crate::source::{StorageOptions, store_options};

/// Ctrl-C is looked for after so many values.
const STEP_VALUES: usize = 32 << 20;

#[derive(FromPyObject)]
pub enum Target {
    Path(PathBuf),
    File(Py<PyAny>),
}

/// `_write.Layout`.
#[derive(FromPyObject)]
pub struct Layout {
    row_group_rows: Option<usize>,
    threads: usize,
    file: Choices,
    columns: Vec<(String, Choices)>,
}

/// `_write.Choices`: what is set for the file, or for one column.
#[derive(FromPyObject)]
struct Choices {
    compression: Option<String>,
    encoding: Option<String>,
    dictionary: Option<bool>,
    dictionary_bytes: Option<usize>,
    page_bytes: Option<usize>,
    page_rows: Option<usize>,
    page_version: Option<u8>,
    checksums: Option<bool>,
    statistics: Option<String>,
    compatible: Option<bool>,
    bloom_filter: Option<f64>,
}

/// Applies `Choices` to either kind of options, which have the same setters.
macro_rules! choose {
    ($options:expr, $choices:expr) => {{
        let mut options = $options;
        let choices = $choices;
        choose!(@ options, choices, dictionary dictionary_bytes page_bytes page_rows checksums compatible bloom_filter);
        if let Some(name) = choices.compression {
            options = options.compression(name.parse().map_err(argument)?);
        }
        if let Some(name) = choices.encoding {
            options = options.encoding(parse_encoding(&name)?);
        }
        if let Some(version) = choices.page_version {
            options = options.page_version(if version == 2 { PageVersion::V2 } else { PageVersion::V1 });
        }
        match choices.statistics.as_deref() {
            Some("none") => options.statistics(Statistics::None),
            Some("chunks") => options.statistics(Statistics::Chunk),
            Some(_) => options.statistics(Statistics::Page),
            None => options,
        }
    }};
    (@ $options:ident, $choices:ident, $($name:ident)+) => {$(
        if let Some(value) = $choices.$name {
            $options = $options.$name(value);
        }
    )+};
}

impl Layout {
    fn options(self) -> Result<Options> {
        let mut options = choose!(Options::default().threads(self.threads), self.file);
        options = self.row_group_rows.into_iter().fold(options, Options::row_group_rows);
        for (name, choices) in self.columns {
            options = options.column(name, choose!(ColumnOptions::default(), choices));
        }
        Ok(options)
    }
}

#[pyfunction]
pub fn write(
    py: Python<'_>,
    stream: &Bound<'_, PyCapsule>,
    target: Target,
    layout: Layout,
    storage: StorageOptions,
) -> Result<()> {
    let stream = stream.pointer_checked(Some(STREAM))?;
    #[expect(unsafe_code)]
    // SAFETY: by the protocol, a capsule of this name holds an `ArrowArrayStream`. It is moved out
    // and marked as released, with the GIL held, so the capsule's destructor leaves it alone.
    let batches = unsafe { RecordBatchStreamReader::from_raw(stream.cast().as_ptr()) }?;
    let schema = batches.schema();
    let options = layout.options()?;
    let stores = store_options(storage)?;
    // The stream stays on this thread, since it may be fed by Python code that expects that.
    gil::release(py, false, move |interrupt| match target {
        Target::Path(path) => match path.to_str().filter(|text| text.contains("://")) {
            Some(url) => {
                let mut upload = Upload::create(url, &stores)?;
                copy(batches, Writer::new(&mut upload, schema, &options)?, interrupt)?;
                Ok(upload.finish()?)
            }
            None => copy(batches, Writer::create(path, schema, &options)?, interrupt),
        },
        Target::File(file) => {
            copy(batches, Writer::new(file_object::Writer(file), schema, &options)?, interrupt)
        }
    })
}

fn copy(
    batches: RecordBatchStreamReader,
    mut writer: Writer<impl std::io::Write>,
    interrupt: &mut Interrupt,
) -> Result<()> {
    for batch in batches {
        let batch = batch.map_err(argument)?;
        let step = (STEP_VALUES / batch.num_columns().max(1)).max(1 << 16);
        for start in (0..batch.num_rows()).step_by(step) {
            interrupt.check()?;
            writer.write(&batch.slice(start, step.min(batch.num_rows() - start)))?;
        }
    }
    writer.finish()?;
    Ok(())
}

/// Deletes objects in S3.
#[pyfunction]
pub fn remove(py: Python<'_>, urls: Vec<String>, storage: StorageOptions) -> Result<()> {
    let stores = store_options(storage)?;
    gil::release(py, true, move |_| Ok(remote::remove(&urls, &stores)?))
}

//! Writing a folder of files, from any Arrow streams.

use std::path::PathBuf;

use lamella_dataset_writer::{DatasetWriter, DatasetWriterOptions, Existing, WrittenFile};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::dict::dict;
use crate::error::{Result, argument};
use crate::gil::Interrupt;
use crate::input::{Input, import_schema};
use crate::source::{StorageOptions, store_options};
use crate::write_options::Settings;

/// `_write_dataset.Layout`: how the rows are spread over files.
#[derive(FromPyObject)]
pub struct DatasetLayout {
    partition_by: Vec<String>,
    bare_folders: bool,
    file_name: String,
    file_rows: Option<u64>,
    existing: String,
    keep_footers: bool,
    threads: usize,
}

impl DatasetLayout {
    fn options(self) -> Result<DatasetWriterOptions> {
        let existing = match self.existing.as_str() {
            "error" => Existing::Refuse,
            "overwrite_or_ignore" => Existing::Append,
            "delete_matching" => Existing::OverwritePartitions,
            other => return Err(argument(format!("{other:?} is no existing_data_behavior"))),
        };
        let options = DatasetWriterOptions::default()
            .partition_by(self.partition_by)
            .bare_folders(self.bare_folders)
            .file_name(self.file_name)
            .existing(existing)
            .threads(self.threads)
            .keep_footers(self.keep_footers);
        Ok(match self.file_rows {
            Some(rows) => options.file_rows(rows),
            None => options,
        })
    }
}

/// Writes every `Input` that `inputs` yields, and describes the files. A failure leaves none.
#[pyfunction]
pub fn write_dataset<'py>(
    schema: &Bound<'py, PyAny>,
    inputs: &Bound<'py, PyAny>,
    folder: PathBuf,
    layout: DatasetLayout,
    settings: Settings,
    storage: StorageOptions,
) -> Result<Vec<Bound<'py, PyDict>>> {
    let py = schema.py();
    let schema = import_schema(schema)?;
    let interrupt = Interrupt::default();
    let files = settings.options(&schema, &interrupt)?;
    let options = layout.options()?.files(files).stores(store_options(storage)?);
    let may_stall = folder.to_string_lossy().contains("://");

    let mut writer = interrupt
        .run(py, may_stall, move |_| Ok(DatasetWriter::create(folder, schema, &options)?))?;
    for input in inputs.try_iter()? {
        let input = input?.cast_into::<Input>().map_err(PyErr::from)?;
        while let Some(batch) = input.get().next_batch(py)? {
            writer = interrupt.run(py, may_stall, move |_| {
                writer.write(&batch)?;
                Ok(writer)
            })?;
        }
    }
    let written = interrupt.run(py, may_stall, |_| Ok(writer.finish()?))?;
    written.into_iter().map(|file| describe(py, file)).collect()
}

fn describe(py: Python<'_>, file: WrittenFile) -> Result<Bound<'_, PyDict>> {
    Ok(dict! { py,
        path: file.path,
        relative_path: file.relative_path,
        size: file.bytes,
        footer: file.footer,
    })
}

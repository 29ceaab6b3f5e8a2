//! The files behind a call.

use std::collections::BTreeMap;
use std::path::PathBuf;

use lamella::remote::StoreOptions;
use lamella::{Bytes, Dataset, DatasetOptions, ParquetFile, Partitioning};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::error::{Result, argument};
use crate::{file_object, gil, metadata};

pub type StorageOptions = BTreeMap<String, String>;

pub fn store_options(settings: StorageOptions) -> Result<StoreOptions> {
    let set = |options: StoreOptions, (key, value): (String, String)| options.set(&key, value);
    settings.into_iter().try_fold(StoreOptions::default(), set).map_err(argument)
}

#[pyclass(frozen)]
#[derive(Clone)]
pub struct Source {
    pub dataset: Dataset,
    /// Whether one step of a read may take long: it waits for a server, or opens many files.
    pub may_stall: bool,
    /// Whether reading takes the GIL.
    pub calls_python: bool,
}

impl Source {
    fn of(file: ParquetFile, calls_python: bool) -> Result<Self> {
        Ok(Self { dataset: Dataset::from_files([file])?, may_stall: false, calls_python })
    }

    pub fn first_file(&self) -> lamella::Result<ParquetFile> {
        self.dataset.files().next().expect("a dataset has a file")
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn from_paths(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        partitioned: bool,
        storage: StorageOptions,
    ) -> Result<Self> {
        let style = if partitioned { Partitioning::Dictionary } else { Partitioning::Ignored };
        let options = DatasetOptions::default().partitioning(style).stores(store_options(storage)?);
        let is_plain = matches!(&paths[..], [path] if path.is_file());
        gil::release(py, !is_plain, move |_| {
            let dataset = options.open(paths)?;
            Ok(Self { may_stall: !is_plain, dataset, calls_python: false })
        })
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes) -> Result<Self> {
        py.detach(|| Self::of(ParquetFile::from_bytes(Bytes::from_owner(bytes))?, false))
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, file: &Bound<'_, PyAny>) -> Result<Self> {
        let reader = file_object::Reader::new(file)?;
        py.detach(|| Self::of(ParquetFile::new(reader)?, true))
    }

    /// The same source, which must be one file, held open.
    fn opened(&self, py: Python<'_>) -> Result<Self> {
        let source = self.clone();
        let count = self.dataset.names().len();
        if count > 1 {
            return Err(argument(format!(
                "a ParquetFile is one file, not {count}; use read_table or scan"
            )));
        }
        gil::release(py, self.may_stall, move |_| {
            Ok(Self { dataset: Dataset::from_files([source.first_file()?])?, ..source })
        })
    }

    fn names(&self) -> Vec<String> {
        self.dataset.names().collect()
    }

    fn file_metadata<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        metadata::file(py, self.first_file()?.footer())
    }

    fn chunk_metadata<'py>(
        &self,
        py: Python<'py>,
        row_group: usize,
        column: usize,
    ) -> Result<Bound<'py, PyDict>> {
        metadata::chunk(py, &self.first_file()?, row_group, column)
    }
}

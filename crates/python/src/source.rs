//! The files behind a call.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use arrow_schema::SchemaRef;
use lamella::remote::StoreOptions;
use lamella::schema::LogicalType;
use lamella::{Bytes, Dataset, DatasetOptions, OpenOptions, ParquetFile, Partitioning};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::encryption::Decryption;
use crate::error::{Result, argument};
use crate::file_object::FileObjectSource;
use crate::footer::Footer;
use crate::gil;
use crate::input::import_schema;

pub type StorageOptions = BTreeMap<String, String>;

pub fn store_options(settings: StorageOptions) -> Result<StoreOptions> {
    let mut options = StoreOptions::default();
    for (key, value) in settings {
        options = options.set(&key, value).map_err(argument)?;
    }
    Ok(options)
}

/// `_sources.Opening`: how files are found and opened.
#[derive(FromPyObject)]
pub struct Opening<'py> {
    folders: Folders<'py>,
    ignore_prefixes: Option<Vec<String>>,
    storage: StorageOptions,
    nesting_depth: Option<usize>,
    decryption: Option<Py<Decryption>>,
}

/// `_partitioning.Folders`: how folder names become columns.
#[derive(FromPyObject)]
struct Folders<'py> {
    are_columns: bool,
    are_dictionaries: bool,
    level_names: Option<Vec<String>>,
    types: Option<Bound<'py, PyAny>>,
}

impl Opening<'_> {
    fn file_options(&self) -> OpenOptions {
        let mut options = OpenOptions::default();
        if let Some(depth) = self.nesting_depth {
            options = options.nesting_depth(depth);
        }
        if let Some(decryption) = &self.decryption {
            options = options.decryption(decryption.get().settings.clone());
        }
        options
    }

    pub fn dataset_options(self) -> Result<DatasetOptions> {
        let partitioning = match self.folders {
            Folders { are_columns: false, .. } => Partitioning::Ignored,
            Folders { are_dictionaries: true, .. } => Partitioning::Dictionary,
            _ => Partitioning::default(),
        };
        let mut options = DatasetOptions::default()
            .files(self.file_options())
            .partitioning(partitioning)
            .stores(store_options(self.storage)?);
        if let Some(prefixes) = self.ignore_prefixes {
            options = options.ignore_prefixes(prefixes);
        }
        if let Some(names) = self.folders.level_names {
            options = options.partition_names(names);
        }
        if let Some(types) = self.folders.types {
            options = options.partition_types(import_schema(&types)?.fields().clone());
        }
        Ok(options)
    }

    fn calls_python(&self) -> bool {
        self.decryption.as_ref().is_some_and(|decryption| decryption.get().calls_python)
    }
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
    fn of(file: ParquetFile, may_stall: bool, calls_python: bool) -> Result<Self> {
        Ok(Self { dataset: Dataset::from_files([file])?, may_stall, calls_python })
    }

    fn first_file(&self) -> lamella::Result<ParquetFile> {
        self.dataset.files().next().expect("a dataset has a file")
    }

    /// Runs `work` on a clone of this source, without the GIL.
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let source = self.clone();
        gil::release(py, self.may_stall, |_| work(source))
    }
}

#[pymethods]
impl Source {
    #[staticmethod]
    fn from_paths(py: Python<'_>, paths: Vec<PathBuf>, opening: Opening<'_>) -> Result<Self> {
        let calls_python = opening.calls_python();
        let options = opening.dataset_options()?;
        let may_stall = !matches!(&paths[..], [path] if path.is_file());
        gil::release(py, may_stall, move |_| {
            Ok(Self { dataset: options.open(paths)?, may_stall, calls_python })
        })
    }

    /// The files at `paths`, which `open` gives as file objects. `root` is the folder that was
    /// listed, or is empty if the files were named one by one.
    #[staticmethod]
    fn from_listing(
        py: Python<'_>,
        root: String,
        paths: Vec<String>,
        open: Py<PyAny>,
        opening: Opening<'_>,
    ) -> Result<Self> {
        let options = opening.dataset_options()?;
        let open_source = move |path: &str| -> io::Result<Box<dyn lamella::Source>> {
            let file = Python::attach(|py| FileObjectSource::new(&open.bind(py).call1((path,))?));
            Ok(Box::new(file.map_err(io::Error::other)?.named(path)))
        };
        let dataset = py.detach(|| options.open_listed(&root, paths, open_source))?;
        Ok(Self { dataset, may_stall: true, calls_python: true })
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes, opening: Opening<'_>) -> Result<Self> {
        let options = opening.file_options();
        py.detach(|| Self::of(options.open_source(Bytes::from_owner(bytes))?, false, false))
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, file: &Bound<'_, PyAny>, opening: Opening<'_>) -> Result<Self> {
        let options = opening.file_options();
        let source = FileObjectSource::new(file)?;
        py.detach(|| Self::of(options.open_source(source)?, false, true))
    }

    /// The same source, which must be one file, held open.
    fn opened(&self, py: Python<'_>) -> Result<Self> {
        let count = self.dataset.names().len();
        if count > 1 {
            let advice = "use read_table or scan";
            return Err(argument(format!("a ParquetFile is one file, not {count}; {advice}")));
        }
        self.run(py, |source| Self::of(source.first_file()?, source.may_stall, source.calls_python))
    }

    /// The same source, held open if it is one file, so that several steps share its footer.
    fn held(&self, py: Python<'_>) -> Result<Self> {
        // A dataset gives a URL more threads than it gives a file that is open already.
        let is_one_local_file = self.dataset.is_one_file() && !self.may_stall;
        if is_one_local_file { self.opened(py) } else { Ok(self.clone()) }
    }

    fn names(&self) -> Vec<String> {
        self.dataset.names().collect()
    }

    /// The keys that the files' folders have.
    fn partition_names(&self) -> Vec<&str> {
        self.dataset.partition_keys().collect()
    }

    /// The footer of the first file.
    fn footer(&self, py: Python<'_>) -> Result<Footer> {
        self.run(py, |source| Ok(Footer(source.first_file()?.footer().clone())))
    }

    /// The paths of the first file's timestamps that have only the older, converted type. By the
    /// specification they are in UTC, but Polars and DuckDB give them no time zone.
    fn legacy_timestamps(&self, py: Python<'_>) -> Result<Vec<String>> {
        self.run(py, |source| {
            let file = source.first_file()?;
            let legacy = file.footer().schema().columns().filter(|column| {
                let is_timestamp = matches!(column.logical_type(), Some(LogicalType::Timestamp(_)));
                is_timestamp && column.element().logical_type.is_none()
            });
            Ok(legacy.map(|column| column.path().join(".")).collect())
        })
    }

    /// For each file, its longest key-value entry, and its longest list of fields or row groups.
    fn footer_sizes(&self, py: Python<'_>) -> Result<Vec<(usize, usize)>> {
        let sizes = |file: lamella::Result<ParquetFile>| {
            let file = file?;
            let footer = file.footer();
            let entries = footer.key_values();
            let text = entries.iter().map(|entry| entry.value.map_or(0, <[u8]>::len)).max();
            let list = footer.schema().elements().len().max(footer.row_groups().len());
            Ok((text.unwrap_or(0), list.max(entries.len())))
        };
        self.run(py, move |source| source.dataset.files().map(sizes).collect())
    }

    /// Whether the column or struct field called `name` holds floats. A wrong name is left for
    /// the read to report.
    fn holds_floats(&self, py: Python<'_>, name: String) -> Result<bool> {
        self.run(py, move |source| {
            let is_float = |schema: lamella::Result<SchemaRef>| {
                let schema = schema.ok()?;
                let (_, field) = lamella::col(&name).resolve(schema.fields()).ok()?;
                (!field.data_type().is_null()).then(|| field.data_type().is_floating())
            };
            // Integers in one file may be floats in another, so only floats settle the matter early.
            let in_first_file = is_float(source.first_file()?.scan().columns([&name]).schema());
            if in_first_file == Some(true) || source.dataset.is_one_file() {
                return Ok(in_first_file == Some(true));
            }
            Ok(is_float(source.dataset.scan().columns([&name]).schema()) == Some(true))
        })
    }
}

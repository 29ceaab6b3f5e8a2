//! Where a file's bytes go: a path, an object store or a Python file object.

use std::io::{self, Write};
use std::path::PathBuf;

use lamella::remote::Upload;
use lamella_writer::{Error as WriteError, OutputFile};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::Result;
use crate::file_object::FileObjectSink;
use crate::gil;
use crate::source::{StorageOptions, store_options};

#[derive(FromPyObject)]
pub enum Target {
    Location(PathBuf),
    FileObject(Py<PyAny>),
}

impl Target {
    /// Whether writing waits for a server.
    pub fn may_stall(&self) -> bool {
        self.url().is_some()
    }

    fn url(&self) -> Option<&str> {
        match self {
            Self::Location(path) => path.to_str().filter(|text| text.contains("://")),
            Self::FileObject(_) => None,
        }
    }

    pub fn create(self, storage: StorageOptions) -> Result<Sink> {
        let stores = store_options(storage)?;
        if let Some(url) = self.url() {
            return Ok(Sink::Upload(Box::new(Upload::create(url, &stores)?)));
        }
        Ok(match self {
            Self::Location(path) => {
                let file =
                    OutputFile::create(&path).map_err(|cause| WriteError::of_file(&path, cause))?;
                Sink::File(Box::new(file))
            }
            Self::FileObject(file) => Sink::FileObject(FileObjectSink(file)),
        })
    }
}

/// Dropped without [`commit`](Self::commit), it leaves a path or a URL as it was.
pub enum Sink {
    File(Box<OutputFile>),
    Upload(Box<Upload>),
    FileObject(FileObjectSink),
}

impl Sink {
    pub fn commit(self) -> Result<()> {
        match self {
            Self::File(file) => {
                let path = file.path().to_owned();
                file.commit().map_err(|cause| WriteError::of_file(&path, cause))?;
            }
            Self::Upload(upload) => upload.finish()?,
            Self::FileObject(_) => {}
        }
        Ok(())
    }

    fn inner(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file) => file,
            Self::Upload(upload) => upload,
            Self::FileObject(file) => file,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner().flush()
    }
}

/// Writes a whole file that is in memory.
#[pyfunction]
pub fn write_bytes(
    py: Python<'_>,
    data: PyBackedBytes,
    target: Target,
    storage: StorageOptions,
) -> Result<()> {
    gil::release(py, target.may_stall(), move |_| {
        let mut sink = target.create(storage)?;
        sink.write_all(&data)?;
        sink.commit()
    })
}

//! Python's binary file objects, to read from and to write to.

use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use lamella::{Bytes, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

pub struct FileObjectSource {
    /// Locked from a seek to the end of its read, and always before the GIL is taken.
    file: Mutex<Py<PyAny>>,
    len: u64,
    name: Option<String>,
}

impl FileObjectSource {
    pub fn new(file: &Bound<'_, PyAny>) -> PyResult<Self> {
        file.call_method1("seek", (0, 2))?;
        let len = file.call_method0("tell")?.extract()?;
        let name = file.getattr("name").and_then(|name| name.extract()).ok();
        Ok(Self { file: file.clone().unbind().into(), len, name })
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }
}

impl Source for FileObjectSource {
    fn len(&self) -> u64 {
        self.len
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let len = (range.end - range.start) as usize;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len)?;
        let read = |py: Python<'_>| -> PyResult<()> {
            // A filter may read much and give no batch, so this is where Ctrl-C is seen.
            py.check_signals()?;
            file.call_method1(py, "seek", (range.start,))?;
            // A raw file may return less than it is asked for.
            while bytes.len() < len {
                let piece: PyBackedBytes =
                    file.call_method1(py, "read", (len - bytes.len(),))?.extract(py)?;
                if piece.is_empty() {
                    break;
                }
                bytes.extend_from_slice(&piece);
            }
            Ok(())
        };
        Python::attach(read).map_err(io::Error::other)?;
        Ok(bytes.into())
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

pub struct FileObjectSink(pub Py<PyAny>);

impl io::Write for FileObjectSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = |py: Python<'_>| -> PyResult<Option<usize>> {
            self.0.call_method1(py, "write", (PyBytes::new(py, bytes),))?.extract(py)
        };
        // Many home-made files take everything and return nothing.
        let written = Python::attach(write).map_err(io::Error::other)?;
        Ok(written.map_or(bytes.len(), |count| count.min(bytes.len())))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

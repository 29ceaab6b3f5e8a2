//! `lamella._lamella`, on which the Python package in `python/lamella` is built.
//!
//! Arrow data crosses in both directions by the PyCapsule protocol, so nothing here knows pyarrow.

mod batches;
mod error;
mod file_object;
mod filter;
mod gil;
mod metadata;
mod narrow;
mod query;
mod source;
mod stream;
mod write;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _lamella {
    #[pymodule_export]
    use crate::{
        batches::Batches,
        query::{Query, read_split},
        source::Source,
        stream::Stream,
        write::{remove, write},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

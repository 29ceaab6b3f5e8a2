//! `lamella._lamella`, on which the Python package in `python/lamella` is built.
//!
//! Arrow data crosses in both directions by the PyCapsule protocol, so nothing here needs pyarrow.

mod batches;
mod chunk_metadata;
mod column_schema;
mod dict;
mod duckdb_types;
mod encryption;
mod engines;
mod error;
mod file_object;
mod filter;
mod footer;
mod gil;
mod input;
mod keys;
mod nested;
mod overwrite;
mod query;
mod sink;
mod source;
mod stream;
mod types;
mod write;
mod write_dataset;
mod write_options;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _lamella {
    #[pymodule_export]
    use crate::{
        batches::Batches,
        encryption::{Decryption, Encryption},
        engines::polars_lazy_stream,
        footer::{Footer, leaf_paths},
        input::Input,
        keys::widen_keys,
        overwrite::{remove, table_files},
        query::{Query, read_split},
        sink::write_bytes,
        source::Source,
        stream::Stream,
        write::Writer,
        write_dataset::write_dataset,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

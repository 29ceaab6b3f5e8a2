//! Files in object stores and on web servers, and reading from async code.
//!
//! [`Dataset`](crate::Dataset) takes URLs by itself. [`ObjectSource`] reads from any other
//! [`ObjectStore`](object_store::ObjectStore). The caller needs no async runtime, and any will do.

pub use lamella_file_reader::{BatchStream, unblock};
pub use lamella_stores::remote::{ObjectSource, StoreOptions, Stores, Upload, object_store};

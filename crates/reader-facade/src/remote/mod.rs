//! Files in object stores and on web servers, and reading from async code.
//!
//! [`Dataset`](crate::Dataset) takes `s3://` and `http(s)://` URLs by itself. [`ObjectSource`]
//! reads from any other [`ObjectStore`](object_store::ObjectStore).
//!
//! Requests run on a small runtime of this module's own, and decoding runs on ordinary threads. So
//! the caller needs no runtime, and any will do.

mod error;
mod options;
mod ranges;
mod runtime;
mod source;
mod stores;
mod stream;
mod transport;
mod upload;

pub use object_store;
pub use options::StoreOptions;
pub use source::ObjectSource;
pub use stream::{BatchStream, unblock};
pub use upload::{Upload, remove};

pub(crate) use stores::Stores;

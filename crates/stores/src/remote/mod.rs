//! Files in object stores and on web servers.
//!
//! URLs need nothing from here: an [`Opener`](crate::Opener) takes them as it takes paths.
//! [`ObjectSource`] reads from any other [`ObjectStore`](object_store::ObjectStore), and [`Upload`]
//! writes an object.
//!
//! Requests run on a small runtime of this module's own. So the caller needs no runtime, and any
//! will do.

mod aws_profile;
mod azure;
mod client;
mod error;
mod gcs;
mod hugging_face;
mod keys;
mod listing;
mod pinned;
mod runtime;
mod s3;
mod settings;
mod source;
mod stores;
mod tls;
mod transport;
mod upload;
mod web;

pub use object_store;
pub use source::ObjectSource;
pub use stores::Stores;
pub use upload::Upload;

pub use crate::options::StoreOptions;
pub(crate) use listing::{check_enclosing_table, list, open};

#![doc = include_str!("../README.md")]

mod commits;
mod error;
mod files;
mod local;
mod location;
mod opener;
mod options;
mod overwrite;
#[cfg(feature = "remote")]
pub mod remote;
mod selector;
mod table_log;

pub use error::StoreError;
pub use files::{FileVersion, ListedFile, OpenedFile};
pub use location::Location;
pub use opener::{OpenHook, Opener};
pub use options::StoreOptions;
pub use overwrite::Overwrite;

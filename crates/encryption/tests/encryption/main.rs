//! Modules, footers and keys, with no reader or writer of files.

mod common;
mod footers;
mod keys;
mod modules;

#![doc = include_str!("../README.md")]

mod file_scan;
mod footer;
mod format;
mod leaves;
mod metrics;
mod opener;
mod predicate;
mod register;
mod schema;
mod sink;
mod source;
mod statistics;
mod translate;
mod write_options;

pub use format::{LamellaFormat, LamellaFormatFactory};
pub use register::register;

#![doc = include_str!("../README.md")]

mod error;
pub mod export;
mod format;
pub mod import;

pub use error::{Error, Problem, Result};
pub use format::Format;

#![doc = include_str!("../README.md")]

mod chunk;
mod column;
mod error;
mod inspector;
pub mod model;
mod order;

pub use error::{Error, Result};
pub use inspector::Inspector;

#![doc = include_str!("../README.md")]

mod chunk;
mod column;
mod decoder;
mod error;
mod inspector;
pub mod model;
mod pages;
mod salvage;
mod verify;

pub use error::{Error, Result};
pub use inspector::Inspector;
pub use salvage::{Loss, Recovery, Salvage, SalvageOptions, Tail, loose_pages};
pub use verify::{Finding, Report, Severity};

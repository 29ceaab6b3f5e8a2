#![doc = include_str!("../README.md")]

mod accessors;
pub mod file_reference;
pub mod variant;

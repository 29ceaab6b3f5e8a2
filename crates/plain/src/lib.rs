#![doc = include_str!("../README.md")]

pub mod boolean;
pub mod byte_array;
pub mod describe;
mod error;
pub mod fixed;

pub use error::Error;

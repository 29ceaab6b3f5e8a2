#![doc = include_str!("../README.md")]

pub mod binary_packed;
pub mod byte_array;

mod error;
pub mod length_byte_array;

pub use error::Error;

#![doc = include_str!("../README.md")]

mod decode;
mod encode;
mod error;

pub use decode::Decoder;
pub use encode::{Interner, encode};
pub use error::Error;

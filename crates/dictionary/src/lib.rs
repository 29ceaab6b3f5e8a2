#![doc = include_str!("../README.md")]

mod decode;
mod describe;
mod encode;
mod error;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::{Interner, encode};
pub use error::Error;

#![doc = include_str!("../README.md")]

mod decode;
mod describe;
mod encode;
mod error;
mod intern;
mod set;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::{encode, encode_at};
pub use error::Error;
pub use intern::{Interner, NumberInterner};
pub use set::IndexSet;

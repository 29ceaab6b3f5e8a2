#![doc = include_str!("../README.md")]

mod decode;
mod encode;
mod error;
pub mod msb;
mod width;

pub use decode::{Unpacker, WINDOW, unpack};
pub use encode::{Packer, SLACK, pack};
pub use error::Error;
pub use width::{BitWidth, Word};

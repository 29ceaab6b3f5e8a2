#![doc = include_str!("../README.md")]

mod decode;
mod encode;
mod error;

pub use decode::{Levels, Scope, Slots};
pub use encode::{Layer, Shredded, shred};
pub use error::Error;
pub use lamella_kernels::{Bitmap, Bits};

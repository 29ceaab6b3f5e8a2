#![doc = include_str!("../README.md")]

mod decode;
mod describe;
mod encode;
mod error;
mod fields;
mod float;
mod vector;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::encode;
pub use error::Error;

/// The types that are encoded and decoded: `f32` and `f64`.
pub trait Value: float::Float {}

impl Value for f32 {}
impl Value for f64 {}

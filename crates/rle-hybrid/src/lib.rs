#![doc = include_str!("../README.md")]

mod bitmap;
mod decode;
mod describe;
mod encode;
mod error;
mod repeats;
mod runs;
mod values;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::{encode, encode_bits, encode_repeat};
pub use error::Error;
pub use lamella_bit_packing::BitWidth;
pub use runs::Run;

/// The types that are encoded and decoded: `u8` for levels and `u32` for indexes.
pub trait Value: lamella_bit_packing::Word {}

impl Value for u8 {}
impl Value for u32 {}

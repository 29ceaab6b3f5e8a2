#![doc = include_str!("../README.md")]

mod bitmap;
mod decode;
mod describe;
mod encode;
mod error;
mod repeats;
mod runs;
mod value;
mod values;

pub use decode::Decoder;
pub use describe::describe;
pub use encode::{encode, encode_bits, encode_repeat};
pub use error::Error;
pub use lamella_bit_packing::BitWidth;
pub use runs::Run;
pub use value::Value;

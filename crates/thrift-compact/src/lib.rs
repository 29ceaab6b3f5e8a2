#![doc = include_str!("../README.md")]

mod declare;
mod decode;
mod describe;
mod encode;
mod error;
mod message;
mod skim;
mod skip;
mod types;
mod wire;

pub use decode::Reader;
pub use describe::{FieldShape, Node, Shape, Value, describe, describe_part};
pub use encode::StructWriter;
pub use error::Error;
pub use message::MessageHeader;
pub use skim::Skimmer;
pub use types::{Empty, Thrift};
pub use wire::{FieldHeader, MAX_DEPTH, WireType};

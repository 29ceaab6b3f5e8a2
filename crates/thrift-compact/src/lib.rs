#![doc = include_str!("../README.md")]

mod collections;
mod declare;
mod decode;
mod describe;
mod encode;
mod error;
mod message;
mod node;
mod scalars;
mod shape;
mod skim;
mod skip;
mod thrift;
mod wire;

pub use decode::Reader;
pub use describe::{describe, describe_part};
pub use encode::StructWriter;
pub use error::Error;
pub use message::MessageHeader;
pub use node::{Node, Value};
pub use scalars::Empty;
pub use shape::{FieldShape, Shape};
pub use skim::Skimmer;
pub use thrift::Thrift;
pub use wire::{FieldHeader, MAX_DEPTH, WireType};

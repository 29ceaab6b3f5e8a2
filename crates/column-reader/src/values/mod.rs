//! From the value section of a page to slots: values of one width, with a zero for each null.
//!
//! A number's slot is its Arrow form, a boolean's is a byte, and a byte array's is a 16-byte view.
//! So one set of passes serves every type: decode, compress by selection, convert or look up, and
//! expand by validity.

mod builder;
mod byte_arrays;
mod calendar;
mod convert;
mod decoder;
mod dictionary;
mod finished;
mod format;
mod heap;
pub(crate) mod int96;
mod passes;
pub(crate) mod views;
mod zone;

pub(crate) use builder::{Builder, PageSlots};
pub(crate) use byte_arrays::PlainByteArrays;
pub(crate) use decoder::{Decoder, Direct};
pub(crate) use dictionary::Dictionary;
pub use finished::Values;
pub(crate) use format::Format;
pub(crate) use heap::Heap;
pub(crate) use passes::PassBuffers;

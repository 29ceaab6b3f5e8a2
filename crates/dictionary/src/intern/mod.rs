//! Building a dictionary: numbering distinct values in the order of their first appearance.
//!
//! Values are compared as bits, so the two zeros of a float stay apart and a NaN finds itself.

mod bytes;
mod entries;
mod index;
mod numbers;
mod table;

pub use bytes::Interner;
pub use numbers::NumberInterner;

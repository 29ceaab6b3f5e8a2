//! Sets and patterns against Arrow arrays. Each test gives a bit for each row, null or not.

mod bitmap;
mod byte_arrays;
mod bytes;
mod entries;
mod hash_filter;
mod needle;
mod numbers;
mod patterns;

pub(crate) use bitmap::{constant, with_nulls};
pub(crate) use byte_arrays::test_byte_arrays;
pub(crate) use bytes::{ByteLookup, bytes_in};
pub use entries::Entries;
pub(crate) use numbers::{NumberLookup, numbers_in};
pub(crate) use patterns::like;

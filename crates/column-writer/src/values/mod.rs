//! The values of the open page: no nulls, and in their physical type.

mod byte_arrays;
mod convert;
mod decimals;
mod encode;
mod slice;
mod staged;
mod timestamps;

pub(crate) use encode::encode;
pub(crate) use slice::ValueSlice;
pub(crate) use staged::StagedValues;

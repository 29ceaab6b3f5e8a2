//! Choosing how a chunk is encoded, from its first values.

mod growth;
mod long_values;
mod trial;

pub(crate) use long_values::{LONG_VALUE_BYTES, Repeats, long_values_repeat};
pub(crate) use trial::{Plan, Trial};

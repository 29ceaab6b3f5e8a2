//! The dictionary of the open chunk, and the Arrow dictionaries that feed it.

mod arrow_keys;
mod entries;

pub(crate) use arrow_keys::{DistinctBound, KeyMap};
pub(crate) use entries::Dictionary;

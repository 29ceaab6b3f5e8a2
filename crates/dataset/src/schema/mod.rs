//! One schema for several files, and the conversion of each file's batches to it.

mod conform;
mod convert;
mod unify;
mod widen;

pub(crate) use conform::BatchConformer;
pub(crate) use unify::{Refusal, common_field, timestamp_units, union, with_unit_at_most};

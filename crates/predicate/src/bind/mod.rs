//! From a [`Filter`](crate::Filter) to the [`Predicate`](crate::Predicate) for one schema.

mod bytes;
mod dataset;
mod logic;
mod position;
mod values;

#![doc = include_str!("../README.md")]

mod bind;
mod builder;
mod column;
mod condition;
mod display;
mod error;
mod filter;
mod geospatial;
mod key;
mod like;
mod literal;
mod predicate;
mod resolve;
mod rows;
mod set;
#[cfg(feature = "sql")]
mod sql;
mod statistics;

pub use column::{Column, col};
pub use condition::Condition;
pub use error::Error;
pub use filter::{Comparison, Filter, Test};
pub use geospatial::BoundingBox;
pub use lamella_statistics::Doubt;
pub use literal::Literal;
pub use predicate::Predicate;
pub use rows::Entries;
pub use statistics::{ChunkStatistics, Leaf, Summary};

//! One page, down to the bits of each value.

mod entries;
mod locate;
mod parts;
mod read;
mod records;
mod types;

pub use read::MOST_ENTRIES;
pub use types::{Anatomy, Entry, Level, Part, Record, Value};

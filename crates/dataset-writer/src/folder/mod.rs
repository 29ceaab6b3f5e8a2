//! The folder that a table is written to. It gets all of the table's files, or none.

mod destination;
mod staging;

pub use destination::discard_unfinished;
pub(crate) use destination::{Destination, FileSink};

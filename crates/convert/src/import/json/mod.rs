//! JSON Lines, which is read one level at a time: the lines give a cell for each member of their
//! objects, and cells that are arrays or objects are then split in the same way.

mod column;
mod members;

pub use column::{MOST_COLUMNS, columns, whole_lines};

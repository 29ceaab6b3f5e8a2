//! From batches to text and to Arrow IPC.

mod arrow;
mod lines;
mod rows;

pub use arrow::{arrow_file, arrow_stream, dictionaries_change};
pub use lines::text;
pub use rows::{TextFormat, print_options};

//! From values to text.
//!
//! [`text`] gives one value. To print many, make a [`Printer`] for each array and let it append to
//! one buffer.

mod bytes;
mod digits;
mod escape;
#[cfg(feature = "geometry")]
mod geometry;
mod nested;
mod number;
mod options;
mod printer;
mod time;

pub use bytes::hexadecimal;
pub use escape::{csv_cell, json_string};
pub use nested::distinct_names;
pub use options::{Options, text};
pub use printer::{Printer, Style};

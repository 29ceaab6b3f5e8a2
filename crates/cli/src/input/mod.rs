//! The arguments that say what to read, shared by the commands.

mod files;
mod selection;
pub mod streams;

pub use files::Input;
pub use selection::{Reading, Selection};

pub use crate::arguments::{split_names, time_unit};

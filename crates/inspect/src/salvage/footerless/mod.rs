//! A file with no footer gets a new one, from its pages and a file like it.

mod fit;
mod footer;
mod rebuild;
mod search;
mod walk;

pub(super) use rebuild::rebuild;
pub use walk::loose_pages;

//! The Rust snippets of the README and the manual, as doctests. `build.rs` collects them, and names
//! each for its page and line.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/manual.rs"));

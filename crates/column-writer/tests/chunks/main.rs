//! Column chunks are written, and then taken apart with the codec crates alone.

mod choosing;
mod pages;
mod properties;
mod stored;

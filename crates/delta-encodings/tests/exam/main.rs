//! The delta encodings against naive twins, the spec's examples, and the habits of real writers.

mod byte_arrays;
mod integers;

//! Dependencies never point up: not between the workspace's crates, nor between a crate's modules.

mod cycles;
mod layers;
mod source;

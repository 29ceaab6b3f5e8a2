#![doc = include_str!("../README.md")]

mod crew;
mod ordered;
mod scoped;
mod threads;

pub use crew::{Crew, SharedQueue, Work};
pub use ordered::{InOrder, map_in_order};
pub use scoped::map_all;
pub use threads::{Running, spawn, thread_count};

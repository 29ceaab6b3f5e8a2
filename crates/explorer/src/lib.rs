#![doc = include_str!("../README.md")]

mod api;
mod assets;
mod body;
mod error;
mod json;
mod penguins;
mod server;
mod subject;

pub use penguins::penguins;
pub use server::Explorer;
pub use subject::Subject;

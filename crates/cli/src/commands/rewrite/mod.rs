//! `lamella rewrite`, and what `merge` and `convert` share with it.

mod command;
pub mod flags;
pub mod inputs;
mod layout;
pub mod output;
pub mod protection;
mod streams;

pub use command::{Args, run};

#![doc = include_str!("../README.md")]

pub mod calendar;
mod extension;
pub mod parse;
#[cfg(feature = "print")]
pub mod print;

#![doc = include_str!("../README.md")]

mod codec;
pub mod naive;
mod property;
mod random;

pub use codec::{Codec, Outcome, decodes, round_trips, sit};
pub use lamella_kernels::at_every_level;
pub use property::{check, check_sized};
pub use quickcheck::{Arbitrary, Gen};
pub use random::Random;

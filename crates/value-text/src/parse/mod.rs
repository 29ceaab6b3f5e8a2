//! From text to values.
//!
//! [`array()`] takes only values that the type holds exactly. [`value`] also places those that fall
//! between two, such as 2.5 among integers, as a filter needs.

mod array;
mod bytes;
mod cursor;
mod error;
mod number;
mod period;
mod time;
mod value;
mod zone;

pub use array::{array, scalar};
pub use bytes::{binary, hexadecimal, uuid};
pub use error::Error;
pub use number::{Units, boolean, decimal};
pub use period::Period;
pub use time::{Clock, Moment};
pub use value::{Value, value};

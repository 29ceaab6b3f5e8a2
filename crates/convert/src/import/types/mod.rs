//! Cells of text as typed columns. A column gets the narrowest type that changes none of its values.

mod cell;
mod classify;
mod column;
mod kind;
mod moment;
mod number;
mod typed_array;

pub use cell::{Cell, Spelling};
pub use classify::{Rules, classify};
pub use column::{TypedColumn, scalar_column, text_array, validity};
pub use kind::{Choice, Kind, MOST_NESTED_KEYS, join_members};

//! The text of a SQL `WHERE` clause.

mod advice;
mod clause;
mod conditions;
mod interval;
mod operands;

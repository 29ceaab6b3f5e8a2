//! Parquet schemas, and the Arrow schemas that they become.

mod hints;
mod nesting;
mod types;

use lamella_schema::{Repetition, Schema, SchemaElement};

/// A schema of `top_level` fields.
fn schema<const N: usize>(top_level: i32, fields: [SchemaElement<'_>; N]) -> Schema {
    let root = SchemaElement::group("m", Repetition::Required, top_level);
    Schema::from_elements([root].into_iter().chain(fields)).unwrap()
}

//! Planning a table's scan: which files count, and what schema their footers add up to.

mod int96;
mod plan;
mod prune;
mod summary;
mod table_schema;

pub(crate) use plan::plan_table;

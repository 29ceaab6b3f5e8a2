//! What can be chosen, for the file and for single columns.

mod column;
mod encoding_name;
mod file;
mod model;
mod resolve;
mod sort_key;

pub use column::ColumnOptions;
pub use encoding_name::parse_encoding;
pub(crate) use file::Cancellation;
pub use file::Options;
pub(crate) use model::Model;
pub(crate) use resolve::{RowGroupLimits, column_settings};
pub(crate) use sort_key::DeclaredOrder;
pub use sort_key::SortKey;

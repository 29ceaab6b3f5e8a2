//! What each codec and encoding would do for a file, measured on a sample of its rows.

mod command;
mod error;
mod measure;
mod plan;
mod recommend;
mod report;
mod run;
mod sample;
mod savings;

pub use error::Error;
pub use plan::Plan;
pub use report::{AUTO, ColumnTrials, Comparison, Recommendation, Savings, SkippedColumn, Trial};
pub use run::compare;
pub use savings::smaller_encodings;

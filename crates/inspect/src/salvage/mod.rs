//! Getting the rows that can be trusted out of a damaged file.

mod checked_file;
mod fetcher;
mod footerless;
mod int96;
mod mend;
mod placement;
mod plan;
mod ranges;
mod read;
mod report;

pub use checked_file::{Salvage, SalvageOptions};
pub use footerless::loose_pages;
pub use report::{Loss, Recovery, Tail};

//! Column chunks that are put together here, page by page, and the arrays that they must give.

mod build;
mod dates;
mod dictionaries;
mod memory;
mod rows;
mod windows;

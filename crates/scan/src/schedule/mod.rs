//! Cutting a plan into jobs, and putting their results together in order.
//!
//! Nothing here starts a thread or takes a lock. One thread and many run the same loop: claim a job
//! from the [`WorkQueue`], run it, post it back, and take the batches that are complete.

mod job;
mod pipeline;
mod queue;
mod trim;

pub use job::{Job, Worker};
pub use queue::{BatchParts, WorkQueue};
pub use trim::RowTrimmer;

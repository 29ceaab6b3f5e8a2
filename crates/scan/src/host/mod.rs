//! For hosts that fetch bytes themselves: state machines that say what they need, and never wait.

mod footer_reader;
mod supplied;
mod task;

pub use footer_reader::{FooterReader, FooterStep};
pub use task::{SharedPlan, Step, Task};

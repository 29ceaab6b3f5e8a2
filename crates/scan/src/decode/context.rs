use std::sync::Arc;

use lamella_column_reader::Input;

use crate::plan::Plan;
use crate::progress::MeteredSource;
use crate::query::Query;

/// What every step of decoding works with.
pub(crate) struct Context {
    pub(crate) plan: Arc<Plan>,
    pub(crate) bytes: Arc<MeteredSource>,
    /// How many threads share the work, which decides how finely it is cut.
    pub(crate) threads: usize,
}

impl Context {
    pub(crate) fn query(&self) -> &Query {
        &self.plan.query
    }

    /// What a new reader of columns gets its pages through.
    pub(super) fn page_input(&self) -> Input {
        let mut input = self.query().file.page_input(self.bytes.clone());
        input.verify_checksums = self.query().options.verify_checksums;
        input.pool = self.query().options.pool.clone();
        input
    }
}

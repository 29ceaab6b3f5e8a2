//! Reading pages from bytes that are no open file.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use lamella::Source;
use lamella_column_reader::{Fetch, Input, Limits};

/// What the column reader reads `source` through.
pub(super) fn input_of(source: Arc<dyn Source>, limits: Limits) -> Input {
    let mut input = Input::new(Arc::new(Fetcher(source)));
    input.limits = limits;
    input
}

struct Fetcher(Arc<dyn Source>);

impl Fetch for Fetcher {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        self.0.read(range)
    }
}

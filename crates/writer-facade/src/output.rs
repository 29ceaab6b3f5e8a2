//! A sink, and how far into the file it is.

use std::io::Write;

use crate::error::{Error, Result};

pub(crate) struct Output<'a> {
    pub sink: &'a mut dyn Write,
    /// How many bytes of the file have been written.
    pub position: &'a mut u64,
}

impl Output<'_> {
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        *self.position += bytes.len() as u64;
        self.sink.write_all(bytes).map_err(Error::of_sink)
    }
}

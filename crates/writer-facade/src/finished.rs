//! What a writer gives back.

/// What a finished file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of rows.
    pub rows: u64,
    /// The number of row groups.
    pub row_groups: usize,
    /// The length of the file.
    pub bytes: u64,
}

/// A finished file, and the sink that it went to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<W> {
    /// The sink, flushed.
    pub sink: W,
    /// What the file holds.
    pub summary: Summary,
    /// The file's metadata in Thrift, as `Footer::parse` takes it. It is never encrypted.
    pub footer: Vec<u8>,
}

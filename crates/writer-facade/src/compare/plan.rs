//! What a comparison tries.

use lamella_compression::Compression;

/// What to try.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The most rows to sample. Fewer are taken if they are large.
    pub rows: u64,
    /// The columns to sample, by name. If this and `leaves` are empty, all are sampled.
    pub columns: Vec<String>,
    /// More columns to sample, by their numbers.
    pub leaves: Vec<usize>,
    /// The most columns to try each encoding on.
    pub most_columns: usize,
    /// The codecs to try.
    pub codecs: Vec<Compression>,
    /// Whether to estimate the size of the whole file. That encodes up to 192 MiB of all its
    /// columns, whichever are sampled.
    pub whole_file: bool,
}

impl Default for Plan {
    fn default() -> Self {
        let codecs = ["none", "snappy", "lz4", "zstd:1", "zstd:9", "gzip", "brotli"];
        Self {
            rows: 100_000,
            columns: Vec::new(),
            leaves: Vec::new(),
            most_columns: 100,
            codecs: codecs.into_iter().flat_map(str::parse).collect(),
            whole_file: true,
        }
    }
}

//! The results of a comparison.

use serde::Serialize;

/// What a [`Trial`] names as its encoding where the writer chose, between PLAIN and a dictionary.
pub const AUTO: &str = "auto";

/// The results. Unless they say otherwise, sizes and times are the sample's, on one thread.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The rows of the file.
    pub rows: u64,
    /// The rows of the sample.
    pub sampled_rows: u64,
    /// The size of the file as it is.
    pub file_bytes: u64,
    /// All sampled columns together, with each codec.
    pub codecs: Vec<Trial>,
    /// Each column alone.
    pub columns: Vec<ColumnTrials>,
    /// How many more columns there are, past [`Plan::most_columns`](super::Plan::most_columns).
    pub columns_left_out: usize,
    /// The columns that could not be read. In the estimates they keep their present size.
    pub skipped: Vec<SkippedColumn>,
    /// What to write the file with.
    pub recommended: Recommendation,
    /// With the recommended codec, if the whole file was estimated.
    pub savings: Option<Savings>,
}

/// One column with each encoding and each codec.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ColumnTrials {
    /// Its number in the file.
    pub column: usize,
    /// Its path in the file, with dots.
    pub name: String,
    /// The names on that path.
    pub path: Vec<String>,
    /// How it would be stored.
    pub physical_type: String,
    /// By encoding, starting with [`AUTO`], and then by codec.
    pub trials: Vec<Trial>,
}

/// One way to write the sample.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// Such as `zstd:1`.
    pub codec: String,
    /// [`AUTO`], or the name that the format gives it.
    pub encoding: String,
    /// The size of the pages, with their headers.
    pub bytes: u64,
    /// About how large the whole file would be. Only a trial of all the file's columns has this.
    pub estimated_file_bytes: Option<u64>,
    /// From Arrow arrays to a file in memory.
    pub write_seconds: f64,
    /// From that file back to Arrow arrays.
    pub read_seconds: f64,
}

/// A column that is damaged, or whose key is missing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SkippedColumn {
    /// Its number in the file.
    pub column: usize,
    /// Its path, with dots.
    pub name: String,
    /// The error from reading it.
    pub reason: String,
}

/// What to write a file with.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recommendation {
    /// Such as `zstd:1`.
    pub codec: String,
    /// Why that codec, as a sentence.
    pub reason: String,
    /// About how large the file would be, if the whole file was estimated.
    pub estimated_file_bytes: Option<u64>,
    #[serde(skip)]
    pub(super) is_encrypted: bool,
}

/// What the encodings that not every reader knows would do for a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Savings {
    /// About its size with PLAIN and dictionary pages only.
    pub compatible_bytes: u64,
    /// About its size with `compatible(false)`.
    pub smallest_bytes: u64,
}

use std::path::Path;

/// A kind of file that Parquet is converted from or to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Cells between commas. When it is read, they may also be between semicolons, tabs or bars.
    Csv,
    /// Cells between tabs.
    Tsv,
    /// One JSON object on each line.
    JsonLines,
    /// An Arrow IPC file, also known as Feather.
    ArrowFile,
    /// An Arrow IPC stream.
    ArrowStream,
}

impl Format {
    /// The format that a file's ending stands for, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of_ending(path.extension()?.to_str()?)
    }

    /// The same for a file that is read, whose text may be compressed, as in `sales.csv.gz`.
    pub fn of_input(path: &Path) -> Option<Self> {
        if !is_gzipped(path) {
            return Self::of_path(path);
        }
        let is_text = |format: &Self| matches!(format, Self::Csv | Self::Tsv | Self::JsonLines);
        Self::of_path(path.file_stem()?.as_ref()).filter(is_text)
    }

    /// The format for an ending without its dot, such as `csv`.
    pub fn of_ending(ending: &str) -> Option<Self> {
        Some(match ending.to_ascii_lowercase().as_str() {
            "csv" | "txt" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "jsonl" | "ndjson" | "json" => Self::JsonLines,
            "arrow" | "feather" | "ipc" => Self::ArrowFile,
            "arrows" => Self::ArrowStream,
            _ => return None,
        })
    }
}

pub(crate) fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

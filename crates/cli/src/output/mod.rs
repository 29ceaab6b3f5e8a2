//! Batches of rows in each of `cat`'s formats.

pub mod csv;
pub mod jsonl;
pub mod lines;
pub mod table;
#[cfg(test)]
mod tests;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The first rows, aligned for reading
    Table,
    /// One JSON object per row
    #[value(alias = "ndjson")]
    Jsonl,
    /// Exact CSV, for programs
    Csv,
    /// CSV in which no cell can run as a formula
    Spreadsheet,
    /// An Arrow IPC stream
    Arrow,
}

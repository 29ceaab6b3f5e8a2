//! Rows in the format that the user asks for.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::Schema;
use lamella::{DatasetScan, StringLayout};
use lamella_convert::export::{self, TextFormat};

use super::preview;
use crate::failure::usage;
use crate::terminal::escape_lines;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The first rows, aligned for reading
    Table,
    /// One JSON object per row
    #[value(alias = "ndjson")]
    Jsonl,
    /// Exact CSV, for programs
    Csv,
    /// The same with tabs
    Tsv,
    /// CSV in which no cell can run as a formula
    Spreadsheet,
    /// An Arrow IPC stream
    Arrow,
}

#[derive(clap::Args)]
pub struct Output {
    /// How to print the rows [default: table on a terminal, jsonl otherwise]
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
}

impl Output {
    pub fn format(&self) -> Format {
        let usual = || if io::stdout().is_terminal() { Format::Table } else { Format::Jsonl };
        self.format.unwrap_or_else(usual)
    }

    /// `scan`, with its strings in the layout that suits the format.
    pub fn adapt(&self, scan: DatasetScan) -> Result<DatasetScan> {
        if self.format() != Format::Arrow {
            return Ok(scan);
        }
        if io::stdout().is_terminal() {
            return Err(usage("an Arrow stream is binary; send it to a file or a pipe"));
        }
        // Views would carry whole pages into the stream, with rows that were not asked for.
        let mut options = scan.scan_options().clone();
        if options.strings == StringLayout::View {
            options.strings = StringLayout::Offsets;
        }
        Ok(scan.options(options))
    }

    /// Prints all of `batches`.
    pub fn print(
        &self,
        schema: &Schema,
        batches: impl Iterator<Item = lamella::Result<RecordBatch>> + Send + 'static,
        threads: usize,
    ) -> Result<()> {
        let batches: Box<dyn Iterator<Item = _> + Send> = Box::new(batches);
        let mut out = io::stdout().lock();
        let text_format = match self.format() {
            Format::Table => return preview::write(schema, batches, false),
            Format::Arrow => return Ok(export::arrow_stream(schema, batches, &mut out)?),
            Format::Jsonl => TextFormat::JsonLines,
            Format::Csv => TextFormat::Delimited { delimiter: b',' },
            Format::Tsv => TextFormat::Delimited { delimiter: b'\t' },
            Format::Spreadsheet => TextFormat::Spreadsheet,
        };
        let out: &mut dyn Write = if out.is_terminal() { &mut Escaped(out) } else { &mut out };
        Ok(export::text(schema, batches, text_format, threads, out)?)
    }

    /// Prints a table of the first rows, and says so if there are more.
    pub fn print_first_rows(scan: DatasetScan) -> Result<()> {
        // One more tells whether any are left out.
        let batches = scan.limit(preview::FIRST_ROWS as u64 + 1).batches()?;
        preview::write(&batches.schema(), batches, true)
    }
}

/// Shows control characters as escapes. Each write must be of whole characters.
struct Escaped<W>(W);

impl<W: Write> Write for Escaped<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0.write_all(escape_lines(&String::from_utf8_lossy(text)).as_bytes())?;
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

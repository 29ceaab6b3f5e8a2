//! What the commands that look inside a file share.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use anyhow::{Result, bail};
use console::Alignment;
use lamella::Source;
use lamella_inspect::Inspector;
use lamella_inspect::model::{Crc, Statistics};
use serde::Serialize;

use crate::output::table::{Column, draw};
use crate::terminal::{escape, escape_lines};

/// Narrows the shared `FILE...` argument to one file.
pub fn one_file(files: clap::Arg) -> clap::Arg {
    let help = "A Parquet file, an s3:// or http(s):// URL, or - for standard input";
    files.index(1).num_args(1).action(clap::ArgAction::Set).help(help)
}

/// The bytes of a file that could not be opened for want of a footer.
pub fn without_footer(error: &anyhow::Error) -> Option<Arc<dyn Source>> {
    error.downcast_ref::<lamella::Error>()?.unopened().cloned()
}

/// The one leaf column that `name` means.
pub fn leaf(inspector: &Inspector, name: &str) -> Result<usize> {
    match inspector.select(&[name])?[..] {
        [column] => Ok(column),
        ref columns => {
            let schema = inspector.file().footer().schema();
            let names = columns.iter().take(8).map(|&it| schema.column(it).path().join("."));
            let names = Vec::from_iter(names).join(", ");
            bail!("{name:?} has {} columns; choose one, such as {names}", columns.len())
        }
    }
}

/// Standard output, where text from a file stays text.
pub struct Report(BufWriter<io::StdoutLock<'static>>);

impl Report {
    pub fn new() -> Self {
        Self(BufWriter::new(io::stdout().lock()))
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.0, "{}", escape(text.to_string().trim_end()))
    }

    /// One line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        Ok(writeln!(self.0, "{}", escape_lines(&serde_json::to_string(value)?))?)
    }

    /// A title that starts with `>` puts its cells to the right. Empty columns are left out.
    pub fn table<const N: usize>(
        &mut self,
        titles: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> io::Result<()> {
        let rows = Vec::from_iter(rows);
        let mut columns = Vec::new();
        for (at, title) in titles.into_iter().enumerate() {
            if rows.iter().all(|row| row[at].is_empty()) {
                continue;
            }
            let mut column = match title.strip_prefix('>') {
                Some(title) => Column::new(title, Alignment::Right),
                None => Column::new(title, Alignment::Left),
            };
            for row in &rows {
                column.push(&row[at]);
            }
            columns.push(column);
        }
        draw(&columns, None, &mut self.0)?;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `value`, or nothing.
pub fn cell(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// `text`, cut to a width that suits a table.
pub fn short(text: &str, width: usize) -> String {
    console::truncate_str(&escape(text), width, "…").into_owned()
}

/// The minimum and the maximum, marked if filters do not believe them.
pub fn bounds(statistics: Option<&Statistics>) -> [String; 2] {
    let Some(Statistics { min, max, doubt, .. }) = statistics else { return Default::default() };
    let mark = if doubt.is_some() { " (?)" } else { "" };
    [min, max].map(|bound| cell(bound.as_ref().map(|it| short(&it.text, 30) + mark)))
}

pub fn crc(state: Crc) -> &'static str {
    match state {
        Crc::Absent => "none",
        Crc::Unchecked => "unchecked",
        Crc::Valid => "good",
        Crc::Wrong => "WRONG",
    }
}

/// Such as `1 page` or `2,048 pages`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// The first and the last of a range of rows.
pub fn span(rows: &std::ops::Range<u64>) -> String {
    match rows.end - rows.start {
        0 => String::new(),
        1 => rows.start.to_string(),
        _ => format!("{}–{}", rows.start, rows.end - 1),
    }
}

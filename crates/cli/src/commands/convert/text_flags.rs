//! How CSV and JSON Lines are read, as flags.

use anyhow::{Result, bail};
use lamella_convert::import::{DateOrder, DecimalMark, Options};

use crate::arguments::split_names;

#[derive(clap::Args)]
pub struct TextFlags {
    /// What stands between cells, such as ';' or tab [default: what the file shows]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    pub delimiter: Option<u8>,
    /// The lines before the header [default: a title, if there clearly is one]
    #[arg(long, value_name = "N")]
    skip_lines: Option<u64>,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// A double quote is ordinary text
    #[arg(long)]
    no_quotes: bool,
    /// Keep a row of empty cells, as nulls
    #[arg(long)]
    keep_empty_rows: bool,
    /// A cell that stands for no value, such as NA; it can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    null: Vec<String>,
    /// Keep these columns as text
    #[arg(long, value_name = "NAMES")]
    text: Vec<String>,
    /// Keep every column as text
    #[arg(long)]
    all_text: bool,
    /// The decimal mark, point or comma [default: what the file shows]
    #[arg(long, value_name = "MARK", value_parser = decimal_mark)]
    decimal: Option<DecimalMark>,
    /// What 01/02/2024 starts with, dmy or mdy [default: what the file shows]
    #[arg(long, value_name = "ORDER", value_parser = date_order)]
    date_order: Option<DateOrder>,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or UTF-16 by its mark]
    #[arg(long, value_name = "NAME")]
    charset: Option<String>,
}

impl TextFlags {
    pub fn options(&self, threads: usize) -> Options {
        let text_columns = self.text.iter().flat_map(|list| split_names(list));
        let mut options = Options::default();
        options.delimiter = self.delimiter;
        options.skip_lines = self.skip_lines;
        options.no_header = self.no_header;
        options.no_quotes = self.no_quotes;
        options.keep_empty_rows = self.keep_empty_rows;
        options.nulls = self.null.clone();
        options.text_columns = text_columns.map(|name| name.trim_matches('"').into()).collect();
        options.all_text = self.all_text;
        options.decimal_mark = self.decimal;
        options.date_order = self.date_order;
        options.encoding = self.charset.clone();
        options.threads = threads;
        options
    }
}

/// A delimiter is nothing that a number or a date could hold, since those are written without quotes.
fn delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"'\r\n.+-:".contains(&byte) => Ok(byte),
        _ => bail!("write one character, such as ',', ';' or '|', or the word tab"),
    }
}

fn decimal_mark(text: &str) -> Result<DecimalMark> {
    match text {
        "point" | "." => Ok(DecimalMark::Point),
        "comma" | "," => Ok(DecimalMark::Comma),
        _ => bail!("write point or comma"),
    }
}

fn date_order(text: &str) -> Result<DateOrder> {
    match text.to_ascii_lowercase().as_str() {
        "dmy" => Ok(DateOrder::DayFirst),
        "mdy" => Ok(DateOrder::MonthFirst),
        _ => bail!("write dmy or mdy"),
    }
}

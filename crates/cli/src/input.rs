//! The arguments that say what to read, shared by the commands.

use std::io::{self, IsTerminal, Read};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use arrow_schema::TimeUnit;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lamella::{
    Dataset, DatasetOptions, DatasetScan, Filter, OpenOptions, ParquetFile, Scan, StringLayout,
};

use crate::commands::usage;
use crate::keys::Keys;
use crate::limits::Limits;

#[derive(clap::Args)]
pub struct Input {
    /// Parquet files, folders, globs, s3:// or http(s):// URLs, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub keys: Keys,
    #[command(flatten)]
    pub limits: Limits,
}

impl Input {
    /// All the files, as one table. Every command's input comes through here.
    pub fn dataset(&self) -> Result<Dataset> {
        let options = self.limits.apply(self.keys.options()?);
        if !self.files.iter().any(|path| is_stream(path)) {
            return Ok(DatasetOptions::default().files(options).open(&self.files)?);
        }
        let open = |path: &PathBuf| match is_stream(path) {
            true => open_stream(path, &options),
            false if path.is_file() => Ok(options.open(path)?),
            false => Err(usage("a pipe can be read only together with other pipes and files")),
        };
        Ok(Dataset::from_files(self.files.iter().map(open).collect::<Result<Vec<_>>>()?)?)
    }

    /// The file of a command that looks into just one.
    pub fn open(&self) -> Result<ParquetFile> {
        let dataset = self.dataset()?;
        let mut files = dataset.files();
        let first = dataset.names().next().unwrap_or_default();
        match (files.len(), files.next()) {
            (1, Some(file)) => Ok(file?),
            (count, _) => bail!("this takes one file, but there are {count}, such as {first}"),
        }
    }
}

fn is_stream(path: &Path) -> bool {
    #[cfg(unix)]
    let is_fifo = std::os::unix::fs::FileTypeExt::is_fifo;
    #[cfg(not(unix))]
    let is_fifo = |_: &fs::FileType| false;
    path == "-" || path.metadata().is_ok_and(|metadata| is_fifo(&metadata.file_type()))
}

/// The footer comes last, so what cannot seek is read into memory first.
fn open_stream(path: &Path, options: &OpenOptions) -> Result<ParquetFile> {
    let (name, bytes) = if path == "-" {
        if io::stdin().is_terminal() {
            return Err(usage("standard input is a terminal; pipe a Parquet file into it"));
        }
        let mut bytes = Vec::new();
        ("standard input".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), fs::read(path))
    };
    options.open_source(bytes::Bytes::from(bytes.context(name.clone())?)).context(name)
}

#[derive(Clone, clap::Args)]
pub struct Selection {
    /// The columns to read, such as a,b.c; put "double quotes" around a name that holds a comma
    #[arg(long, short, value_name = "NAMES")]
    columns: Vec<String>,
    /// Keep the rows for which this SQL is true, such as "fare > 10 AND payment = 'cash'"
    #[arg(long = "where", short = 'w', value_name = "SQL", allow_hyphen_values = true)]
    filters: Vec<Filter>,
    /// Read only these rows, counted from 0, such as 7,100..200 (which leaves out 200)
    #[arg(long, value_name = "ROWS", value_delimiter = ',', value_parser = row_range)]
    rows: Vec<Range<u64>>,
    /// Add a column with each row's number in its file
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "row_number")]
    row_numbers: Option<String>,
    /// Skip nothing on the word of the file's statistics, Bloom filters, dictionaries or indexes
    #[arg(long)]
    no_pruning: bool,
    /// Read only these row groups, counted from 0
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    row_groups: Vec<usize>,
    /// Skip this many rows first
    #[arg(long, value_name = "N")]
    pub offset: Option<u64>,
    /// Stop after this many rows
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<u64>,
    /// Use this many threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Read INT96 timestamps in this unit; nanoseconds reach only from 1677 to 2262
    #[arg(long, value_name = "UNIT", value_parser = time_unit())]
    int96_unit: Option<TimeUnit>,
    /// Read strings as binary, for a file whose text is not UTF-8
    #[arg(long)]
    pub strings_as_bytes: bool,
    /// Read pages even if their checksums are wrong
    #[arg(long)]
    no_verify_checksums: bool,
}

impl Selection {
    pub fn threads(&self) -> usize {
        self.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    /// Whether the columns come out just as they are stored.
    pub fn keeps_columns(&self) -> bool {
        self.columns.is_empty() && self.row_numbers.is_none() && !self.strings_as_bytes
    }

    /// Whether every row comes out too.
    pub fn is_everything(&self) -> bool {
        let picks_rows = !self.rows.is_empty() || !self.row_groups.is_empty();
        let is_cut = self.offset.is_some() || self.limit.is_some();
        self.keeps_columns() && self.filters.is_empty() && !picks_rows && !is_cut
    }

    pub fn scan(&self, dataset: &Dataset) -> Result<DatasetScan> {
        if dataset.names().len() > 1 && !(self.rows.is_empty() && self.row_groups.is_empty()) {
            return Err(usage(
                "--rows and --row-groups count within one file; use --offset and --limit",
            ));
        }
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        let selection = self.clone();
        let mut scan =
            dataset.scan().threads(threads).each_file(move |scan| selection.within_file(scan));
        if !self.columns.is_empty() {
            scan = scan.columns(self.columns.iter().flat_map(|list| split_names(list)));
        }
        scan = self.filters.iter().cloned().fold(scan, DatasetScan::filter);
        Ok(self.limit.into_iter().fold(scan.offset(self.offset.unwrap_or(0)), DatasetScan::limit))
    }

    fn within_file(&self, mut scan: Scan) -> Scan {
        scan = scan.verify_checksums(!self.no_verify_checksums);
        if !self.rows.is_empty() {
            scan = scan.row_ranges(self.rows.iter().cloned());
        }
        if let Some(name) = &self.row_numbers {
            scan = scan.row_numbers(name);
        }
        if self.no_pruning {
            scan = scan.pruners([]);
        }
        if !self.row_groups.is_empty() {
            scan = scan.row_groups(self.row_groups.iter().copied());
        }
        if let Some(unit) = self.int96_unit {
            scan = scan.int96_unit(unit);
        }
        if self.strings_as_bytes {
            scan = scan.strings(StringLayout::Bytes);
        }
        scan
    }
}

/// Splits at commas outside double quotes, and drops the spaces that people type around them.
pub fn split_names(list: &str) -> Vec<&str> {
    let mut quoted = false;
    let parts = list.split(|c| {
        quoted ^= c == '"';
        c == ',' && !quoted
    });
    let names: Vec<_> = parts.map(str::trim).filter(|name| !name.is_empty()).collect();
    if names.is_empty() || !list.contains(',') { vec![list] } else { names }
}

pub fn size(text: &str) -> Result<usize> {
    let bytes = parse_size::parse_size(text).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.context("write a size such as 65536, 64KiB or 128MB")
}

fn row_range(text: &str) -> Result<Range<u64>> {
    let number = |text: &str| {
        text.trim().parse::<u64>().context("write a row as 7, and a range as 100..200")
    };
    let range = match text.split_once("..") {
        Some((start, "")) => number(start)?..u64::MAX,
        Some((start, end)) => number(start)?..number(end)?,
        None => number(text).map(|row| row..row.saturating_add(1))?,
    };
    ensure!(range.start <= range.end, "the range ends before it starts");
    Ok(range)
}

pub fn time_unit() -> impl TypedValueParser<Value = TimeUnit> {
    PossibleValuesParser::new(["s", "ms", "us", "ns"]).map(|name| match name.as_str() {
        "s" => TimeUnit::Second,
        "ms" => TimeUnit::Millisecond,
        "us" => TimeUnit::Microsecond,
        _ => TimeUnit::Nanosecond,
    })
}

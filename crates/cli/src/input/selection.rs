//! The options that choose rows and columns, and how they become the scan's options.

use std::num::NonZeroUsize;
use std::ops::{Deref, Range};

use anyhow::Result;
use arrow_schema::TimeUnit;
use lamella::{ColumnChoice, Dataset, DatasetScan, Filter, RowChoice, ScanOptions, StringLayout};

use crate::arguments::{row_range, split_names, time_unit};
use crate::failure::{note, usage};

// What every reading command takes. A doc comment here would become each command's description.
#[derive(Clone, clap::Args)]
pub struct Reading {
    /// The columns to read, such as a,b.c; put "double quotes" around a name that holds a comma
    #[arg(long, short, value_name = "NAMES")]
    columns: Vec<String>,
    /// Keep the rows for which this SQL is true, such as "fare > 10 AND payment = 'cash'"
    #[arg(long = "where", short = 'w', value_name = "SQL", allow_hyphen_values = true)]
    filters: Vec<Filter>,
    /// Add a column with each row's number in its file
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "row_number")]
    row_numbers: Option<String>,
    /// Skip nothing on the word of the file's statistics, Bloom filters, dictionaries or indexes
    #[arg(long)]
    no_pruning: bool,
    /// Use this many threads [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Read INT96 timestamps in this unit [default: the finest that holds all of a column's values]
    #[arg(long, value_name = "UNIT", value_parser = time_unit())]
    int96_unit: Option<TimeUnit>,
    /// Read strings as binary, for a file whose text is not UTF-8
    #[arg(long)]
    pub strings_as_bytes: bool,
    /// Read pages even if their checksums are wrong
    #[arg(long)]
    no_verify_checksums: bool,
}

// The same, for the commands that also choose rows by their place.
#[derive(Clone, clap::Args)]
pub struct Selection {
    #[command(flatten)]
    reading: Reading,
    /// Read only these rows, counted from 0, such as 7,100..200 (which leaves out 200)
    #[arg(long, value_name = "ROWS", value_delimiter = ',', value_parser = row_range)]
    rows: Vec<Range<u64>>,
    /// Read only these row groups, counted from 0
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    row_groups: Vec<usize>,
    /// Skip this many rows first
    #[arg(long, value_name = "N")]
    pub offset: Option<u64>,
    /// Stop after this many rows
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<u64>,
}

impl Reading {
    pub fn threads(&self) -> usize {
        lamella_workers::thread_count(self.threads.map_or(0, NonZeroUsize::get))
    }

    /// The threads that print `rows`. Starting one takes longer than printing a few.
    pub fn threads_for(&self, rows: u64) -> usize {
        if rows <= 1000 { 1 } else { self.threads() }
    }

    /// Whether the columns come out just as they are stored.
    pub fn keeps_columns(&self) -> bool {
        self.columns.is_empty() && self.row_numbers.is_none() && !self.strings_as_bytes
    }

    /// Also tells the user of a filter that cannot mean what it seems to.
    pub fn options(&self) -> ScanOptions {
        let mut options = ScanOptions::default();
        if !self.columns.is_empty() {
            let names = self.columns.iter().flat_map(|list| split_names(list));
            options.columns = ColumnChoice::Named(names.map(String::from).collect());
        }
        for filter in &self.filters {
            if let Some(hint) = filter.hint() {
                note(hint);
            }
            options.add_filter(filter.clone());
        }
        if self.no_pruning {
            options.pruners.clear();
        }
        if self.strings_as_bytes {
            options.strings = StringLayout::Bytes;
        }
        options.row_numbers = self.row_numbers.clone();
        options.int96_unit = self.int96_unit;
        options.verify_checksums = !self.no_verify_checksums;
        options.threads = self.threads.map_or(0, NonZeroUsize::get);
        options
    }

    pub fn scan(&self, dataset: &Dataset) -> DatasetScan {
        dataset.scan().options(self.options())
    }
}

impl Selection {
    /// Whether every row and column comes out just as it is stored.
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
        let mut options = self.reading.options();
        if !self.rows.is_empty() {
            options.rows = RowChoice::Ranges(self.rows.clone());
        }
        if !self.row_groups.is_empty() {
            options.row_groups = Some(self.row_groups.clone());
        }
        options.offset = self.offset.unwrap_or(0);
        options.limit = self.limit;
        Ok(dataset.scan().options(options))
    }
}

impl Deref for Selection {
    type Target = Reading;

    fn deref(&self) -> &Reading {
        &self.reading
    }
}

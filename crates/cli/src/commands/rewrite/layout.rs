//! The flags that say in which order and in which files the rows go.

use std::path::{Path, is_separator};

use anyhow::Result;
use lamella_dataset_writer::{DatasetWriterOptions, Existing, SorterOptions};
use lamella_writer::{Options, SortKey};

use super::flags::sort_keys;
use crate::arguments::{size, split_names};
use crate::failure::usage;

#[derive(clap::Args)]
pub struct Layout {
    /// Sort the rows and declare their order, such as "day desc, id nulls first"
    #[arg(long, value_name = "KEYS", conflicts_with = "sorted_by")]
    sort_by: Option<String>,
    /// Write a key=value folder for each value of these columns, such as year,month
    #[arg(long, value_name = "NAMES")]
    partition_by: Vec<String>,
    /// Write a folder, and start another file once one has about this size
    #[arg(long, value_name = "SIZE", value_parser = size)]
    file_bytes: Option<usize>,
    /// Write a folder, with at most this many rows in a file
    #[arg(long, value_name = "N")]
    file_rows: Option<u64>,
    /// Add files to a folder that has some already
    #[arg(long, conflicts_with = "force")]
    append: bool,
    /// The memory for rows that wait to be sorted or partitioned; the rest go to the temporary
    /// folder [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<usize>,
}

impl Layout {
    /// Whether `output` is to be a folder of files.
    pub fn makes_folder(&self, output: &Path) -> Result<bool> {
        let has_size = self.file_bytes.is_some() || self.file_rows.is_some();
        let is_asked_for = has_size || self.append || !self.partition_by.is_empty();
        if is_asked_for && output == "-" {
            return Err(usage("a folder of files cannot go to standard output"));
        }
        Ok(is_asked_for || output.to_string_lossy().ends_with(is_separator))
    }

    pub fn sort_keys(&self) -> Vec<SortKey> {
        self.sort_by.as_deref().map(sort_keys).unwrap_or_default()
    }

    pub fn sorter_options(&self) -> SorterOptions {
        let options = SorterOptions::default();
        self.memory.map_or(options, |bytes| options.memory_bytes(bytes))
    }

    /// `files` are the options of each file.
    pub fn folder_options(&self, mut files: Options, replaces: bool) -> DatasetWriterOptions {
        let names = self.partition_by.iter().flat_map(|list| split_names(list));
        let names: Vec<_> = names.map(without_quotes).collect();
        if !names.is_empty() {
            // Each of thousands of files would otherwise list the categories of all the others.
            files = files.unused_categories(false);
        }
        let existing = match (self.append, replaces) {
            (true, _) => Existing::Append,
            (_, true) => Existing::Overwrite,
            _ => Existing::Refuse,
        };
        let mut options = DatasetWriterOptions::default()
            .files(files)
            .partition_by(names)
            .sort_by(self.sort_keys())
            .existing(existing);
        if let Some(bytes) = self.file_bytes {
            options = options.file_bytes(bytes as u64);
        }
        if let Some(rows) = self.file_rows {
            options = options.file_rows(rows);
        }
        if let Some(bytes) = self.memory {
            options = options.memory_bytes(bytes);
        }
        options
    }
}

fn without_quotes(name: &str) -> String {
    match name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => name.to_owned(),
    }
}

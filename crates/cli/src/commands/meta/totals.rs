//! The report on several files.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use serde::Serialize;

use super::file::{FileSummary, SHOWN};
use crate::inspection::{Report, cell, counted, short};

#[derive(Default, Serialize)]
pub struct Totals {
    rows: u64,
    row_groups: u64,
    size: u64,
    files: Vec<FileLine>,
    columns: Vec<ColumnTotals>,
    #[serde(skip)]
    column_places: HashMap<String, usize>,
}

#[derive(Serialize)]
struct FileLine {
    name: String,
    rows: u64,
    row_groups: usize,
    size: u64,
    writer: Option<String>,
}

#[derive(Default, Serialize)]
struct ColumnTotals {
    name: String,
    /// How many files have the column.
    files: u64,
    types: BTreeSet<String>,
    stored_size: u64,
    size: u64,
    codecs: BTreeSet<String>,
    encodings: BTreeSet<String>,
}

impl Totals {
    pub fn add(&mut self, name: String, summary: FileSummary) {
        let FileSummary { file, columns, .. } = summary;
        self.rows = self.rows.saturating_add(file.rows);
        self.row_groups += file.row_groups as u64;
        self.size += file.size;
        self.files.push(FileLine {
            name,
            rows: file.rows,
            row_groups: file.row_groups,
            size: file.size,
            writer: file.writer,
        });
        for column in columns {
            let place =
                *self.column_places.entry(column.name.clone()).or_insert(self.columns.len());
            if place == self.columns.len() {
                self.columns.push(ColumnTotals { name: column.name, ..ColumnTotals::default() });
            }
            let totals = &mut self.columns[place];
            totals.files += 1;
            totals.types.insert(column.logical_type.unwrap_or(column.physical_type));
            totals.stored_size = totals.stored_size.saturating_add(column.stored_size);
            totals.size = totals.size.saturating_add(column.size);
            totals.codecs.extend(column.codecs);
            totals.encodings.extend(column.encodings);
        }
    }

    pub fn print(&self, out: &mut Report) -> Result<()> {
        let row_groups = counted(self.row_groups, "row group");
        out.line(format_args!("files      {}", HumanCount(self.files.len() as u64)))?;
        out.line(format_args!("size       {}", HumanBytes(self.size)))?;
        out.line(format_args!("rows       {} in {row_groups}", HumanCount(self.rows)))?;
        out.line(format_args!("columns    {}", HumanCount(self.columns.len() as u64)))?;
        out.line("")?;
        let files = self.files.iter().take(SHOWN).map(|file| {
            [
                file.name.clone(),
                HumanCount(file.rows).to_string(),
                file.row_groups.to_string(),
                HumanBytes(file.size).to_string(),
                short(file.writer.as_deref().unwrap_or_default(), 40),
            ]
        });
        out.table(["file", ">rows", ">row groups", ">size", "writer"], files)?;
        if self.files.len() > SHOWN {
            out.line(format_args!("… and {} more; --json lists all", self.files.len() - SHOWN))?;
        }
        out.line("")?;
        let joined = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join(",");
        let columns = self.columns.iter().map(|column| {
            let stored = column.stored_size as f64;
            [
                column.name.clone(),
                joined(&column.types),
                HumanCount(column.files).to_string(),
                HumanBytes(column.stored_size).to_string(),
                cell((stored > 0.0).then(|| format!("{:.1}×", column.size as f64 / stored))),
                joined(&column.codecs),
                joined(&column.encodings),
            ]
        });
        Ok(out.table(
            ["column", "type", ">files", ">size", ">ratio", "codec", "encodings"],
            columns,
        )?)
    }
}

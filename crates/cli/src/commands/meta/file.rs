//! The report on one file.

use anyhow::Result;
use indicatif::{HumanBytes, HumanCount};
use lamella_inspect::Inspector;
use lamella_inspect::model::{Advice, ColumnSummary, Overview, RowGroupSummary, ThriftNode};
use lamella_writer::compare::{Savings, smaller_encodings};
use serde::Serialize;

use crate::inspection::{Report, bounds, cell, counted, short, span};

/// The most row groups, files, or names in a finding, that a table shows.
pub const SHOWN: usize = 12;

#[derive(Serialize)]
pub struct FileSummary {
    pub file: Overview,
    row_groups: Vec<RowGroupSummary>,
    pub columns: Vec<ColumnSummary>,
    findings: Vec<Advice>,
    smaller_encodings: Option<Savings>,
}

impl FileSummary {
    /// Reads only the footer.
    pub fn new(inspector: &Inspector) -> Result<Self> {
        let file = inspector.overview();
        let columns = (0..file.columns).map(|column| inspector.column_summary(column));
        Ok(Self {
            columns: columns.collect::<Result<_, _>>()?,
            file,
            row_groups: inspector.row_groups(),
            findings: inspector.advice(),
            smaller_encodings: None,
        })
    }

    /// Reads and writes a sample of the rows. A file whose rows cannot be read is summarised without.
    pub fn estimate_savings(&mut self, inspector: &Inspector) {
        self.smaller_encodings = smaller_encodings(inspector.file()).ok();
    }

    pub fn print(&self, out: &mut Report) -> Result<()> {
        overview(&self.file, out)?;
        groups(&self.row_groups, out)?;
        leaves(&self.columns, out)?;
        advice(&self.findings, out)?;
        if let Some(estimate) = &self.smaller_encodings {
            savings(estimate, out)?;
        }
        Ok(())
    }
}

/// Prints `node` and all below it, each after the byte at which it starts.
pub fn tree(node: &ThriftNode, depth: usize, out: &mut Report) -> std::io::Result<()> {
    let start = node.bytes.start;
    let indent = 2 * depth;
    let colon = if node.name.is_empty() { "" } else { ": " };
    out.line(format_args!("{start:>10}  {:indent$}{}{colon}{}", "", node.name, node.value))?;
    for child in &node.children {
        tree(child, depth + 1, out)?;
    }
    Ok(())
}

fn overview(file: &Overview, out: &mut Report) -> Result<()> {
    let footer = HumanBytes(file.footer.end - file.footer.start);
    let row_groups = counted(file.row_groups as u64, "row group");
    out.line(format_args!("writer     {}", file.writer.as_deref().unwrap_or("unknown")))?;
    out.line(format_args!(
        "size       {}, of which the footer is {footer}",
        HumanBytes(file.size)
    ))?;
    out.line(format_args!("rows       {} in {row_groups}", HumanCount(file.rows)))?;
    out.line(format_args!("columns    {}", HumanCount(file.columns as u64)))?;
    if file.encrypted {
        out.line("encrypted  yes")?;
    }
    if !file.key_values.is_empty() {
        out.line("")?;
        let entries = file
            .key_values
            .iter()
            .map(|it| [short(&it.key, 50), short(it.value.as_deref().unwrap_or(""), 70)]);
        out.table(["key", "value"], entries)?;
    }
    Ok(())
}

fn groups(groups: &[RowGroupSummary], out: &mut Report) -> Result<()> {
    if groups.len() > 1 {
        out.line("")?;
        let rows = groups.iter().take(SHOWN).map(|group| {
            let count = HumanCount(group.rows.end - group.rows.start);
            let start = group.bytes.as_ref().map(|it| it.start);
            [
                group.number.to_string(),
                span(&group.rows),
                count.to_string(),
                cell(start),
                HumanBytes(group.stored_size).to_string(),
            ]
        });
        out.table([">row group", ">rows", ">count", ">at byte", ">size"], rows)?;
    }
    if groups.len() > SHOWN {
        out.line(format_args!("… and {} more; --json lists all", groups.len() - SHOWN))?;
    }
    Ok(())
}

fn leaves(columns: &[ColumnSummary], out: &mut Report) -> Result<()> {
    let total: f64 = columns.iter().map(|column| column.stored_size as f64).sum();
    let rows = columns.iter().map(|column| {
        let stored = column.stored_size as f64;
        let [min, max] = bounds(Some(&column.statistics));
        [
            column.name.clone(),
            column.logical_type.clone().unwrap_or(column.physical_type.clone()),
            if column.needs_key {
                "needs its key".into()
            } else {
                HumanBytes(column.stored_size).to_string()
            },
            cell((stored > 0.0).then(|| format!("{:.1}%", 100.0 * stored / total))),
            cell((stored > 0.0).then(|| format!("{:.1}×", column.size as f64 / stored))),
            column.codecs.join(","),
            column.encodings.join(","),
            cell(column.statistics.nulls),
            min,
            max,
            cell((column.bloom_filters > 0).then_some("yes")),
        ]
    });
    out.line("")?;
    Ok(out.table(
        [
            "column",
            "type",
            ">size",
            ">share",
            ">ratio",
            "codec",
            "encodings",
            ">nulls",
            "min",
            "max",
            "Bloom",
        ],
        rows,
    )?)
}

fn advice(findings: &[Advice], out: &mut Report) -> Result<()> {
    out.line("")?;
    out.line(if findings.is_empty() { "No findings." } else { "Findings:" })?;
    for Advice { message, columns, .. } in findings {
        out.line(format_args!("- {message}"))?;
        let (shown, others) = columns.split_at(columns.len().min(SHOWN));
        let more = (!others.is_empty()).then(|| format!(" and {} more", others.len()));
        if !shown.is_empty() {
            out.line(format_args!("  In {}{}.", shown.join(", "), cell(more)))?;
        }
    }
    Ok(())
}

fn savings(estimate: &Savings, out: &mut Report) -> Result<()> {
    let saved = estimate.compatible_bytes.saturating_sub(estimate.smallest_bytes);
    let percent = 100 * saved / estimate.compatible_bytes.max(1);
    out.line("")?;
    if percent == 0 {
        return Ok(out.line("`lamella rewrite --no-compatible` would save next to nothing.")?);
    }
    Ok(out.line(format_args!(
        "`lamella rewrite --no-compatible` would save about {percent}%: {} in place of {}. Not every \
         reader knows its encodings.",
        HumanBytes(estimate.smallest_bytes),
        HumanBytes(estimate.compatible_bytes),
    ))?)
}

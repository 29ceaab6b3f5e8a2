//! Aligned columns, for people.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema};
use console::{Alignment, Term, measure_text_width, pad_str};

use crate::terminal::escape;
use crate::text;

/// The rows shown when no limit is given.
pub const FIRST_ROWS: usize = 20;
/// A terminal too narrow for whole cells has them cut, but not to less than this.
const NARROWEST: usize = 28;
const GAP: &str = "  ";

/// A title and the cells under it, all safe to print.
pub struct Column {
    cells: Vec<String>,
    alignment: Alignment,
}

impl Column {
    pub fn new(title: &str, alignment: Alignment) -> Self {
        Self { cells: vec![escape(title).into_owned()], alignment }
    }

    pub fn push(&mut self, cell: &str) {
        self.cells.push(escape(cell).into_owned());
    }

    fn width(&self) -> usize {
        self.cells.iter().map(|cell| measure_text_width(cell)).max().unwrap_or(0)
    }
}

/// Prints the rows, or only the first of them, to fit the terminal if there is one.
pub fn write(
    schema: &Schema,
    batches: impl Iterator<Item = Result<RecordBatch>>,
    first_rows: bool,
) -> Result<()> {
    let titles = schema.fields().iter().map(|field| {
        let numeric = field.data_type().is_numeric();
        Column::new(field.name(), if numeric { Alignment::Right } else { Alignment::Left })
    });
    let mut columns: Vec<_> = titles.collect();
    let most = if first_rows { FIRST_ROWS } else { usize::MAX };
    let mut rows = 0;
    for batch in batches {
        let batch = batch?;
        let shown = batch.num_rows().min(most.saturating_sub(rows));
        append(&batch.slice(0, shown), &mut columns)?;
        rows += batch.num_rows();
    }

    let mut out = BufWriter::new(io::stdout().lock());
    let room = Term::stdout().size_checked().map(|(_, width)| usize::from(width));
    let hidden = columns.len() - draw(&columns, room, &mut out)?;
    if hidden > 0 {
        writeln!(out, "… {hidden} of {} columns do not fit; choose with --columns", columns.len())?;
    }
    if rows > most {
        writeln!(out, "… the first {most} rows; use --limit N for more, or --format csv for all")?;
    }
    Ok(out.flush()?)
}

pub(super) fn append(batch: &RecordBatch, columns: &mut [Column]) -> Result<()> {
    for (index, cells) in text::options(Default::default()).columns(batch)?.into_iter().enumerate()
    {
        let binary = binary_values(batch.schema_ref().field(index), batch.column(index));
        for row in 0..batch.num_rows() {
            let mut cell = Vec::new();
            cells.append_or_null(row, &mut cell);
            let cell = String::from_utf8_lossy(&cell);
            match binary.get(row).copied().flatten().map(str::from_utf8) {
                // Old writers leave their strings unannotated.
                Some(Ok(text)) if !text.contains(char::is_control) => {
                    columns[index].push(&format!("b\"{text}\""));
                }
                Some(_) => columns[index].push(&format!("0x{cell}")),
                None if cell == "null" && !cells.is_null(row) => columns[index].push("\"null\""),
                None => columns[index].push(&cell),
            }
        }
    }
    Ok(())
}

/// The values of a binary column with no further meaning, whose bare hexadecimal would pass for numbers.
fn binary_values<'a>(field: &Field, array: &'a dyn Array) -> Vec<Option<&'a [u8]>> {
    match field.data_type() {
        _ if field.extension_type_name().is_some() => Vec::new(),
        DataType::BinaryView => array.as_binary_view().iter().collect(),
        DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().iter().collect(),
        _ => Vec::new(),
    }
}

/// Draws as many columns as fit in `room` characters, and returns how many that is.
pub fn draw(columns: &[Column], room: Option<usize>, out: &mut impl Write) -> io::Result<usize> {
    let mut widths: Vec<_> = columns.iter().map(Column::width).collect();
    if let Some(room) = room {
        fit(&mut widths, room);
    }
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        let cells = columns.iter().zip(&widths).map(|(column, &width)| {
            let cell = &column.cells[row];
            let mark = (measure_text_width(cell) > width).then_some("…");
            pad_str(cell, width, column.alignment, mark)
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join(GAP).trim_end())?;
        if row == 0 {
            let rules: Vec<_> = widths.iter().map(|&width| "─".repeat(width)).collect();
            writeln!(out, "{}", rules.join(GAP))?;
        }
    }
    Ok(widths.len())
}

/// Narrows the widest columns, then drops the last ones.
fn fit(widths: &mut Vec<usize>, room: usize) {
    let fits = |widths: &[usize], cap: usize| {
        widths.iter().map(|width| cap.min(*width) + GAP.len()).sum::<usize>() <= room + GAP.len()
    };
    let count = (2..=widths.len()).take_while(|&count| fits(&widths[..count], NARROWEST)).last();
    widths.truncate(count.unwrap_or(1));
    let cap = (1..=room).rev().find(|&cap| fits(widths, cap)).unwrap_or(1);
    widths.iter_mut().for_each(|width| *width = cap.min(*width));
}

//! Rows as a table.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema};
use console::{Alignment, Term};
use lamella_convert::export::print_options;
use lamella_value_text::print::{Printer, Style, hexadecimal};

use super::table::{Column, draw};

/// The rows shown when no limit is given.
pub const FIRST_ROWS: usize = 20;
/// A longer value is cut, since every other row would be padded to its width.
const LONGEST_CELL: usize = 2000;

/// Prints the rows, or only the first of them, to fit the terminal if there is one.
pub fn write(
    schema: &Schema,
    batches: impl Iterator<Item = lamella::Result<RecordBatch>>,
    only_first_rows: bool,
) -> Result<()> {
    let titles = schema.fields().iter().map(|field| {
        let is_numeric = field.data_type().is_numeric();
        Column::new(field.name(), if is_numeric { Alignment::Right } else { Alignment::Left })
    });
    let mut columns: Vec<_> = titles.collect();
    let most = if only_first_rows { FIRST_ROWS } else { usize::MAX };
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

fn append(batch: &RecordBatch, columns: &mut [Column]) -> Result<()> {
    let printers = print_options(Style::Plain).columns(batch)?;
    for (index, printer) in printers.iter().enumerate() {
        let field = batch.schema_ref().field(index);
        for row in 0..batch.num_rows() {
            columns[index].push(&cell(field, batch.column(index), printer, row));
        }
    }
    Ok(())
}

fn cell(field: &Field, array: &dyn Array, printer: &Printer, row: usize) -> String {
    let is_bare_binary = field.extension_type_name().is_none();
    // Long strings and bytes are cut where they lie, without a copy.
    match field.data_type() {
        _ if printer.is_null(row) => "null".into(),
        DataType::Utf8View => text_cell(array.as_string_view().value(row)),
        DataType::BinaryView if is_bare_binary => binary_cell(array.as_binary_view().value(row)),
        DataType::FixedSizeBinary(_) if is_bare_binary => {
            binary_cell(array.as_fixed_size_binary().value(row))
        }
        _ => text_cell(&printer.text(row).unwrap_or_default()),
    }
}

fn text_cell(text: &str) -> String {
    if text == "null" { "\"null\"".into() } else { cut(text) }
}

/// Bare hexadecimal would pass for a number, and old writers leave their strings unannotated.
fn binary_cell(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => format!("b\"{}\"", cut(text)),
        _ => {
            let mut digits = b"0x".to_vec();
            hexadecimal(&bytes[..bytes.len().min(LONGEST_CELL)], &mut digits);
            cut(&String::from_utf8_lossy(&digits))
        }
    }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, BinaryViewArray, StringViewArray};

    use super::*;

    fn drawn(array: impl Array + 'static) -> String {
        let batch = RecordBatch::try_from_iter([("a", Arc::new(array) as ArrayRef)]).unwrap();
        let mut columns = [Column::new("a", Alignment::Left)];
        append(&batch, &mut columns).unwrap();
        let mut out = Vec::new();
        draw(&columns, None, &mut out).unwrap();
        str::from_utf8(&out).unwrap().lines().skip(2).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn bytes_differ_from_text_and_null_from_its_name() {
        let bytes = BinaryViewArray::from_iter([Some(&b"0"[..]), Some(b"\0\xff"), None]);
        assert_eq!(drawn(bytes), "b\"0\"|0x00ff|null");
        assert_eq!(drawn(StringViewArray::from(vec!["null"])), "\"null\"");
    }

    #[test]
    fn a_huge_value_is_cut() {
        let texts = StringViewArray::from(vec!["é".repeat(100_000), "x".into()]);
        assert_eq!(drawn(texts), "é".repeat(LONGEST_CELL) + "…|x");
    }
}

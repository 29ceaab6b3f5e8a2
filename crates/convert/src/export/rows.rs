//! Rows as lines of CSV or JSON.

use arrow_array::{RecordBatch, StructArray};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use lamella_value_text::print::{self, Style, csv_cell, distinct_names};

/// How rows are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextFormat {
    /// RFC 4180 with line feeds. A null is an empty cell, and an empty string is `""`.
    Delimited {
        /// What stands between cells: a comma, a tab, a semicolon or a bar.
        delimiter: u8,
    },
    /// CSV with a byte order mark, in which no cell can run as a formula.
    Spreadsheet,
    /// One object on each line, with nulls written out.
    JsonLines,
}

/// Prints in `style`, with each Variant as the JSON that it stands for.
pub fn print_options(style: Style) -> print::Options {
    print::Options::new(style)
        .variants(|column| lamella::variant::to_json(column).map_err(|error| error.to_string()))
}

impl TextFormat {
    /// What comes before the first row.
    pub fn header(self, schema: &Schema) -> Vec<u8> {
        let mut out = Vec::new();
        let delimiter = match self {
            Self::JsonLines => return out,
            Self::Delimited { delimiter } => delimiter,
            Self::Spreadsheet => {
                // Without the byte order mark, Excel takes the file for a legacy code page.
                out.extend_from_slice("\u{feff}".as_bytes());
                b','
            }
        };
        for (index, name) in distinct_names(schema.fields()).iter().enumerate() {
            if index > 0 {
                out.push(delimiter);
            }
            if self == Self::Spreadsheet {
                inert_cell(name.as_bytes(), &mut out);
            } else {
                csv_cell(name.as_bytes(), delimiter, &mut out);
            }
        }
        out.push(b'\n');
        out
    }

    /// Appends one line for each row.
    pub fn append_rows(self, batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
        match self {
            Self::Delimited { delimiter } => delimited_rows(batch, delimiter, out),
            Self::Spreadsheet => spreadsheet_rows(batch, out),
            Self::JsonLines => json_rows(batch, out),
        }
    }
}

fn json_rows(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let rows = StructArray::from(batch.clone());
    let field = Field::new("", DataType::Null, false);
    let objects = print_options(Style::Json).printer(&field, &rows)?;
    for row in 0..batch.num_rows() {
        objects.append(row, out);
        out.push(b'\n');
    }
    Ok(())
}

fn delimited_rows(batch: &RecordBatch, delimiter: u8, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let columns = print_options(Style::Csv { delimiter }).columns(batch)?;
    for row in 0..batch.num_rows() {
        if let Some((last, others)) = columns.split_last() {
            for cells in others {
                cells.append(row, out);
                out.push(delimiter);
            }
            last.append(row, out);
        }
        out.push(b'\n');
    }
    Ok(())
}

fn spreadsheet_rows(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let columns = print_options(Style::Plain).columns(batch)?;
    let mut cell = Vec::new();
    for row in 0..batch.num_rows() {
        for (index, cells) in columns.iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            cell.clear();
            cells.append(row, &mut cell);
            if holds_numbers(batch.column(index).data_type()) && cell != b"-Infinity" {
                out.extend_from_slice(&cell);
            } else if !cells.is_null(row) {
                inert_cell(&cell, out);
            }
        }
        out.push(b'\n');
    }
    Ok(())
}

fn holds_numbers(data_type: &DataType) -> bool {
    match data_type {
        DataType::Dictionary(_, entries) => entries.is_numeric(),
        other => other.is_numeric(),
    }
}

/// Appends `text` as one cell that a spreadsheet shows and does not run.
fn inert_cell(text: &[u8], out: &mut Vec<u8>) {
    // A spreadsheet may split at these too, so they call for quotes as a comma does.
    let separator = text.iter().copied().find(|byte| matches!(byte, b';' | b'\t' | b','));
    let separator = separator.unwrap_or(b',');
    if is_formula(text) {
        csv_cell(&[b"'", text].concat(), separator, out);
    } else {
        csv_cell(text, separator, out);
    }
}

fn is_formula(cell: &[u8]) -> bool {
    let cell = String::from_utf8_lossy(cell);
    cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

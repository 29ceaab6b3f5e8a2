//! CSV as in RFC 4180, with line feeds. A null is an empty cell and an empty string is `""`, a difference
//! that Arrow's CSV writer cannot make.

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::Schema;
use lamella_value_text::print::{Style, csv_cell, distinct_names};

use crate::text;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// Whether cells are made safe to open in a spreadsheet.
    pub spreadsheet: bool,
}

impl Dialect {
    pub fn header(self, schema: &Schema) -> Vec<u8> {
        // Without the byte order mark, Excel takes the file for a legacy code page.
        let mut out = Vec::from(if self.spreadsheet { "\u{feff}" } else { "" });
        for (index, name) in distinct_names(schema.fields()).iter().enumerate() {
            out.extend((index > 0).then_some(b','));
            let start = out.len();
            out.extend(name.bytes());
            self.protect(&mut out, start);
        }
        out.push(b'\n');
        out
    }

    /// Appends one line per row.
    pub fn rows(self, batch: &RecordBatch, out: &mut Vec<u8>) -> Result<()> {
        let style = if self.spreadsheet { Style::Plain } else { Style::Csv { delimiter: b',' } };
        let columns = text::options(style).columns(batch)?;
        for row in 0..batch.num_rows() {
            for (cells, array) in columns.iter().zip(batch.columns()) {
                let start = out.len();
                cells.append(row, out);
                if self.spreadsheet && !cells.is_null(row) {
                    let is_number = array.data_type().is_numeric() && !out.ends_with(b"Infinity");
                    if !is_number {
                        self.protect(out, start);
                    }
                }
                out.push(b',');
            }
            out.pop_if(|_| !columns.is_empty());
            out.push(b'\n');
        }
        Ok(())
    }

    /// Makes the text from `start` on into one inert cell.
    fn protect(self, out: &mut Vec<u8>, start: usize) {
        let mut cell = out.split_off(start);
        if self.spreadsheet && is_formula(&cell) {
            cell.insert(0, b'\'');
        }
        // Spreadsheets may split at these too.
        let other = cell.iter().find(|byte| self.spreadsheet && matches!(byte, b';' | b'\t'));
        csv_cell(&cell, *other.unwrap_or(&b','), out);
    }
}

fn is_formula(cell: &[u8]) -> bool {
    let cell = String::from_utf8_lossy(cell);
    cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

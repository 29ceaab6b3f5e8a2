//! CSV as in RFC 4180, with line feeds. A null is an empty cell and an empty string is `""`, a difference
//! that Arrow's CSV writer cannot make.

use anyhow::Result;
use arrow_array::RecordBatch;
use arrow_schema::Schema;

use crate::text::{self, Kind};

#[derive(Clone, Copy)]
pub struct Dialect {
    /// Whether cells are made safe to open in a spreadsheet.
    pub spreadsheet: bool,
}

impl Dialect {
    pub fn header(self, schema: &Schema) -> Vec<u8> {
        // Without the byte order mark, Excel takes the file for a legacy code page.
        let mut out = Vec::from(if self.spreadsheet { "\u{feff}" } else { "" });
        for (index, name) in text::distinct_names(schema.fields()).iter().enumerate() {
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
        let mut columns = text::plain_columns(batch)?;
        for row in 0..batch.num_rows() {
            for (kind, cells) in &mut columns {
                if !cells.is_null(row) {
                    let start = out.len();
                    cells.encode(row, out);
                    match kind {
                        Kind::Number | Kind::Token if !self.spreadsheet => {}
                        Kind::Number if !out.ends_with(b"Infinity") => {}
                        _ => self.protect(out, start),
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
    #[inline]
    fn protect(self, out: &mut Vec<u8>, start: usize) {
        if self.spreadsheet && is_formula(&out[start..]) {
            out.insert(start, b'\'');
        }
        let cell = &out[start..];
        let special = text::any(cell, |byte| matches!(byte, b',' | b'"' | b'\n' | b'\r'))
            // Spreadsheets may split at these too.
            || self.spreadsheet && text::any(cell, |byte| matches!(byte, b';' | b'\t'));
        if special || cell.is_empty() {
            quote(out, start);
        }
    }
}

fn is_formula(cell: &[u8]) -> bool {
    let cell = String::from_utf8_lossy(cell);
    cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Puts quotes around the text from `start` on, and doubles those in it.
fn quote(out: &mut Vec<u8>, start: usize) {
    let end = out.len();
    let mut shift = 1 + out[start..].iter().filter(|&&byte| byte == b'"').count();
    out.resize(end + shift + 1, b'"');
    // Move the text right, from its end, until only the opening quote remains to make room for.
    let mut unmoved = end;
    while shift > 1 {
        unmoved -= 1;
        let byte = out[unmoved];
        out[unmoved + shift] = byte;
        shift -= usize::from(byte == b'"');
        out[unmoved + shift] = byte;
    }
    out.copy_within(start..unmoved, start + 1);
    out[start] = b'"';
}

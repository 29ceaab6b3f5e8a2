//! Aligned columns, for people.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};

use crate::terminal::escape;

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
    for width in widths {
        *width = cap.min(*width);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_cut_to_the_terminal() {
        let columns = ["寄木\n".to_owned(), "x".repeat(99), "y".repeat(9)].map(|cell| {
            let mut column = Column::new("t", Alignment::Left);
            column.push(&cell);
            column
        });
        let mut out = Vec::new();
        assert_eq!(draw(&columns, Some(40), &mut out).unwrap(), 2);
        let expected =
            format!("t       t\n──────  {}\n寄木\\n  {}…\n", "─".repeat(32), "x".repeat(31));
        assert_eq!(str::from_utf8(&out).unwrap(), expected);
    }
}

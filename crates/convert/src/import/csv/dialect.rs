//! Where rows end, and how they are split into cells.
//!
//! `simd-csv` splits rows, but takes any quote for the start of a quoted stretch and reports no
//! mistakes. So the quotes are gone through first, which also finds where a block may end.

use std::borrow::Cow;
use std::io::Read;

use memchr::{memchr_iter, memrchr};
use simd_csv::ZeroCopyReaderBuilder;

use crate::error::{Problem, Result};
use crate::import::block::{Block, FindRows, WholeRows, lone_returns};
use crate::import::types::{Cell, Spelling};

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub delimiter: u8,
    pub has_quotes: bool,
    /// Whether a space follows each delimiter, as in `a, b, c`.
    pub has_spaces: bool,
}

/// One row of a block.
pub struct Row<'a> {
    pub start: usize,
    /// Where its last cell ends.
    pub end: usize,
    /// The lines without any character that come just before it.
    pub blank_lines_before: usize,
    /// Empty only for the end of the block.
    pub cells: &'a [Cell],
}

#[inline]
pub fn is_blank(cell: Cell, text: &[u8]) -> bool {
    cell.bytes(text).iter().all(u8::is_ascii_whitespace)
}

impl Dialect {
    pub fn row_finder(self) -> FindRows {
        Box::new(move |text, is_last| self.whole_rows(text, is_last))
    }

    /// Also turns lone carriage returns between rows into line feeds.
    fn whole_rows(self, text: &mut [u8], is_last: bool) -> Result<WholeRows, (usize, Problem)> {
        let mut literal_quotes = Vec::new();
        let mut quoted_cells = Vec::new();
        let mut quotes = memchr_iter(b'"', text).peekable();
        while let Some(opening) = quotes.next() {
            if !self.has_quotes || !self.starts_cell(&text[..opening]) {
                literal_quotes.push(opening);
                continue;
            }
            let mut closing = quotes.next();
            while closing.is_some_and(|quote| quotes.next_if_eq(&(quote + 1)).is_some()) {
                closing = quotes.next();
            }
            match closing {
                None if is_last => return Err((opening, Problem::UnclosedQuote)),
                Some(closing) if !self.ends_cell(&text[closing + 1..]) => {
                    return Err((opening, Problem::TextAfterQuote));
                }
                _ => quoted_cells.push(opening..closing.unwrap_or(text.len())),
            }
        }
        let quoted_cell_at = |offset: usize| {
            let index = quoted_cells.partition_point(|cell| cell.end <= offset);
            quoted_cells.get(index).filter(|cell| cell.contains(&offset))
        };
        for offset in lone_returns(text, is_last) {
            if quoted_cell_at(offset).is_none() {
                text[offset] = b'\n';
            }
        }
        let mut length = text.len();
        if !is_last {
            length = loop {
                let Some(line_feed) = memrchr(b'\n', &text[..length]) else { break 0 };
                match quoted_cell_at(line_feed) {
                    Some(cell) => length = cell.start,
                    None => break line_feed + 1,
                }
            };
        }
        literal_quotes.retain(|&offset| offset < length);
        Ok(WholeRows { length, literal_quotes })
    }

    #[inline]
    fn starts_cell(self, before: &[u8]) -> bool {
        match *before {
            [] | [.., b'\n' | b'\r'] => true,
            [.., last] if last == self.delimiter => true,
            [.., delimiter, b' '] => self.has_spaces && delimiter == self.delimiter,
            _ => false,
        }
    }

    #[inline]
    fn ends_cell(self, after: &[u8]) -> bool {
        let next = after.iter().find(|&&byte| byte != b' ' || byte == self.delimiter);
        next.is_none_or(|&byte| byte == self.delimiter || byte == b'\n' || byte == b'\r')
    }

    /// Hands `visit` each row, and then the end of the block as a row without cells.
    #[inline]
    pub fn each_row(self, block: &Block, mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let mut text = Cow::Borrowed(block.text());
        for &offset in &block.literal_quotes {
            text.to_mut()[offset] = b'\'';
        }
        let text = &*text;
        // After a line feed, the parser does not take a first cell's U+FEFF for a byte order mark.
        let mut reader = ZeroCopyReaderBuilder::with_capacity(16 << 10)
            .delimiter(self.delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(b"\n".chain(text));
        let mut cells = Vec::new();
        let mut position = 0;
        loop {
            let record = reader.read_byte_record().map_err(std::io::Error::other)?;
            let mut line_feeds: usize = 0;
            let follows_row = position > 0;
            while let Some(&byte @ (b'\r' | b'\n')) = text.get(position) {
                line_feeds += usize::from(byte == b'\n');
                position += 1;
            }
            let start = position;
            let blank_lines_before = line_feeds.saturating_sub(follows_row.into());
            let Some(record) = record else {
                return visit(Row { start, end: position, blank_lines_before, cells: &[] });
            };
            cells.resize(record.len(), Cell::NULL);
            for (cell, raw) in cells.iter_mut().zip(record.iter()) {
                *cell = self.cell(position, raw, position > start);
                position += raw.len() + 1;
            }
            position -= 1;
            visit(Row { start, end: position, blank_lines_before, cells: &cells })?;
        }
    }

    #[inline(always)]
    fn cell(self, start: usize, raw: &[u8], follows_delimiter: bool) -> Cell {
        let spaces =
            usize::from(self.has_spaces && follows_delimiter && raw.first() == Some(&b' '));
        let start = start + spaces;
        match &raw[spaces..] {
            [] => Cell::NULL,
            [b'"', rest @ ..] => Cell::new(
                start + 1,
                rest.trim_ascii_end().len().saturating_sub(1),
                Spelling::Quoted,
            ),
            bare => Cell::new(start, bare.len(), Spelling::Bare),
        }
    }
}

//! Text cut into blocks of whole rows.

use std::io::{self, Read};

use crate::error::{Error, Problem, Result};

/// A block and its cells fit the processor's second-level cache.
const BLOCK_BYTES: usize = 256 << 10;
/// With the row before it and the read after it, such a row stays within Arrow's 32-bit offsets.
const LONGEST_ROW: usize = 512 << 20;
/// The zeros after a block's text, which let any short cell be loaded as a whole word.
pub const PADDING: usize = 32;

/// Whole rows of text.
pub struct Block {
    /// The text, and then [`PADDING`].
    padded: Vec<u8>,
    first_line: u64,
    line_count: usize,
    /// Where there are quotes that are ordinary text, as in `5" disk`.
    pub literal_quotes: Vec<usize>,
}

impl Block {
    pub fn text(&self) -> &[u8] {
        &self.padded[..self.padded.len() - PADDING]
    }

    pub fn padded(&self) -> &[u8] {
        &self.padded
    }

    /// How many line feeds the text has.
    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// The number in the file of the line that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u64 {
        self.first_line + count_lines(&self.padded[..offset])
    }

    pub fn error_at(&self, offset: usize, problem: Problem) -> Error {
        Error::Line { line: self.line_at(offset), problem }
    }
}

/// How much of some text is whole rows.
#[derive(Default)]
pub struct WholeRows {
    pub length: usize,
    pub literal_quotes: Vec<usize>,
}

/// Finds the whole rows at the start of a text, given whether the file ends there. An error comes
/// with its offset.
pub type FindRows = Box<dyn Fn(&mut [u8], bool) -> Result<WholeRows, (usize, Problem)> + Send>;

/// The blocks of a text, up to the first error.
pub struct Blocks {
    input: Box<dyn Read + Send>,
    find_rows: FindRows,
    /// What has been read and is in no block yet.
    rest: Vec<u8>,
    next_line: u64,
    block_bytes: usize,
    has_ended: bool,
}

impl Blocks {
    pub fn new(
        input: Box<dyn Read + Send>,
        first_line: u64,
        find_rows: FindRows,
        block_bytes: usize,
    ) -> Self {
        let rest = Vec::new();
        Self { input, find_rows, rest, next_line: first_line, block_bytes, has_ended: false }
    }

    /// Each column of a block has a fixed cost, so a wide table needs larger blocks.
    pub fn size_for(columns: usize) -> usize {
        (columns << 14).clamp(BLOCK_BYTES, 4 << 20)
    }

    fn read_block(&mut self) -> Result<Block> {
        let mut text = std::mem::take(&mut self.rest);
        let rows = loop {
            // Doubling keeps the work on a very long row in proportion to its length.
            let wanted = self.block_bytes.max(text.len());
            self.has_ended = read_more(&mut self.input, wanted, &mut text)? < wanted;
            let found = (self.find_rows)(&mut text, self.has_ended);
            let (offset, problem) = match found {
                Ok(rows) if rows.length > 0 || self.has_ended => break rows,
                Ok(_) if text.len() < LONGEST_ROW => continue,
                Ok(_) => (0, Problem::RowTooLong),
                Err(error) => error,
            };
            return Err(Error::Line {
                line: self.next_line + count_lines(&text[..offset]),
                problem,
            });
        };
        self.rest = text.split_off(rows.length);
        let first_line = self.next_line;
        self.next_line += count_lines(&text);
        let line_count = (self.next_line - first_line) as usize;
        text.extend_from_slice(&[0; PADDING]);
        Ok(Block { padded: text, first_line, line_count, literal_quotes: rows.literal_quotes })
    }
}

impl Iterator for Blocks {
    type Item = Result<Block>;

    fn next(&mut self) -> Option<Result<Block>> {
        if self.has_ended {
            return None;
        }
        let block = self.read_block();
        self.has_ended |= block.is_err();
        Some(block)
    }
}

/// Appends `wanted` bytes, or fewer at the end of `input`, and says how many.
fn read_more(input: &mut dyn Read, wanted: usize, text: &mut Vec<u8>) -> io::Result<usize> {
    let start = text.len();
    text.reserve_exact(wanted + PADDING);
    text.resize(start + wanted, 0);
    let mut end = start;
    while end < text.len() {
        match input.read(&mut text[end..]) {
            Ok(0) => break,
            Ok(count) => end += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    text.truncate(end);
    Ok(end - start)
}

fn count_lines(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

/// The places of carriage returns that end a line on their own, as on old Macs. One at the very end
/// may yet be followed by a line feed.
pub fn lone_returns(text: &[u8], is_last: bool) -> Vec<usize> {
    let is_lone = |&offset: &usize| text.get(offset + 1).map_or(is_last, |&next| next != b'\n');
    memchr::memchr_iter(b'\r', text).filter(is_lone).collect()
}

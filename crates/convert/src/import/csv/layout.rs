//! What the start of a file shows: its delimiter, its header, and where its data begins.

use std::io::{BufRead, BufReader, Read};

use arrow_schema::{DataType, Field};
use lamella_value_text::print::distinct_names;

use super::dialect::{Dialect, is_blank};
use super::sample::Sample;
use crate::error::{Problem, Result};
use crate::import::block::Blocks;
use crate::import::note::Note;
use crate::import::options::Options;
use crate::import::source::{Position, TextSource};
use crate::import::types::{Cell, Spelling};

const DELIMITERS: [u8; 4] = *b",;\t|";

pub struct Layout {
    pub dialect: Dialect,
    pub names: Vec<String>,
    /// The columns up to the last one that has a name. Every row must have these, and the others are
    /// dropped if they stay empty.
    pub required_width: usize,
    pub header_line: u64,
    pub data_start: Position,
    pub notes: Vec<Note>,
}

impl Layout {
    /// `usual` is the delimiter that the file's name implies.
    pub fn detect(source: &TextSource, usual: u8, options: &Options) -> Result<Self> {
        let (start, declared) = skip_preamble(source, options.skip_lines.unwrap_or(0))?;
        let take_sample = |delimiter, has_spaces| {
            let dialect = Dialect { delimiter, has_quotes: !options.no_quotes, has_spaces };
            Sample::take(source.read_from(start)?, start.line, dialect)
        };
        let looks_for_title = options.skip_lines.is_none() && !options.no_header;
        let header_in = |sample: &Sample| if looks_for_title { sample.header() } else { 0 };
        let sample_with = |delimiter| {
            let sample = take_sample(delimiter, false)?;
            let cells = &sample.rows[header_in(&sample)].cells[1..];
            let starts_with_space = |cell: &Cell| {
                cell.spelling == Spelling::Bare && cell.bytes(sample.block.padded())[0] == b' '
            };
            let has_spaces = !cells.is_empty() && cells.iter().all(starts_with_space);
            if has_spaces { take_sample(delimiter, true) } else { Ok(sample) }
        };
        // A delimiter must split the header, and then the more rows agree on their width the better.
        let score = |sample: &Result<Sample>| match sample {
            Ok(sample) if sample.rows[header_in(sample)].cells.len() > 1 => sample.agreement(),
            _ => (0, 0),
        };

        let given = options.delimiter.or(declared);
        let mut best = sample_with(given.unwrap_or(usual));
        for delimiter in DELIMITERS.into_iter().filter(|&other| given.is_none() && other != usual) {
            let sample = sample_with(delimiter);
            // A file with a bad row must not pass for a single column under another delimiter.
            let splits_header = |best: &Sample| {
                let header = best.rows[0].cells[0];
                header.spelling == Spelling::Bare
                    && header.bytes(best.block.text()).contains(&delimiter)
            };
            let is_damaged =
                sample.is_err() && score(&best) == (0, 0) && best.as_ref().is_ok_and(splits_header);
            if is_damaged || score(&sample) > score(&best) {
                best = sample;
            }
        }
        let sample = best?;
        Self::new(&sample, header_in(&sample), start, options)
    }

    fn new(sample: &Sample, place: usize, start: Position, options: &Options) -> Result<Self> {
        let block = &sample.block;
        let header = &sample.rows[place];
        let header_line = block.line_at(header.start);
        let mut notes = Vec::new();
        if place > 0 {
            notes.push(Note::TitleSkipped { header_line });
        }
        if !options.no_header && sample.has_typed_cell(header) {
            notes.push(Note::HeaderLooksLikeData { line: header_line });
        }
        let mut fields = Vec::new();
        for (index, &cell) in header.cells.iter().enumerate() {
            let mut name = Vec::new();
            cell.append_text(block.padded(), &mut name);
            let name = str::from_utf8(name.trim_ascii());
            let name = match name.map_err(|_| block.error_at(header.start, Problem::NotUtf8))? {
                name if name.is_empty() || options.no_header => format!("column_{}", index + 1),
                name => name.into(),
            };
            fields.push(Field::new(name, DataType::Null, true));
        }
        let last_named = header.cells.iter().rposition(|&cell| !is_blank(cell, block.padded()));
        let data_offset = if options.no_header { 0 } else { header.end };
        Ok(Self {
            dialect: sample.dialect,
            names: distinct_names(&fields.into()),
            required_width: last_named.map_or(1, |last| last + 1),
            header_line,
            data_start: Position {
                offset: start.offset + data_offset as u64,
                line: block.line_at(data_offset),
            },
            notes,
        })
    }

    /// The blocks that hold the rows of data.
    pub fn blocks(&self, source: &TextSource) -> Result<Blocks> {
        let text = source.read_from(self.data_start)?;
        let block_bytes = Blocks::size_for(self.names.len());
        Ok(Blocks::new(text, self.data_start.line, self.dialect.row_finder(), block_bytes))
    }
}

/// Skips `lines`, and then a line such as `sep=;`, which tells Excel the delimiter.
fn skip_preamble(source: &TextSource, lines: u64) -> Result<(Position, Option<u8>)> {
    let mut text = BufReader::new(source.read_from(Position::START)?);
    let mut position = Position::START;
    while position.line <= lines
        && let length @ 1.. = text.skip_until(b'\n')?
    {
        position.offset += length as u64;
        position.line += 1;
    }
    let mut next_line = Vec::new();
    text.take(8).read_until(b'\n', &mut next_line)?;
    let ([b's', b'e', b'p', b'=', delimiter, b'\n']
    | [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n']) = next_line[..]
    else {
        return Ok((position, None));
    };
    position.offset += next_line.len() as u64;
    position.line += 1;
    Ok((position, Some(delimiter)))
}

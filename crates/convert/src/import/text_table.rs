//! Files of text, as blocks that can each be parsed on their own.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arrow_array::ArrayRef;

use super::block::{Block, Blocks};
use super::csv::{self, Layout};
use super::input::Input;
use super::json;
use super::note::Note;
use super::options::Options;
use super::source::{Position, TextSource};
use super::types::{Cell, Kind, Rules, TypedColumn, scalar_column};
use crate::error::{Error, Problem, Result};
use crate::format::Format;

/// The most characters of a value that a message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// The name and the kind of each column.
pub type Columns = Vec<(String, Kind)>;

/// The files' columns are matched by name, and one that a file lacks is null.
pub struct TextTable {
    files: Vec<TextFile>,
    /// The columns at the right of a header that have no name in any file.
    nameless: HashSet<String>,
    pub options: Options,
}

struct TextFile {
    name: String,
    source: TextSource,
    /// JSON Lines has none.
    layout: Option<Layout>,
}

/// A block, and the number of its file.
pub struct FileBlock {
    pub file: usize,
    pub block: Block,
}

pub struct ParsedBlock {
    pub text: FileBlock,
    pub columns: Columns,
    pub arrays: Vec<ArrayRef>,
    pub causes: Vec<Cause>,
    pub empty_rows: u64,
}

/// A cell that made its column ambiguous, or text.
pub struct Cause {
    pub column: String,
    pub kind: Kind,
    pub file: usize,
    pub line: u64,
    pub value: String,
}

impl TextTable {
    pub fn open(inputs: &[Input], format: Format, options: &Options) -> Result<Self> {
        let mut files = Vec::new();
        for input in inputs {
            let source = TextSource::new(input.clone(), options.encoding.as_deref())?;
            let layout = match format {
                Format::Csv => Some(Layout::detect(&source, b',', options)),
                Format::Tsv => Some(Layout::detect(&source, b'\t', options)),
                _ => None,
            };
            let layout = layout.transpose().map_err(|error| error.in_file(input.name()))?;
            files.push(TextFile { name: input.name().into(), source, layout });
        }
        let layouts = || files.iter().filter_map(|file| file.layout.as_ref());
        let mut nameless: HashSet<_> = layouts().flat_map(|layout| layout.names.clone()).collect();
        for name in layouts().flat_map(|layout| &layout.names[..layout.required_width]) {
            nameless.remove(name);
        }
        Ok(Self { files, nameless, options: options.clone() })
    }

    pub fn file_name(&self, file: usize) -> &str {
        &self.files[file].name
    }

    /// What there is to say of each file's header.
    pub fn notes(&self) -> Vec<(String, Note)> {
        let mut notes = Vec::new();
        for file in &self.files {
            let of_file = file.layout.iter().flat_map(|layout| &layout.notes);
            notes.extend(of_file.map(|note| (file.name.clone(), note.clone())));
        }
        notes
    }

    /// What is known of the columns before any row is read.
    pub fn first_columns(&self) -> Columns {
        let layouts = self.files.iter().filter_map(|file| file.layout.as_ref());
        let mut seen = HashSet::new();
        let names = layouts.flat_map(|layout| &layout.names).filter(|name| seen.insert(*name));
        let kind_of = |name: &String| {
            let is_text = self.options.all_text || self.options.text_columns.contains(name);
            if is_text && !self.nameless.contains(name) { Kind::Text } else { Kind::Null }
        };
        names.map(|name| (name.clone(), kind_of(name))).collect()
    }

    /// A column that has neither a name nor a value is left out.
    pub fn is_written(&self, (name, kind): &(String, Kind)) -> bool {
        *kind != Kind::Null || !self.nameless.contains(name)
    }

    /// The blocks of all files, from their first rows of data.
    pub fn blocks(self: Arc<Self>) -> impl Iterator<Item = Result<FileBlock>> + Send {
        (0..self.files.len()).flat_map(move |file| {
            let name = self.files[file].name.clone();
            let (blocks, failure) = match self.files[file].blocks() {
                Ok(blocks) => (Some(blocks), None),
                Err(error) => (None, Some(Err(error))),
            };
            blocks.into_iter().flatten().chain(failure).map(move |block| match block {
                Ok(block) => Ok(FileBlock { file, block }),
                Err(error) => Err(error.in_file(&name)),
            })
        })
    }

    /// Parses a block as `known`, or as the narrowest wider kinds that hold it.
    pub fn parse(&self, text: FileBlock, known: &Columns) -> Result<ParsedBlock> {
        let FileBlock { file, ref block } = text;
        let parsed = match &self.files[file].layout {
            Some(layout) => self.parse_csv(block, layout, known),
            None if known.len() > json::MOST_COLUMNS => {
                Err(block.error_at(0, Problem::TooManyKeys(json::MOST_COLUMNS)))
            }
            None => json::columns(block, known, &self.options).map(|typed| (typed, 0)),
        };
        let (typed, empty_rows) = parsed.map_err(|error| error.in_file(self.file_name(file)))?;
        let mut columns = Vec::new();
        let mut arrays = Vec::new();
        let mut causes = Vec::new();
        for (name, TypedColumn { kind, array, cause }) in typed {
            if let Some(cell) = cause {
                let value = String::from_utf8_lossy(cell.bytes(block.padded()));
                causes.push(Cause {
                    column: name.clone(),
                    kind: kind.clone(),
                    file,
                    line: block.line_at(cell.start as usize),
                    value: value.chars().take(QUOTED_CHARACTERS).collect(),
                });
            }
            columns.push((name, kind));
            arrays.push(array);
        }
        Ok(ParsedBlock { text, columns, arrays, causes, empty_rows })
    }

    fn parse_csv(
        &self,
        block: &Block,
        layout: &Layout,
        known: &Columns,
    ) -> Result<(Vec<(String, TypedColumn)>, u64)> {
        let rules = Rules {
            decimal_mark: self.options.decimal_mark,
            date_order: self.options.date_order,
            has_semicolons: layout.dialect.delimiter == b';',
        };
        let (cells, empty_rows) = csv::split_columns(block, layout, &self.options)?;
        let row_count = cells[0].len();
        let mut cells_by_name: HashMap<_, _> = layout.names.iter().zip(cells).collect();
        let typed = known.iter().map(|(name, kind)| {
            let cells = cells_by_name.remove(name).unwrap_or_else(|| vec![Cell::NULL; row_count]);
            Ok::<_, Error>((name.clone(), scalar_column(&cells, block, kind, rules)?))
        });
        Ok((typed.collect::<Result<_>>()?, empty_rows))
    }
}

impl TextFile {
    fn blocks(&self) -> Result<Blocks> {
        if let Some(layout) = &self.layout {
            return layout.blocks(&self.source);
        }
        let text = self.source.read_from(Position::START)?;
        // Keys take up more than half of JSON, so this has room for as many values as a block of CSV.
        let block_bytes = 2 * Blocks::size_for(1);
        Ok(Blocks::new(text, Position::START.line, Box::new(json::whole_lines), block_bytes))
    }
}

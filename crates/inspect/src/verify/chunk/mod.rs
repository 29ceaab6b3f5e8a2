//! One column chunk, page by page, stepping over what is damaged.

mod indexes;
mod pages;
mod totals;

use std::ops::Range;

use lamella_column_reader::{Chunk, Input, Page, PageStream, Workspace};

use super::Finding;
use super::claims::Claims;
use super::tally::Tally;
use super::values::{Buffers, Values};
use crate::chunk::Stated;
use crate::model::Region;
use crate::order::Order;
use crate::{Error, Inspector, Result};

/// What became of a chunk.
#[derive(Default)]
pub(crate) struct CheckedChunk {
    /// Its pages and damaged stretches, in order. None, if it cannot be read at all.
    pub pieces: Vec<Piece>,
    pub findings: Vec<Finding>,
    /// The pages that its offset index lists, if they tile it.
    pub index: Option<Vec<lamella_page_index::Page>>,
    /// Whether its pages have another number of entries than the footer states.
    pub miscounted: bool,
    /// See [`Tally::occurrences`]. Empty unless every page is sound.
    pub occurrences: Vec<u64>,
    pub regions: [Option<Region>; 4],
}

/// A page, or bytes that should be pages.
pub(crate) struct Piece {
    pub bytes: Range<u64>,
    /// `None` where no header parses.
    pub page: Option<Page>,
    /// What it holds, or why that is not known. A dictionary page holds no entries.
    pub tally: Result<Tally, String>,
    /// What the file says elsewhere that these values contradict. Only a CRC can tell which is right.
    pub contradiction: Option<String>,
}

/// What one thread reuses from chunk to chunk.
#[derive(Default)]
pub(super) struct Scratch {
    workspace: Workspace,
    buffers: Buffers,
}

pub(super) struct Checker<'a> {
    stated: &'a Stated<'a>,
    claims: Claims<'a>,
    values: Values<'a>,
    stream: PageStream,
    input: &'a mut Input,
    scratch: &'a mut Scratch,
    checked: &'a mut CheckedChunk,
    /// The last value of the page before, for a writer that builds on it.
    previous: Vec<u8>,
}

impl Checker<'_> {
    pub fn check(
        inspector: &Inspector,
        (row_group, column): (usize, usize),
        chunk: lamella::Result<Chunk>,
        input: &mut Input,
        scratch: &mut Scratch,
    ) -> CheckedChunk {
        let mut checked = CheckedChunk::default();
        if inspector.footer().row_groups()[row_group].num_rows == 0 {
            return checked;
        }
        let check = || -> Result<()> {
            let stream = PageStream::new(chunk?);
            let stated = inspector.stated_chunk(row_group, column)?;
            let column = inspector.column(column)?;
            let meta = stated
                .chunk
                .meta_data
                .as_ref()
                .ok_or(lamella_file_metadata::Error::NoColumnMetaData)?;
            let order = Order::of(&column);
            checked.regions = stated.regions();
            let mut checker = Checker {
                stated: &stated,
                claims: Claims { column: &column, meta, order },
                values: Values {
                    column: column.field,
                    order,
                    filter: None,
                    dictionary: None,
                    denies_entries: false,
                },
                stream,
                input,
                scratch,
                checked: &mut checked,
                previous: Vec::new(),
            };
            checker.load_bloom_filter();
            checker.check_pages();
            checker.check_totals();
            checker.check_page_index();
            Ok(())
        };
        if let Err(error) = check() {
            let code = if matches!(&error, Error::Read(it) if it.is_unsupported()) {
                "unreadable"
            } else {
                "metadata"
            };
            checked.findings.push(Finding::error(code, error.cause()));
        }
        if !checked.findings.is_empty() {
            let leaf = inspector.footer().schema().column(column);
            let place = |it: Finding| Finding { row_group: Some(row_group), ..it.in_column(leaf) };
            checked.findings = checked.findings.drain(..).map(place).collect();
        }
        checked
    }

    /// A writer's quirk tends to be in every page, so it is noted once for a chunk.
    fn note(&mut self, finding: Finding) {
        let findings = &mut self.checked.findings;
        match findings.iter().take_while(|it| !it.is_error()).position(|it| it.code == finding.code)
        {
            _ if finding.is_error() => findings.push(finding),
            None => findings.insert(0, finding),
            Some(_) => {}
        }
    }

    /// Notes what is claimed of some `pieces` and is not so.
    fn contradict(&mut self, pieces: Range<usize>, finding: Finding) {
        let pieces = &mut self.checked.pieces[pieces];
        for piece in pieces.iter_mut().filter(|_| finding.is_error()) {
            piece.contradiction.get_or_insert_with(|| finding.message.clone());
        }
        let finding = match pieces {
            [Piece { page: Some(page), .. }] => finding.in_page(page),
            _ => finding,
        };
        self.note(finding);
    }
}

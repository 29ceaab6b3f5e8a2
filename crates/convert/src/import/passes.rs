//! Reading a table as often as it takes for its columns to stop widening, which is usually once.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use lamella_workers::{map_in_order, thread_count};
use lamella_writer::Writer;

use super::note::Note;
use super::text_table::{Cause, Columns, ParsedBlock, TextTable};
use super::types::{Choice, Kind, join_members};
use crate::error::{Error, Problem, Result};

/// The text that is parsed before writing starts. A column that widens within it costs little.
const HELD_BYTES: usize = 4 << 20;

/// Each note comes with the name of its file.
type Notes = Vec<(String, Note)>;
type Create<'a, W> = &'a mut dyn FnMut(SchemaRef) -> Result<Writer<W>>;

pub fn write<W: Write>(table: TextTable, create: Create<W>) -> Result<(Writer<W>, Notes)> {
    let table = Arc::new(table);
    let columns = Arc::new(table.first_columns());
    let latest = Arc::new(Mutex::new(columns.clone()));
    let mut findings = Findings {
        table: table.clone(),
        columns,
        latest,
        causes: Vec::new(),
        empty_rows: BTreeMap::new(),
        has_read_all: false,
    };
    loop {
        if let Some(writer) = pass(&mut findings, create)? {
            return Ok((writer, findings.notes()?));
        }
        findings.settle_conventions()?;
    }
}

/// Reads the whole table. Gives no writer if a column widened after writing had started.
fn pass<W: Write>(findings: &mut Findings, create: Create<W>) -> Result<Option<Writer<W>>> {
    let mut blocks = findings.parse_blocks();
    let mut held = Vec::new();
    let mut held_bytes = 0;
    while held_bytes < HELD_BYTES
        && let Some(parsed) = blocks.next()
    {
        let mut parsed = parsed?;
        findings.learn_from(&mut parsed);
        held_bytes += parsed.text.block.text().len();
        held.push(parsed);
    }

    let mut output = None;
    if !findings.columns.iter().any(|(_, kind)| kind.is_ambiguous()) {
        let schema = findings.schema();
        if !schema.fields().is_empty() {
            output = Some((create(schema.clone())?, schema));
        } else if held_bytes < HELD_BYTES || findings.has_read_all {
            return Err(Error::NoColumns);
        }
    }
    findings.empty_rows.clear();
    for parsed in held.into_iter().map(Ok).chain(blocks) {
        let mut parsed = parsed?;
        let mut has_widened = findings.learn_from(&mut parsed);
        if !has_widened && output.is_some() && parsed.columns != *findings.columns {
            // The block was parsed before another one widened a column.
            parsed = findings.table.parse(parsed.text, &findings.columns)?;
            has_widened = findings.learn_from(&mut parsed);
        }
        if has_widened {
            output = None;
        }
        if let Some((writer, schema)) = &mut output {
            let columns = parsed.columns.iter().zip(parsed.arrays);
            let written = columns.filter(|(column, _)| findings.table.is_written(column));
            writer.write(&RecordBatch::try_new(
                schema.clone(),
                written.map(|(_, array)| array).collect(),
            )?)?;
            *findings.empty_rows.entry(parsed.text.file).or_default() += parsed.empty_rows;
        }
    }
    findings.has_read_all = true;
    Ok(output.map(|(writer, _)| writer))
}

/// What has been learnt of a table so far.
struct Findings {
    table: Arc<TextTable>,
    columns: Arc<Columns>,
    /// The same, for the threads that parse.
    latest: Arc<Mutex<Arc<Columns>>>,
    causes: Vec<Cause>,
    /// By the number of their file.
    empty_rows: BTreeMap<usize, u64>,
    has_read_all: bool,
}

impl Findings {
    fn parse_blocks(&self) -> impl Iterator<Item = Result<ParsedBlock>> + use<> {
        let table = self.table.clone();
        let latest = self.latest.clone();
        let threads = thread_count(table.options.threads);
        // While the caller's thread encodes a page of each column, the others need room to go on.
        let ahead = 8 * threads - 7;
        map_in_order(self.table.clone().blocks(), threads, ahead, move |block| {
            let known = latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
            table.parse(block?, &known)
        })
    }

    /// Says whether a column has widened.
    fn learn_from(&mut self, parsed: &mut ParsedBlock) -> bool {
        self.causes.append(&mut parsed.causes);
        if parsed.columns == *self.columns {
            return false;
        }
        let joined = join_members(&self.columns, &parsed.columns);
        let has_widened = joined != *self.columns;
        self.set_columns(joined);
        has_widened
    }

    fn set_columns(&mut self, columns: Columns) {
        self.columns = Arc::new(columns);
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = self.columns.clone();
    }

    fn schema(&self) -> SchemaRef {
        let written = self.columns.iter().filter(|column| self.table.is_written(column));
        let fields: Vec<_> = written.map(|(name, kind)| kind.field(name)).collect();
        Arc::new(Schema::new(fields))
    }

    /// A column whose own values leave a convention open takes the one that all other columns show.
    fn settle_conventions(&mut self) -> Result<()> {
        let kinds = || self.columns.iter().map(|(_, kind)| kind);
        let file_mark = unanimous(kinds().filter_map(|kind| match kind {
            Kind::Number { mark, .. } => mark.known(),
            _ => None,
        }));
        let file_order = unanimous(kinds().filter_map(|kind| match kind {
            Kind::Moment { order, .. } => order.known(),
            _ => None,
        }));
        let mut columns = Columns::clone(&self.columns);
        for (name, kind) in &mut columns {
            match (kind, file_mark, file_order) {
                (Kind::Number { mark: mark @ Choice::Ambiguous, .. }, Some(known), _) => {
                    *mark = Choice::Known(known);
                }
                (Kind::Moment { order: order @ Choice::Ambiguous, .. }, _, Some(known)) => {
                    *order = Choice::Known(known);
                }
                (kind, ..) if kind.is_ambiguous() => return Err(self.ambiguity_in(name)),
                _ => {}
            }
        }
        self.set_columns(columns);
        Ok(())
    }

    fn ambiguity_in(&self, column: &str) -> Error {
        let is_it = |cause: &&Cause| cause.column == column && cause.kind.is_ambiguous();
        let cause = self.causes.iter().find(is_it).expect("some cell made the column ambiguous");
        let column = column.into();
        let value = cause.value.clone();
        let problem = match cause.kind {
            Kind::Number { .. } => Problem::AmbiguousNumber { column, value },
            _ => Problem::AmbiguousDate { column, value },
        };
        Error::Line { line: cause.line, problem }.in_file(self.table.file_name(cause.file))
    }

    fn notes(self) -> Result<Notes> {
        let is_missing = |name: &&String| !self.columns.iter().any(|(known, _)| known == *name);
        if let Some(name) = self.table.options.text_columns.iter().find(is_missing) {
            return Err(Error::UnknownColumn(name.clone()));
        }
        let mut notes = self.table.notes();
        for (file, count) in self.empty_rows.into_iter().filter(|(_, count)| *count > 0) {
            notes.push((self.table.file_name(file).into(), Note::EmptyRowsSkipped { count }));
        }
        let mut noted = HashSet::new();
        for Cause { column, kind, file, line, value } in self.causes {
            if kind == Kind::Text && noted.insert(column.clone()) {
                notes.push((
                    self.table.file_name(file).into(),
                    Note::KeptAsText { column, line, value },
                ));
            }
        }
        Ok(notes)
    }
}

fn unanimous<T: PartialEq + Copy>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    let first = votes.next()?;
    votes.all(|vote| vote == first).then_some(first)
}

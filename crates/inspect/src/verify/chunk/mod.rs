//! One column chunk, page by page, stepping over what is damaged.

mod checker;
mod indexes;
mod pages;
mod totals;

use lamella_column_reader::{Chunk, Input, PageStream, StoredChunk};

use self::checker::ChunkChecker;
pub(super) use self::checker::Scratch;
use super::checked::CheckedChunk;
use super::claims::Claims;
use super::report::Finding;
use super::values::ValueChecker;
use crate::{Error, Inspector, Result};

/// Checks the chunk of `column` in `row_group`, whose pages lie as `chunk` says.
pub(super) fn check_chunk(
    inspector: &Inspector,
    row_group: usize,
    column: usize,
    chunk: lamella::Result<Chunk>,
    input: &mut Input,
    scratch: &mut Scratch,
) -> CheckedChunk {
    let mut checked = CheckedChunk { row_group, column, ..CheckedChunk::default() };
    // The offsets of an empty row group mean nothing.
    if inspector.footer().row_groups()[row_group].num_rows == 0 {
        return checked;
    }
    if let Err(error) = run_checks(inspector, chunk, input, scratch, &mut checked) {
        checked.note(unopened(&error));
    }
    for finding in &mut checked.findings {
        finding.row_group = Some(row_group);
        finding.set_column(inspector.footer().schema().column(column));
    }
    checked
}

/// Fails only if the chunk cannot be read at all.
fn run_checks(
    inspector: &Inspector,
    chunk: lamella::Result<Chunk>,
    input: &mut Input,
    scratch: &mut Scratch,
    checked: &mut CheckedChunk,
) -> Result<()> {
    let stream = PageStream::new(chunk?);
    let entry = inspector.chunk_entry(checked.row_group, checked.column)?;
    let column = inspector.column(checked.column)?;
    let meta = entry.chunk.meta_data.as_ref();
    let meta = meta.ok_or(lamella_file_metadata::Error::NoColumnMetaData)?;
    checked.regions = entry.regions();
    let mut checker = ChunkChecker {
        entry: &entry,
        claims: Claims { column: &column, meta },
        values: ValueChecker::new(&column),
        decoder: StoredChunk::new(column.field, column.is_text(), stream.chunk().quirks),
        stream,
        input,
        scratch,
        checked,
    };
    checker.load_bloom_filter();
    checker.check_pages();
    checker.check_totals();
    checker.check_page_index();
    Ok(())
}

/// The finding on a chunk that cannot be read at all.
fn unopened(error: &Error) -> Finding {
    match error {
        _ if error.needs_key() => Finding::unchecked("needs_key", error.cause()),
        Error::Read(read) if read.is_unsupported() => Finding::error("unreadable", error.cause()),
        _ => Finding::error("metadata", error.cause()),
    }
}

//! The cells of one column of a block, as an array.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};

use super::cell::{Cell, Spelling};
use super::classify::{Rules, classify, trimmed};
use super::kind::Kind;
use super::typed_array::typed_array;
use crate::error::{Problem, Result};
use crate::import::block::{Block, PADDING};

/// The cells that are looked at to say whether a column of text is mostly something else.
const SAMPLED_CELLS: usize = 32;

pub struct TypedColumn {
    pub kind: Kind,
    /// Without meaning while the kind is ambiguous.
    pub array: ArrayRef,
    /// The cell that made the kind ambiguous, or that made text of what looks like another kind.
    pub cause: Option<Cell>,
}

/// Reads `cells` as `kind`, or as the first wider kind that holds them all.
pub fn scalar_column(
    cells: &[Cell],
    block: &Block,
    kind: &Kind,
    rules: Rules,
) -> Result<TypedColumn> {
    let text = block.padded();
    let mut kind = kind.clone();
    let mut cause = None;
    loop {
        let misfit = match typed_array(cells, text, &kind, rules) {
            Some(Ok(array)) => return Ok(TypedColumn { kind, array, cause }),
            Some(Err(misfit)) => misfit,
            None => return Ok(TypedColumn { kind, array: text_array(cells, block)?, cause }),
        };
        let wider = kind.join(&classify(misfit, text, &kind, rules));
        // Each round must widen, so that the loop ends.
        let wider = if wider == kind { Kind::Text } else { wider };
        let is_surprising = wider == Kind::Text && (kind != Kind::Null || looks_typed(cells, text));
        if is_surprising || wider.is_ambiguous() && !kind.is_ambiguous() {
            cause = Some(misfit);
        }
        kind = wider;
    }
}

/// Whether most of the first cells are numbers, dates or the like, under either decimal mark.
fn looks_typed(cells: &[Cell], text: &[u8]) -> bool {
    let rules = Rules { has_semicolons: true, ..Rules::default() };
    let sample = cells.iter().filter(|cell| !cell.is_null()).take(SAMPLED_CELLS);
    let is_typed = |&cell: &Cell| {
        classify(cell, text, &Kind::Null, rules) != Kind::Text
            || trimmed(cell, text).is_some_and(is_formatted)
    };
    let typed_cells = sample.clone().filter(|cell| is_typed(cell)).count();
    typed_cells * 2 > sample.count()
}

/// Whether `text` is a number or a date in a spreadsheet's format that is not read, such as `$1.50`,
/// `12 %` or `1/31/24`.
fn is_formatted(text: &str) -> bool {
    const UNITS: [char; 5] = ['$', '€', '£', '¥', '%'];
    let is_part = |character: char| {
        character.is_ascii_digit()
            || UNITS.contains(&character)
            || ".,-/: \u{a0}".contains(character)
    };
    let has_mark = text.contains(UNITS) || text.matches('/').count() == 2;
    has_mark && text.contains(char::is_numeric) && text.chars().all(is_part)
}

/// The text of each cell.
pub fn text_array(cells: &[Cell], block: &Block) -> Result<ArrayRef> {
    let text = block.padded();
    let most_bytes: usize = cells.iter().map(|cell| cell.length as usize).sum();
    let mut bytes = Vec::with_capacity(most_bytes + PADDING);
    let mut offsets = vec![0; cells.len() + 1];
    for (offset, &cell) in offsets[1..].iter_mut().zip(cells) {
        let has_escapes = matches!(cell.spelling, Spelling::Quoted | Spelling::JsonEscaped);
        if cell.length as usize <= PADDING && !has_escapes {
            // A copy of a fixed size is a move or two, where a copy of any size is a call.
            let end = bytes.len() + cell.length as usize;
            bytes.extend_from_slice(cell.window::<PADDING>(text));
            bytes.truncate(end);
        } else {
            cell.append_text(text, &mut bytes);
        }
        *offset = bytes.len() as i32;
    }
    let nulls = validity(cells);
    match StringArray::try_new(OffsetBuffer::new(offsets.into()), bytes.into(), nulls) {
        Ok(array) => Ok(Arc::new(array)),
        Err(_) => {
            let offset = str::from_utf8(text).map_or_else(|error| error.valid_up_to(), |_| 0);
            Err(block.error_at(offset, Problem::NotUtf8))
        }
    }
}

pub fn validity(cells: &[Cell]) -> Option<NullBuffer> {
    let has_nulls = cells.iter().any(|cell| cell.is_null());
    has_nulls
        .then(|| BooleanBuffer::collect_bool(cells.len(), |index| !cells[index].is_null()).into())
}

//! The lines of a block as typed columns.

use std::sync::Arc;

use arrow_array::{ListArray, StructArray};
use arrow_buffer::OffsetBuffer;

use super::members::{Members, add_elements, invalid};
use crate::error::{Problem, Result};
use crate::import::block::{Block, WholeRows, lone_returns};
use crate::import::options::{DecimalMark, Options};
use crate::import::types::{
    Cell, Kind, MOST_NESTED_KEYS, Rules, Spelling, TypedColumn, scalar_column, text_array, validity,
};

pub const MOST_COLUMNS: usize = 10_000;
/// Values below this depth stay JSON, so that the schema is within what readers take.
const DEEPEST: usize = 24;

pub fn whole_lines(text: &mut [u8], is_last: bool) -> Result<WholeRows, (usize, Problem)> {
    let mut last_line_feed = memchr::memrchr(b'\n', text);
    if last_line_feed.is_none() {
        for offset in lone_returns(text, is_last) {
            text[offset] = b'\n';
            last_line_feed = Some(offset);
        }
    }
    let length = if is_last { text.len() } else { last_line_feed.map_or(0, |offset| offset + 1) };
    Ok(WholeRows { length, literal_quotes: Vec::new() })
}

/// The `known` columns, followed by any that are new in this block.
pub fn columns(
    block: &Block,
    known: &[(String, Kind)],
    options: &Options,
) -> Result<Vec<(String, TypedColumn)>> {
    let text = block.text();
    let expected_rows = (block.line_count() + 1).min(text.len() / (known.len() + 1));
    let mut members = Members::new(known, MOST_COLUMNS, expected_rows);
    let mut row_count = 0;
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        let line = &text[start..end];
        if !line.trim_ascii_start().is_empty() {
            add_line(line, start, row_count, &mut members)
                .map_err(|problem| block.error_at(start, problem))?;
            row_count += 1;
        }
        start = end + 1;
    }
    let typed = members.columns.into_iter().map(|mut member| {
        let cells = member.take_cells(row_count);
        if options.all_text || options.text_columns.contains(&member.name) {
            member.kind = member.kind.join(&Kind::Text);
        }
        Ok((member.name, column(&cells, block, &member.kind, 0)?))
    });
    typed.collect()
}

fn add_line(line: &[u8], offset: usize, row: usize, members: &mut Members) -> Result<(), Problem> {
    let text = line.trim_ascii_start();
    let length = match text.first() {
        Some(b'{') => members.add_object(text, offset + line.len() - text.len(), row)?,
        Some(b'[') => return Err(Problem::JsonArray),
        _ => return Err(Problem::InvalidJson("it does not start with {".into())),
    };
    if !text[length..].trim_ascii_start().is_empty() {
        return Err(Problem::InvalidJson("there is more after its object".into()));
    }
    Ok(())
}

fn column(cells: &[Cell], block: &Block, kind: &Kind, depth: usize) -> Result<TypedColumn> {
    let is_nested =
        |cell: &&Cell| matches!(cell.spelling, Spelling::JsonArray | Spelling::JsonObject);
    let kind = match cells.iter().find(is_nested).map(|cell| cell.spelling) {
        None => kind.clone(),
        Some(Spelling::JsonArray) => kind.join(&Kind::List(Box::default())),
        Some(_) => kind.join(&Kind::Struct(Vec::new())),
    };
    let are_all = |spelling| {
        depth < DEEPEST && cells.iter().all(|cell| cell.is_null() || cell.spelling == spelling)
    };
    match &kind {
        Kind::List(element) if are_all(Spelling::JsonArray) => lists(cells, block, element, depth),
        Kind::Struct(known) if are_all(Spelling::JsonObject) => structs(cells, block, known, depth),
        Kind::List(_) | Kind::Struct(_) | Kind::Json => as_json(cells, block, Kind::Json),
        _ => {
            let rules = Rules { decimal_mark: Some(DecimalMark::Point), ..Rules::default() };
            scalar_column(cells, block, &kind, rules)
        }
    }
}

fn lists(cells: &[Cell], block: &Block, element: &Kind, depth: usize) -> Result<TypedColumn> {
    let mut elements = Vec::new();
    let mut offsets = vec![0];
    for &cell in cells {
        if !cell.is_null() {
            add_elements(cell, block.padded(), &mut elements)
                .map_err(|error| block.error_at(cell.start as usize, invalid(error)))?;
        }
        offsets.push(elements.len() as i32);
    }
    let elements = column(&elements, block, element, depth + 1)?;
    let field = Arc::new(elements.kind.field("element"));
    let offsets = OffsetBuffer::new(offsets.into());
    let array = Arc::new(ListArray::try_new(field, offsets, elements.array, validity(cells))?);
    Ok(TypedColumn { kind: Kind::List(Box::new(elements.kind)), array, cause: None })
}

fn structs(
    cells: &[Cell],
    block: &Block,
    known: &[(String, Kind)],
    depth: usize,
) -> Result<TypedColumn> {
    let mut members = Members::new(known, MOST_NESTED_KEYS, 0);
    for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_null()) {
        let start = cell.start as usize;
        match members.add_object(cell.bytes(block.padded()), start, row) {
            Err(Problem::TooManyKeys(_)) => return as_json(cells, block, Kind::Json),
            Err(problem) => return Err(block.error_at(start, problem)),
            Ok(_) => {}
        }
    }
    if members.columns.is_empty() {
        return as_json(cells, block, Kind::Struct(Vec::new()));
    }
    let mut kinds = Vec::new();
    let mut arrays = Vec::new();
    for mut member in members.columns {
        let typed = column(&member.take_cells(cells.len()), block, &member.kind, depth + 1)?;
        kinds.push((member.name, typed.kind));
        arrays.push(typed.array);
    }
    let fields = kinds.iter().map(|(name, kind)| kind.field(name)).collect();
    let array = Arc::new(StructArray::try_new(fields, arrays, validity(cells))?);
    Ok(TypedColumn { kind: Kind::Struct(kinds), array, cause: None })
}

/// Each value as it is written, and so a string with its quotes.
fn as_json(cells: &[Cell], block: &Block, kind: Kind) -> Result<TypedColumn> {
    let as_written = |&cell: &Cell| match cell.spelling {
        Spelling::JsonString | Spelling::JsonEscaped => {
            Cell { start: cell.start - 1, length: cell.length + 2, spelling: Spelling::JsonLiteral }
        }
        _ => cell,
    };
    let cells: Vec<_> = cells.iter().map(as_written).collect();
    Ok(TypedColumn { kind, array: text_array(&cells, block)?, cause: None })
}

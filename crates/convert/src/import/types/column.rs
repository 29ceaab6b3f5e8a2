//! The cells of one column of a block, as an array.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{ArrayRef, BooleanArray, PrimitiveArray, StringArray, new_null_array};
use arrow_buffer::{BooleanBuffer, NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::DataType;

use super::cell::{Cell, Spelling};
use super::classify::{Rules, boolean, classify, may_be_number, trimmed};
use super::kind::{Choice, Kind, Resolution, Width};
use super::{moment, number};
use crate::error::{Problem, Result};
use crate::import::block::{Block, PADDING};
use crate::import::options::{DateOrder, DecimalMark};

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
    let kinds: Vec<_> = sample.map(|&cell| classify(cell, text, &Kind::Null, rules)).collect();
    kinds.iter().filter(|kind| **kind == Kind::Text).count() * 2 < kinds.len()
}

/// The array, or the first cell that does not fit. `None` if the kind is stored as text.
fn typed_array(
    cells: &[Cell],
    text: &[u8],
    kind: &Kind,
    rules: Rules,
) -> Option<Result<ArrayRef, Cell>> {
    let data_type = kind.field("").data_type().clone();
    let column = Cells { cells, text, data_type };
    let needs_wider =
        |cell: &&Cell| !cell.is_null() && kind.join(&classify(**cell, text, kind, rules)) != *kind;
    Some(match *kind {
        Kind::Null => Err(*cells.iter().find(needs_wider)?),
        _ if kind.is_ambiguous() => match cells.iter().find(needs_wider) {
            Some(misfit) => Err(*misfit),
            None => Ok(new_null_array(&column.data_type, cells.len())),
        },
        Kind::Boolean => column.values(|_| None, |cell| boolean(cell, text)).map(booleans),
        Kind::Number { width, mark } => column.numbers(width, mark),
        Kind::Moment { resolution, has_offset, order } => {
            column.moments(resolution, has_offset, order)
        }
        Kind::Time { resolution } => {
            let read = |cell| moment::time_ticks(trimmed(cell, text)?.as_bytes(), resolution);
            match resolution {
                Resolution::Nanosecond => column.array::<Time64NanosecondType>(|_| None, read),
                _ => column.array::<Time64MicrosecondType>(|_| None, read),
            }
        }
        _ => return None,
    })
}

fn booleans((values, nulls): (Vec<bool>, Option<NullBuffer>)) -> ArrayRef {
    let bits = BooleanBuffer::collect_bool(values.len(), |index| values[index]);
    Arc::new(BooleanArray::new(bits, nulls))
}

struct Cells<'a> {
    cells: &'a [Cell],
    text: &'a [u8],
    data_type: DataType,
}

impl Cells<'_> {
    fn numbers(&self, width: Width, mark: Choice<DecimalMark>) -> Result<ArrayRef, Cell> {
        let text = self.text;
        let mut normalized = String::new();
        let mut other = String::new();
        let mut normalize = |cell, normalized: &mut String| {
            let number = trimmed(cell, text).filter(|number| may_be_number(cell, number))?;
            number::normalize(number, mark.known().unwrap_or(DecimalMark::Point), normalized)?;
            if mark == Choice::Unneeded {
                number::normalize(number, DecimalMark::Comma, &mut other)?;
                return (other == *normalized).then_some(());
            }
            Some(())
        };
        let is_unquoted =
            |cell: Cell| cell.is_from_csv() | (cell.spelling == Spelling::JsonLiteral);
        match width {
            Width::Integer => self.array::<Int64Type>(
                |cell| {
                    number::short_integer(cell.window(text), cell.length as usize)
                        .filter(|_| is_unquoted(cell))
                },
                |cell| normalize(cell, &mut normalized).and_then(|()| number::integer(&normalized)),
            ),
            Width::Float => {
                // Until the mark is known, no byte counts as one: UTF-8 has no 0xff.
                let mark = match mark {
                    Choice::Known(DecimalMark::Point) => b'.',
                    Choice::Known(DecimalMark::Comma) => b',',
                    _ => 0xff,
                };
                self.array::<Float64Type>(
                    |cell| {
                        number::short_float(cell.window(text), cell.length as usize, mark)
                            .filter(|_| is_unquoted(cell))
                    },
                    |cell| {
                        normalize(cell, &mut normalized).and_then(|()| number::float(&normalized))
                    },
                )
            }
            Width::Decimal { scale } => self.array::<Decimal128Type>(
                |_| None,
                |cell| {
                    normalize(cell, &mut normalized)
                        .and_then(|()| number::decimal(&normalized, scale))
                },
            ),
        }
    }

    fn moments(
        &self,
        resolution: Resolution,
        has_offset: bool,
        order: Choice<DateOrder>,
    ) -> Result<ArrayRef, Cell> {
        let text = self.text;
        let quick = |cell: Cell| {
            moment::ticks(moment::iso_moment(cell.bytes(text))?, resolution, has_offset)
        };
        let thorough = |cell: Cell| {
            let date = trimmed(cell, text).filter(|_| cell.is_from_csv())?;
            let moment = moment::local_moment(date, order.known().unwrap_or(DateOrder::DayFirst))?;
            let is_settled = order != Choice::Unneeded
                || moment::local_moment(date, DateOrder::MonthFirst) == Some(moment);
            moment::ticks(moment, resolution, has_offset).filter(|_| is_settled)
        };
        match resolution {
            Resolution::Day => self.array::<Date32Type>(
                |cell| Some(quick(cell)? as i32),
                |cell| Some(thorough(cell)? as i32),
            ),
            Resolution::Microsecond => self.array::<TimestampMicrosecondType>(quick, thorough),
            Resolution::Nanosecond => self.array::<TimestampNanosecondType>(quick, thorough),
        }
    }

    fn array<T: ArrowPrimitiveType>(
        &self,
        quick: impl Fn(Cell) -> Option<T::Native>,
        thorough: impl FnMut(Cell) -> Option<T::Native>,
    ) -> Result<ArrayRef, Cell> {
        let (values, nulls) = self.values(quick, thorough)?;
        let array = PrimitiveArray::<T>::new(values.into(), nulls);
        Ok(Arc::new(array.with_data_type(self.data_type.clone())))
    }

    /// `quick` reads the usual spelling, and `thorough` is asked about any other.
    #[inline(never)]
    fn values<T: Default + Clone>(
        &self,
        quick: impl Fn(Cell) -> Option<T>,
        mut thorough: impl FnMut(Cell) -> Option<T>,
    ) -> Result<(Vec<T>, Option<NullBuffer>), Cell> {
        let mut values = vec![T::default(); self.cells.len()];
        let mut nulls = NullBufferBuilder::new(self.cells.len());
        for (index, (value, &cell)) in values.iter_mut().zip(self.cells).enumerate() {
            if let Some(quickly_read) = quick(cell) {
                *value = quickly_read;
            } else if cell.is_null()
                || cell.is_from_csv() && cell.bytes(self.text).trim_ascii().is_empty()
            {
                nulls.append_n_non_nulls(index - nulls.len());
                nulls.append_null();
            } else {
                *value = thorough(cell).ok_or(cell)?;
            }
        }
        nulls.append_n_non_nulls(self.cells.len() - nulls.len());
        Ok((values, nulls.finish()))
    }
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

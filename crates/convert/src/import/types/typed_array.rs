//! Cells read as one kind that is not text.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{ArrayRef, BooleanArray, PrimitiveArray, new_null_array};
use arrow_buffer::{BooleanBuffer, NullBuffer, NullBufferBuilder};
use arrow_schema::DataType;

use super::cell::Cell;
use super::classify::{Rules, boolean, classify, may_be_number, trimmed};
use super::kind::{Choice, Kind, Resolution, Width};
use super::{moment, number};
use crate::import::options::{DateOrder, DecimalMark};

/// The array, or the first cell that does not fit. `None` if the kind is stored as text.
pub fn typed_array(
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
        Kind::Boolean => column
            .values(|cell| lower_case_boolean(cell, text), |cell| boolean(cell, text))
            .map(booleans),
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

/// Has no branch on the value, which would be mispredicted.
#[inline(always)]
fn lower_case_boolean(cell: Cell, text: &[u8]) -> Option<bool> {
    let is_true = (cell.length == 4) & (cell.window(text) == b"true");
    let is_false = (cell.length == 5) & (cell.window(text) == b"false");
    ((is_true | is_false) & cell.may_be_literal()).then_some(is_true)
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

        match width {
            Width::Integer => self.array::<Int64Type>(
                |cell| {
                    number::short_integer(cell.window(text), cell.length as usize)
                        .or_else(|| number::long_integer(cell.bytes(text)))
                        .filter(|_| cell.may_be_literal())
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
                            .or_else(|| {
                                (mark == b'.').then(|| number::long_float(cell.bytes(text)))?
                            })
                            .filter(|_| cell.may_be_literal())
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

//! Fitting one filter to each of many files, which may lack columns, take them from their folders,
//! or store them in other time zones and units.

use std::convert::Infallible;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use lamella_value_text::calendar::{SECOND, nanoseconds};
use lamella_value_text::parse::{self, Moment};

use super::logic::rows_where;
use super::position::Position;
use super::values::values_where;
use crate::column::Column;
use crate::error::Error;
use crate::filter::{Filter, Test};
use crate::key::value_type;
use crate::literal::Literal;

impl Filter {
    /// The same filter, with each test replaced by what `replace` gives for it, if anything.
    pub fn replace_tests<E>(
        &self,
        replace: &impl Fn(&Column, &Test) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        let in_each = |parts: &[Self]| -> Result<Vec<Self>, E> {
            parts.iter().map(|part| part.replace_tests(replace)).collect()
        };
        Ok(match self {
            Self::Constant(_) => self.clone(),
            Self::Test(column, test) => replace(column, test)?.unwrap_or_else(|| self.clone()),
            Self::Not(inner) => !inner.replace_tests(replace)?,
            Self::IsTrue(inner) => inner.replace_tests(replace)?.is_true(),
            Self::And(parts) => Self::And(in_each(parts)?),
            Self::Or(parts) => Self::Or(in_each(parts)?),
        })
    }

    /// The filter for a file that lacks the columns for which `is_missing` holds: they are null.
    pub fn with_nulls(&self, is_missing: impl Fn(&Column) -> bool) -> Self {
        let Ok(filter) = self.replace_tests::<Infallible>(&|column, test| {
            Ok(is_missing(column).then(|| Self::Constant(test.outcome_for_null())))
        });
        filter
    }

    /// The filter for a file in which some columns are constant, as a partition's are. The first
    /// row of `constants` gives their names and values.
    ///
    /// A folder's name has no type. So a constant that is text is compared as a number with a
    /// number, and as a moment with a date or a timestamp: `month=01` passes `month = 1`.
    pub fn with_constants(&self, constants: &RecordBatch) -> Result<Self, Error> {
        let schema = constants.schema_ref();
        self.replace_tests(&|column, test| {
            let Some(field) = column.find(schema.fields()) else { return Ok(None) };
            let text = constants.column_by_name(field.name()).and_then(|it| first_text(it));
            let retyped = text.and_then(|text| Some((text, type_to_compare_in(text, test)?)));
            let comes_to = |truth| match &retyped {
                Some((text, data_type)) => text_comes_to(truth, text, data_type, column, test),
                None => {
                    let rows =
                        rows_where(&Self::Test(column.clone(), test.clone()), truth, schema)?;
                    Ok(rows.evaluate(constants)?.has_true())
                }
            };
            let outcome =
                if comes_to(true)? { Some(true) } else { comes_to(false)?.then_some(false) };
            Ok(Some(Self::Constant(outcome)))
        })
    }

    /// The filter that means in every file what this one means for `schema`.
    ///
    /// A time without an offset gets the offset of its column's zone in `schema`. A number gets the
    /// unit of a duration, or the precision of a 64-bit float. Other tests stay as they are.
    pub fn pinned_to(&self, schema: &Schema) -> Result<Self, Error> {
        self.replace_tests(&|column, test| {
            let Some(field) = column.find(schema.fields()) else { return Ok(None) };
            let data_type = value_type(field.data_type());
            let pin = |literal: &Literal| {
                let pinned = match data_type {
                    DataType::Timestamp(_, Some(zone)) => with_offset(literal, zone),
                    DataType::Duration(unit) => Ok(with_unit(literal, *unit)),
                    DataType::Float64 => Ok(as_double(literal)),
                    _ => Ok(None),
                };
                let pinned = pinned.map_err(|error| Error::Literal {
                    column: column.clone(),
                    data_type: data_type.clone(),
                    literal: literal.clone(),
                    reason: error.to_string(),
                })?;
                Ok::<_, Error>(pinned.unwrap_or_else(|| literal.clone()))
            };
            let test = match test {
                Test::Compare(comparison, literal) => Test::Compare(*comparison, pin(literal)?),
                Test::In(list) => Test::In(list.iter().map(pin).collect::<Result<_, _>>()?),
                _ => return Ok(None),
            };
            Ok(Some(Self::Test(column.clone(), test)))
        })
    }
}

/// The value of the first row, if it is text and not null.
fn first_text(array: &dyn Array) -> Option<&str> {
    let (values, row) = match array.as_any_dictionary_opt() {
        _ if array.is_empty() || array.is_null(0) => return None,
        Some(dictionary) => (dictionary.values().as_ref(), dictionary.normalized_keys()[0]),
        None => (array, 0),
    };
    match values.data_type() {
        _ if values.is_null(row) => None,
        DataType::Utf8 => Some(values.as_string::<i32>().value(row)),
        DataType::LargeUtf8 => Some(values.as_string::<i64>().value(row)),
        DataType::Utf8View => Some(values.as_string_view().value(row)),
        _ => None,
    }
}

/// The type in which `test` compares a constant `text`, unless it compares it as text.
fn type_to_compare_in(text: &str, test: &Test) -> Option<DataType> {
    let literals = || test.literals().iter().filter(|literal| **literal != Literal::Null);
    let moment = |text: &str| Moment::parse(text.trim().as_bytes()).ok();
    let is_moment = |literal: &Literal| match literal {
        Literal::Date(_) | Literal::Timestamp(_) => true,
        Literal::Text(other) => moment(other).is_some() && moment(text).is_some(),
        _ => false,
    };
    literals().next()?;
    if literals().any(|literal| matches!(literal, Literal::Number(_) | Literal::Double(_))) {
        // This is exact for 38 digits on each side of the point.
        Some(DataType::Decimal256(76, 38))
    } else if literals().any(|literal| matches!(literal, Literal::Boolean(_))) {
        Some(DataType::Boolean)
    } else if literals().all(is_moment) {
        let has_offset = moment(text).is_some_and(|moment| moment.offset.is_some());
        Some(DataType::Timestamp(TimeUnit::Nanosecond, has_offset.then(|| "UTC".into())))
    } else {
        None
    }
}

/// Whether `test` comes to `truth` for the value of `data_type` that `text` spells.
fn text_comes_to(
    truth: bool,
    text: &str,
    data_type: &DataType,
    column: &Column,
    test: &Test,
) -> Result<bool, Error> {
    let field = Field::new("", data_type.clone(), false);
    let value = Literal::from(text);
    let position = Position::of(&value, &field).map_err(|_| Error::Literal {
        column: column.clone(),
        data_type: DataType::Utf8,
        literal: test.literals()[0].clone(),
        reason: format!("it has the value {value}, which is not of that kind; text in single quotes is compared as text"),
    })?;
    let key = position.into_floor();
    let values = values_where(test, truth, column, &field)?;
    Ok(values.outcome_between(Some(&key), Some(&key)) == Some(true))
}

/// `literal` with the offset that `zone` has at that time. `None` if it has an offset of its own, or
/// is no date at all, which binding will report.
fn with_offset(literal: &Literal, zone: &str) -> Result<Option<Literal>, parse::Error> {
    let text = literal.as_text().unwrap_or_default().trim();
    let Ok(moment @ Moment { offset: None, .. }) = Moment::parse(text.as_bytes()) else {
        return Ok(None);
    };
    let ahead_of_utc = moment.nanoseconds_in(None)? - moment.nanoseconds_in(Some(zone))?;
    let sign = if ahead_of_utc < 0 { '-' } else { '+' };
    let seconds = ahead_of_utc.abs() / i128::from(SECOND);
    let midnight = if moment.clock.is_none() { " 00:00" } else { "" };
    let mut pinned =
        format!("{text}{midnight}{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    if seconds % 60 != 0 {
        pinned += &format!(":{:02}", seconds % 60);
    }
    Ok(Some(Literal::Timestamp(pinned)))
}

/// `literal` as a 64-bit float, if a file of 32-bit floats would round it to something else.
fn as_double(literal: &Literal) -> Option<Literal> {
    let text = literal.as_text()?;
    let double: f64 = text.trim().parse().ok()?;
    let is_rounded = double.is_finite() && f64::from(double as f32) != double;
    is_rounded.then(|| Literal::Double(text.into()))
}

/// `literal` as a duration, if it is a number of `unit` that comes to whole nanoseconds.
fn with_unit(literal: &Literal, unit: TimeUnit) -> Option<Literal> {
    let digits_to_nanoseconds = nanoseconds(unit).ilog10() as i8;
    let count = parse::decimal(literal.as_text()?.trim(), digits_to_nanoseconds).ok()?;
    Some(Literal::duration(count.floor.to_i128().filter(|_| count.is_exact)?))
}

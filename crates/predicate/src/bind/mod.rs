//! From a [`Filter`] to the [`Predicate`] for one schema.
//!
//! Three-valued logic ends here. Binding asks "for which rows is this true?", or under a `NOT`
//! "for which is it false?", and each answer is a plain set of rows. Null rows are in neither.

mod number;
mod place;
pub(crate) mod time;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};

use self::place::Place;
use crate::condition::Values;
use crate::key::{holds_bytes, value_type};
use crate::like::Pattern;
use crate::set::Set;
use crate::{Column, Comparison, Condition, Error, Filter, Literal, Predicate, Test};

impl Filter {
    /// Looks up the names in `schema` and converts the literals to the columns' types.
    pub fn bind(&self, schema: &Schema) -> Result<Predicate, Error> {
        self.rows_where(true, schema)
    }

    /// The filter for a file that lacks the columns for which `is_missing` holds: they are null.
    pub fn with_nulls(&self, is_missing: impl Fn(&Column) -> bool) -> Self {
        let Ok(filter) = self.replace::<std::convert::Infallible>(&|column, test| {
            Ok(is_missing(column).then(|| Self::Constant(test.of_null())))
        });
        filter
    }

    /// The filter for a file in which some columns are constant, as a partition's are. The first
    /// row of `constants` gives their names and values.
    pub fn with_constants(&self, constants: &RecordBatch) -> Result<Self, Error> {
        self.replace(&|column, test| {
            if column.resolve(constants.schema_ref().fields()).is_err() {
                return Ok(None);
            }
            let test = Self::Test(column.clone(), test.clone());
            let is = |truth| {
                Ok(test.rows_where(truth, constants.schema_ref())?.evaluate(constants)?.has_true())
            };
            Ok(Some(Self::Constant(if is(true)? {
                Some(true)
            } else {
                is(false)?.then_some(false)
            })))
        })
    }

    fn replace<E>(
        &self,
        with: &impl Fn(&Column, &Test) -> Result<Option<Self>, E>,
    ) -> Result<Self, E> {
        let each =
            |parts: &[Self]| parts.iter().map(|part| part.replace(with)).collect::<Result<_, E>>();
        Ok(match self {
            Self::Constant(_) => self.clone(),
            Self::Test(column, test) => with(column, test)?.unwrap_or_else(|| self.clone()),
            Self::Not(inner) => !inner.replace(with)?,
            Self::IsTrue(inner) => inner.replace(with)?.is_true(),
            Self::And(parts) => Self::And(each(parts)?),
            Self::Or(parts) => Self::Or(each(parts)?),
        })
    }

    fn rows_where(&self, truth: bool, schema: &Schema) -> Result<Predicate, Error> {
        Ok(match self {
            Self::Constant(value) => Predicate::constant(*value == Some(truth)),
            Self::Not(inner) => inner.rows_where(!truth, schema)?,
            Self::IsTrue(inner) if truth => inner.bind(schema)?,
            Self::IsTrue(inner) => inner.bind(schema)?.complement(),
            Self::And(parts) | Self::Or(parts) => {
                let bound = parts.iter().map(|part| part.rows_where(truth, schema));
                Predicate::merge(
                    matches!(self, Self::And(_)) == truth,
                    bound.collect::<Result<_, _>>()?,
                )
            }
            Self::Test(name, test) => {
                let (column, field) = name.resolve(schema.fields())?;
                let nulls = test.of_null() == Some(truth);
                if field.data_type().is_null() {
                    return Ok(Predicate::constant(nulls));
                }
                Condition { values: test.values_where(truth, &column, field)?, column, nulls }
                    .into()
            }
        })
    }
}

impl Test {
    fn of_null(&self) -> Option<bool> {
        match self {
            Self::IsNull => Some(true),
            Self::In(list) if list.is_empty() => Some(false),
            _ => None,
        }
    }

    fn values_where(&self, truth: bool, column: &Column, field: &Field) -> Result<Values, Error> {
        let data_type = value_type(field.data_type());
        let wrong_type =
            |test| Error::Type { column: column.clone(), data_type: data_type.clone(), test };
        let keys = |comparison, literal: &Literal| match Place::of(literal, field) {
            Ok(place) => Ok(place.keys(comparison)),
            Err(reason) => Err(Error::Literal {
                column: column.clone(),
                data_type: data_type.clone(),
                literal: literal.clone(),
                reason,
            }),
        };
        let none = Values::In(Set::constant(false));
        let where_true = match self {
            Self::IsNull => none,
            Self::Compare(_, Literal::Null) => return Ok(none),
            Self::Compare(comparison, literal) => Values::In(keys(*comparison, literal)?),
            Self::In(list) => {
                let known = list.iter().filter(|literal| **literal != Literal::Null);
                let sets: Vec<_> =
                    known.map(|item| keys(Comparison::Eq, item)).collect::<Result<_, _>>()?;
                // Any value might equal the NULL, so the test is never false.
                if sets.len() < list.len() && !truth {
                    return Ok(none);
                }
                Values::In(Set::shared_by(1, sets))
            }
            Self::Like { .. } if !holds_bytes(data_type) => return Err(wrong_type("LIKE")),
            Self::Like { pattern, escape, ignore_case } => {
                let pattern = Pattern::new(pattern, *escape, *ignore_case)?;
                pattern.as_set().map_or_else(|| Values::Like(pattern.into(), true), Values::In)
            }
            Self::Intersects(area) => match data_type {
                DataType::Binary | DataType::LargeBinary | DataType::BinaryView => {
                    Values::Intersects(crate::geospatial::Search::new(*area, field)?, true)
                }
                _ => return Err(wrong_type("a bounding box")),
            },
        };
        Ok(if truth { where_true } else { where_true.complement() })
    }
}

//! Three-valued logic ends here.
//!
//! Binding asks "for which rows is this true?", or under a `NOT` "for which is it false?". Each
//! answer is a plain set of rows, and the rows for which the filter is null are in neither.

use arrow_schema::Schema;

use super::values::values_where;
use crate::condition::Condition;
use crate::error::Error;
use crate::filter::Filter;
use crate::predicate::Predicate;

impl Filter {
    /// Looks up the names in `schema` and converts the literals to the columns' types.
    pub fn bind(&self, schema: &Schema) -> Result<Predicate, Error> {
        rows_where(self, true, schema)
    }
}

/// The rows for which `filter` comes to `truth`.
pub(super) fn rows_where(
    filter: &Filter,
    truth: bool,
    schema: &Schema,
) -> Result<Predicate, Error> {
    let of_each = |parts: &[Filter]| -> Result<Vec<Predicate>, Error> {
        parts.iter().map(|part| rows_where(part, truth, schema)).collect()
    };
    Ok(match filter {
        Filter::Constant(value) => Predicate::constant(*value == Some(truth)),
        Filter::Not(inner) => rows_where(inner, !truth, schema)?,
        Filter::IsTrue(inner) if truth => inner.bind(schema)?,
        Filter::IsTrue(inner) => inner.bind(schema)?.complement(),
        // AND is true where all its parts are, and false where any is. OR is the other way round.
        Filter::And(parts) => Predicate::merge(truth, of_each(parts)?),
        Filter::Or(parts) => Predicate::merge(!truth, of_each(parts)?),
        Filter::Test(name, test) => {
            let (column, field) = name.resolve(schema.fields())?;
            let keeps_nulls = test.outcome_for_null() == Some(truth);
            if field.data_type().is_null() {
                return Ok(Predicate::constant(keeps_nulls));
            }
            let values = values_where(test, truth, &column, field)?;
            Condition::new(column, values, keeps_nulls).into()
        }
    })
}

//! The values of a column that pass one test.

use arrow_schema::Field;

use super::bytes::check_pattern;
use super::position::Position;
use crate::column::Column;
use crate::condition::ValueTest;
use crate::error::Error;
use crate::filter::Test;
use crate::geospatial::BoxSearch;
use crate::key::{holds_bytes, holds_variable_binary, value_type};
use crate::like::Pattern;
use crate::literal::Literal;
use crate::set::KeySet;

/// The values of `field` for which `test` comes to `truth`. Errors call the field `column`.
pub(super) fn values_where(
    test: &Test,
    truth: bool,
    column: &Column,
    field: &Field,
) -> Result<ValueTest, Error> {
    let data_type = value_type(field.data_type());
    let wrong_type =
        |test| Error::Type { column: column.clone(), data_type: data_type.clone(), test };
    let wrong_literal = |literal: &Literal, reason| Error::Literal {
        column: column.clone(),
        data_type: data_type.clone(),
        literal: literal.clone(),
        reason,
    };
    let position =
        |literal| Position::of(literal, field).map_err(|reason| wrong_literal(literal, reason));
    let no_value = ValueTest::In(KeySet::constant(false));

    let where_true = match test {
        Test::IsNull => no_value,
        Test::Compare(_, Literal::Null) => return Ok(no_value),
        Test::Compare(comparison, literal) => ValueTest::In(position(literal)?.keys(*comparison)),
        Test::In(list) => {
            let mut keys = Vec::with_capacity(list.len());
            for literal in list.iter().filter(|literal| **literal != Literal::Null) {
                keys.extend(position(literal)?.into_exact_key());
            }
            // Any value might equal a NULL in the list, so the test is then never false.
            if !truth && list.contains(&Literal::Null) {
                return Ok(no_value);
            }
            ValueTest::In(KeySet::of_keys(keys))
        }
        Test::Like { .. } if !holds_bytes(data_type) => return Err(wrong_type("LIKE")),
        Test::Like { pattern, escape, ignore_case } => {
            check_pattern(pattern, field).map_err(|why| wrong_literal(&pattern.into(), why))?;
            let pattern = Pattern::new(pattern, *escape, *ignore_case)?;
            match pattern.as_set() {
                Some(set) => ValueTest::In(set),
                None => ValueTest::Like { pattern: pattern.into(), is_negated: false },
            }
        }
        Test::Intersects(area) if holds_variable_binary(data_type) => {
            ValueTest::Intersects { search: BoxSearch::new(*area, field)?, is_negated: false }
        }
        Test::Intersects(_) => return Err(wrong_type("a bounding box")),
    };
    Ok(if truth { where_true } else { where_true.complement() })
}

//! Filters from SQL, or from the tree that `_filters.py` makes of pyarrow's tuples.

use lamella::predicate::{Column, Comparison, Literal, Test};
use lamella::{Filter, col};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyString};

use crate::error::{Result, argument};

/// A tree is SQL text, `(word, trees)` for `and`, `or` and `not`, or `(column, operator, values)`.
pub fn from_tree(tree: &Bound<'_, PyAny>) -> Result<Filter> {
    if let Ok(sql) = tree.cast::<PyString>() {
        return Ok(sql.to_str()?.parse()?);
    }
    if tree.len()? == 2 {
        let (word, operands): (String, Vec<Bound<'_, PyAny>>) = tree.extract()?;
        let operands = operands.iter().map(from_tree).collect::<Result<_>>()?;
        return match word.as_str() {
            "and" => Ok(Filter::And(operands)),
            "or" => Ok(Filter::Or(operands)),
            // Unlike SQL's, it keeps the rows for which its operand is null.
            "not" => Ok(!Filter::And(operands).is_true()),
            _ => Err(argument(format!("{word:?} does not combine filters"))),
        };
    }
    let (name, operator, values): (String, String, Vec<Bound<'_, PyAny>>) = tree.extract()?;
    let values = values.iter().map(literal).collect::<Result<_>>()?;
    test(col(name), &operator, values)
}

fn test(column: Column, operator: &str, mut values: Vec<Literal>) -> Result<Filter> {
    let comparison = match operator {
        "in" => return Ok(Filter::Test(column, Test::In(values))),
        "is null" => return Ok(column.is_null()),
        "=" | "==" => Comparison::Eq,
        "!=" => Comparison::NotEq,
        "<" => Comparison::Lt,
        "<=" => Comparison::LtEq,
        ">" => Comparison::Gt,
        ">=" => Comparison::GtEq,
        _ => return Err(argument(format!("{operator:?} is not an operator"))),
    };
    let value = values.pop().unwrap_or(Literal::Null);
    Ok(Filter::Test(column, Test::Compare(comparison, value)))
}

/// Converts a `_filters.Value`.
fn literal(value: &Bound<'_, PyAny>) -> Result<Literal> {
    if value.is_none() {
        return Ok(Literal::Null);
    }
    if let Ok(boolean) = value.cast::<PyBool>() {
        return Ok(boolean.is_true().into());
    }
    if value.is_instance_of::<PyInt>() {
        return Ok(match value.extract::<i64>() {
            Ok(small) => small.into(),
            Err(_) => Literal::Number(value.str()?.to_str()?.into()),
        });
    }
    if let Ok(float) = value.cast::<PyFloat>() {
        return Ok(float.value().into());
    }
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_str()?.into());
    }
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().into());
    }
    let (kind, text): (String, String) = value.extract()?;
    match kind.as_str() {
        "number" => Ok(Literal::Number(text)),
        "date" => Ok(Literal::Date(text)),
        "timestamp" => Ok(Literal::Timestamp(text)),
        "duration" => Ok(Literal::Duration(text)),
        _ => Err(argument(format!("a filter has no values of the kind {kind:?}"))),
    }
}

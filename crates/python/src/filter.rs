//! Filters from SQL, or from the tree that `_filters.py` makes of pyarrow's tuples.

use lamella::predicate::{Comparison, Literal, Test};
use lamella::{Filter, col};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{Result, argument};

#[derive(FromPyObject)]
pub enum Tree {
    Sql(String),
    /// `and`, `or` or `not`, and its operands.
    Logic(String, Vec<Tree>),
    /// A column, an operator and its values.
    Test(String, String, Vec<Option<Value>>),
}

#[derive(FromPyObject)]
pub enum Value {
    Boolean(bool),
    Text(String),
    Bytes(PyBackedBytes),
    Number {
        #[pyo3(attribute)]
        digits: String,
    },
}

impl Tree {
    pub fn into_filter(self) -> Result<Filter> {
        Ok(match self {
            Self::Sql(text) => text.parse()?,
            Self::Logic(word, parts) => {
                let parts = parts.into_iter().map(Self::into_filter).collect::<Result<_>>()?;
                match word.as_str() {
                    "and" => Filter::And(parts),
                    "or" => Filter::Or(parts),
                    // Unlike SQL's, it keeps the rows for which its operand is null.
                    _ => !Filter::And(parts).is_true(),
                }
            }
            Self::Test(column, operator, values) => {
                let mut values: Vec<_> = values.into_iter().map(literal).collect();
                let mut compare = |how| Test::Compare(how, values.pop().unwrap_or(Literal::Null));
                let test = match operator.as_str() {
                    "=" | "==" => compare(Comparison::Eq),
                    "!=" => compare(Comparison::NotEq),
                    "<" => compare(Comparison::Lt),
                    "<=" => compare(Comparison::LtEq),
                    ">" => compare(Comparison::Gt),
                    ">=" => compare(Comparison::GtEq),
                    "in" => Test::In(values),
                    "is null" => Test::IsNull,
                    _ => return Err(argument(format!("{operator:?} is not an operator"))),
                };
                Filter::Test(col(column), test)
            }
        })
    }
}

fn literal(value: Option<Value>) -> Literal {
    value.map_or(Literal::Null, |value| match value {
        Value::Boolean(value) => value.into(),
        Value::Text(text) => text.into(),
        Value::Bytes(bytes) => bytes[..].into(),
        Value::Number { digits } => Literal::Number(digits),
    })
}

//! The names and literals in `sqlparser`'s tree.

use lamella_value_text::parse::{Moment, hexadecimal};
use sqlparser::ast::{
    DataType, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, Interval, TimezoneInfo,
    UnaryOperator, Value,
};

use super::interval::duration;
use crate::column::Column;
use crate::error::Error;
use crate::geospatial::BoundingBox;
use crate::literal::Literal;

pub(super) fn unsupported(expr: &Expr, reason: impl Into<String>) -> Error {
    Error::Unsupported { text: expr.to_string(), reason: reason.into() }
}

/// The column that `expr` names, if it is a name.
pub(super) fn as_column(expr: &Expr) -> Option<Column> {
    let names: &[Ident] = match expr {
        Expr::Nested(inner) => return as_column(inner),
        Expr::Identifier(name) => std::slice::from_ref(name),
        Expr::CompoundIdentifier(names) => names,
        _ => return None,
    };
    Some(Column { path: names.iter().map(|name| name.value.clone()).collect() })
}

pub(super) fn column(expr: &Expr) -> Result<Column, Error> {
    as_column(expr).ok_or_else(|| {
        unsupported(expr, "a column's name belongs here, in double quotes if it is unusual")
    })
}

pub(super) fn literal(expr: &Expr) -> Result<Literal, Error> {
    let not_literal =
        || unsupported(expr, "a literal belongs here; text and dates go in single quotes");
    match expr {
        Expr::Nested(inner) => literal(inner),
        Expr::Value(value) => bare_literal(&value.value).ok_or_else(not_literal),
        Expr::UnaryOp { op, expr } => match (op, literal(expr)?) {
            (UnaryOperator::Plus, number @ Literal::Number(_)) => Ok(number),
            (UnaryOperator::Minus, Literal::Number(digits)) => match digits.strip_prefix('-') {
                Some(positive) => Ok(Literal::Number(positive.into())),
                None => Ok(Literal::Number(format!("-{digits}"))),
            },
            _ => Err(not_literal()),
        },
        Expr::TypedString(typed) => typed_literal(expr, &typed.data_type, &typed.value.value),
        Expr::Cast { expr: inner, data_type, format: None, .. } => match &**inner {
            Expr::Value(value) => typed_literal(expr, data_type, &value.value),
            _ => Err(not_literal()),
        },
        Expr::Interval(interval) => interval_literal(interval).ok_or_else(|| {
            let reason = "a length of time looks like INTERVAL '90 minutes', in units up to weeks";
            unsupported(expr, reason)
        }),
        _ => Err(not_literal()),
    }
}

fn bare_literal(value: &Value) -> Option<Literal> {
    match value {
        Value::Null => Some(Literal::Null),
        Value::Boolean(value) => Some(Literal::Boolean(*value)),
        Value::Number(digits, _) => Some(Literal::Number(digits.clone())),
        Value::SingleQuotedString(text) => Some(Literal::Text(text.clone())),
        Value::HexStringLiteral(digits) => hexadecimal(digits).map(Literal::Bytes),
        _ => None,
    }
}

/// `DATE '2024-01-31'` and the like. A type that would change the value is refused.
fn typed_literal(whole: &Expr, data_type: &DataType, value: &Value) -> Result<Literal, Error> {
    let refusal = || unsupported(whole, "write the bare value, which takes the type of its column");
    let Value::SingleQuotedString(text) = value else { return Err(refusal()) };
    let is_date = Moment::parse(text.trim().as_bytes()).is_ok_and(|moment| moment.clock.is_none());
    match data_type {
        DataType::Date if is_date => Ok(Literal::Date(text.clone())),
        DataType::Timestamp(None, _) => Ok(Literal::Timestamp(text.clone())),
        DataType::Time(None, TimezoneInfo::None) | DataType::Uuid => {
            Ok(Literal::Text(text.clone()))
        }
        DataType::Double(_) | DataType::DoublePrecision => Ok(Literal::Double(text.clone())),
        // NaN and the infinities are the same in every type of float.
        DataType::Float(_) | DataType::Real if !text.contains(char::is_numeric) => {
            Ok(Literal::Text(text.clone()))
        }
        _ => Err(refusal()),
    }
}

fn interval_literal(interval: &Interval) -> Option<Literal> {
    let value = literal(&interval.value).ok()?;
    match (&interval.leading_field, &interval.last_field) {
        (None, None) => duration(value.as_text()?),
        (Some(unit), None) => duration(&format!("{} {unit}", value.as_text()?)),
        _ => None,
    }
}

/// The character after `ESCAPE`.
pub(super) fn escape_character(expr: &Expr) -> Result<char, Error> {
    let parsed = if let Literal::Text(text) = literal(expr)? { text.parse().ok() } else { None };
    parsed.ok_or_else(|| unsupported(expr, "ESCAPE takes one character"))
}

pub(super) fn envelope(expr: &Expr) -> Result<BoundingBox, Error> {
    let number = |edge| match literal(edge) {
        Ok(Literal::Number(digits)) => digits.parse().ok(),
        _ => None,
    };
    match arguments_of(expr, "ST_MakeEnvelope").map(|edges| edges.map(number)) {
        Some([Some(xmin), Some(ymin), Some(xmax), Some(ymax)]) => {
            Ok(BoundingBox { xmin, ymin, xmax, ymax })
        }
        _ => Err(unsupported(expr, "a box is ST_MakeEnvelope(xmin, ymin, xmax, ymax)")),
    }
}

/// The arguments, if `expr` calls the function `name` with `N` of them.
pub(super) fn arguments_of<'a, const N: usize>(
    expr: &'a Expr,
    name: &str,
) -> Option<[&'a Expr; N]> {
    let Expr::Function(function) = expr else { return None };
    let FunctionArguments::List(list) = &function.args else { return None };
    if !function.name.to_string().eq_ignore_ascii_case(name) {
        return None;
    }
    let arguments = list.args.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(expr),
        _ => None,
    });
    arguments.collect::<Option<Vec<_>>>()?.try_into().ok()
}

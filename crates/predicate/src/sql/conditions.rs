//! From `sqlparser`'s tree to a [`Filter`].

use sqlparser::ast::{BinaryOperator, Expr, InTarget, UnaryOperator};

use super::operands::{
    arguments_of, as_column, column, envelope, escape_character, literal, unsupported,
};
use crate::column::Column;
use crate::error::Error;
use crate::filter::{Comparison, Filter, Test};
use crate::literal::Literal;

const TESTS: &str = "the tests are =, !=, <, <=, >, >=, BETWEEN, IN, IS NULL, LIKE and ILIKE";

pub(super) fn filter(expr: &Expr) -> Result<Filter, Error> {
    let negate_if = |is_negated: bool, filter: Filter| if is_negated { !filter } else { filter };
    Ok(match expr {
        Expr::Nested(inner) => filter(inner)?,
        Expr::UnaryOp { op: UnaryOperator::Not, expr } => !filter(expr)?,
        Expr::BinaryOp { op: op @ BinaryOperator::And, .. } => Filter::And(chain(expr, op)?),
        Expr::BinaryOp { op: op @ BinaryOperator::Or, .. } => Filter::Or(chain(expr, op)?),
        Expr::BinaryOp { left, op, right } => compare(expr, left, op, right)?,
        Expr::IsNull(inner) => column(inner)?.is_null(),
        Expr::IsNotNull(inner) => column(inner)?.is_not_null(),
        Expr::IsTrue(inner) => before_is(expr, inner)?.is_true(),
        Expr::IsNotTrue(inner) => !before_is(expr, inner)?.is_true(),
        Expr::IsFalse(inner) => (!before_is(expr, inner)?).is_true(),
        Expr::IsNotFalse(inner) => !(!before_is(expr, inner)?).is_true(),
        Expr::IsDistinctFrom(left, right) => !is_not_distinct(column(left)?, literal(right)?),
        Expr::IsNotDistinctFrom(left, right) => is_not_distinct(column(left)?, literal(right)?),
        Expr::Between { expr: value, negated, low, high } => {
            let from_low = compare(expr, value, &BinaryOperator::GtEq, low)?;
            let to_high = compare(expr, value, &BinaryOperator::LtEq, high)?;
            negate_if(*negated, from_low.and(to_high))
        }
        Expr::In { expr, target: InTarget::List(list), negated, .. } => {
            let column = column(expr)?;
            let list = list.iter().map(literal).collect::<Result<_, _>>()?;
            negate_if(*negated, Filter::Test(column, Test::In(list)))
        }
        Expr::Like { negated, any: false, expr: value, pattern, escape_char }
        | Expr::ILike { negated, any: false, expr: value, pattern, escape_char } => {
            if let Some(advice) = advice_on_case(value, *negated, pattern) {
                return Err(unsupported(expr, advice));
            }
            let escape = escape_char.as_deref().map(escape_character).transpose()?;
            let ignore_case = matches!(expr, Expr::ILike { .. });
            let Literal::Text(pattern) = literal(pattern)? else {
                return Err(unsupported(pattern, "a pattern is text in single quotes"));
            };
            let like = Test::Like { pattern, escape, ignore_case };
            negate_if(*negated, Filter::Test(column(value)?, like))
        }
        Expr::Identifier(_) | Expr::CompoundIdentifier(_) => column(expr)?.eq(true),
        Expr::Value(_) => match literal(expr)? {
            Literal::Null => Filter::Constant(None),
            Literal::Boolean(value) => Filter::Constant(Some(value)),
            _ => return Err(unsupported(expr, "it is not a condition")),
        },
        _ => match arguments_of(expr, "ST_Intersects_Extent") {
            Some([geometry, area]) => column(geometry)?.intersects(envelope(area)?),
            None => return Err(unsupported(expr, TESTS)),
        },
    })
}

/// The condition before `IS TRUE` and its kin. Without parentheses, a long `a IS TRUE IS TRUE …`
/// would nest past the parser's limit on depth.
fn before_is(whole: &Expr, operand: &Expr) -> Result<Filter, Error> {
    match operand {
        Expr::Nested(_)
        | Expr::Identifier(_)
        | Expr::CompoundIdentifier(_)
        | Expr::BinaryOp { .. } => filter(operand),
        _ => Err(unsupported(whole, "put what comes before IS in parentheses")),
    }
}

/// The operands of `a op b op c`, which the parser nests to the left.
fn chain(mut expr: &Expr, operator: &BinaryOperator) -> Result<Vec<Filter>, Error> {
    let mut operands = Vec::new();
    while let Expr::BinaryOp { left, op, right } = expr
        && op == operator
    {
        operands.push(&**right);
        expr = left;
    }
    operands.push(expr);
    operands.into_iter().rev().map(filter).collect()
}

fn is_not_distinct(column: Column, value: Literal) -> Filter {
    if value == Literal::Null { column.is_null() } else { column.eq(value).is_true() }
}

/// The comparison that `operator` stands for, and the one that holds if its sides are swapped.
fn comparisons(operator: &BinaryOperator) -> Option<(Comparison, Comparison)> {
    use Comparison::{Eq, Gt, GtEq, Lt, LtEq, NotEq};
    match operator {
        BinaryOperator::Eq => Some((Eq, Eq)),
        BinaryOperator::NotEq => Some((NotEq, NotEq)),
        BinaryOperator::Lt => Some((Lt, Gt)),
        BinaryOperator::LtEq => Some((LtEq, GtEq)),
        BinaryOperator::Gt => Some((Gt, Lt)),
        BinaryOperator::GtEq => Some((GtEq, LtEq)),
        _ => None,
    }
}

fn compare(whole: &Expr, left: &Expr, op: &BinaryOperator, right: &Expr) -> Result<Filter, Error> {
    let (forward, swapped) = comparisons(op).ok_or_else(|| unsupported(whole, TESTS))?;
    if let Expr::BinaryOp { op: first, right: middle, .. } = left
        && comparisons(first).is_some()
    {
        let advice = format!("comparisons do not chain; type {left} AND {middle} {op} {right}");
        return Err(unsupported(whole, advice));
    }
    match (as_column(left), as_column(right)) {
        (Some(_), Some(_)) => {
            Err(unsupported(whole, "both sides name a column; text goes in single quotes"))
        }
        (Some(column), _) => Ok(Filter::Test(column, Test::Compare(forward, literal(right)?))),
        (_, Some(column)) => Ok(Filter::Test(column, Test::Compare(swapped, literal(left)?))),
        (None, None) => Err(unsupported(whole, advice_without_column(left, forward, right))),
    }
}

/// What to type in place of a comparison in which neither side is a column.
fn advice_without_column(left: &Expr, comparison: Comparison, right: &Expr) -> String {
    if let Comparison::Eq | Comparison::NotEq = comparison {
        let is_negated = comparison == Comparison::NotEq;
        let advice = advice_on_case(left, is_negated, right);
        if let Some(advice) = advice.or_else(|| advice_on_case(right, is_negated, left)) {
            return advice;
        }
    }
    if matches!(left, Expr::Function(_)) || matches!(right, Expr::Function(_)) {
        return "a filter has no functions; test the column itself, \
            as in day BETWEEN '2024-01-01' AND '2024-12-31' or name LIKE 'ab%'"
            .into();
    }
    "one side must be a bare column; a name with spaces or signs goes in double quotes".into()
}

/// What to type in place of a test of `lower(column)` or `upper(column)`, if `operand` is one.
fn advice_on_case(operand: &Expr, is_negated: bool, text: &Expr) -> Option<String> {
    let [name] = arguments_of(operand, "lower").or_else(|| arguments_of(operand, "upper"))?;
    let operator = if is_negated { "NOT ILIKE" } else { "ILIKE" };
    Some(format!("a filter has no functions; to ignore case, type {name} {operator} {text}"))
}

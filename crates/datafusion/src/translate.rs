//! DataFusion's expressions as Lamella's filters, where the two mean the same.

use datafusion::arrow::array::AsArray;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::{DataType, Schema};
use datafusion::common::ScalarValue;
use datafusion::logical_expr::Operator;
use datafusion::physical_expr::PhysicalExprRef;
use datafusion::physical_expr::expressions::{
    self, BinaryExpr, InListExpr, IsNotNullExpr, IsNullExpr, LikeExpr, NotExpr,
};
use lamella::Filter;
use lamella::predicate::{Column, Comparison, Literal, Test};

use crate::leaves::field_path;

/// A filter that keeps every row that an expression keeps.
pub(crate) struct Translation {
    pub(crate) filter: Filter,
    /// Whether it is also true, false and null on just the same rows.
    pub(crate) is_exact: bool,
}

/// What Lamella can do of `expr` on a file that has `schema`, if anything.
pub(crate) fn translate(expr: &PhysicalExprRef, schema: &Schema) -> Option<Translation> {
    let translation = Translator { schema }.any(expr)?;
    // Lamella refuses what it cannot compare exactly, such as a date too far out to have a text.
    translation.filter.bind(schema).is_ok().then_some(translation)
}

struct Translator<'a> {
    schema: &'a Schema,
}

fn exact(filter: Filter) -> Option<Translation> {
    Some(Translation { filter, is_exact: true })
}

fn negated_if(is_negated: bool, filter: Filter) -> Filter {
    if is_negated { !filter } else { filter }
}

impl Translator<'_> {
    fn any(&self, expr: &PhysicalExprRef) -> Option<Translation> {
        if let Some(binary) = expr.downcast_ref::<BinaryExpr>() {
            return self.binary(binary);
        }
        if let Some(list) = expr.downcast_ref::<InListExpr>() {
            return self.in_list(list);
        }
        if let Some(like) = expr.downcast_ref::<LikeExpr>() {
            return self.like(like);
        }
        if let Some(not) = expr.downcast_ref::<NotExpr>() {
            return exact(!self.any(not.arg()).filter(|inner| inner.is_exact)?.filter);
        }
        if let Some(is_null) = expr.downcast_ref::<IsNullExpr>() {
            return exact(Filter::Test(self.column(is_null.arg())?.0, Test::IsNull));
        }
        if let Some(is_not_null) = expr.downcast_ref::<IsNotNullExpr>() {
            return exact(!Filter::Test(self.column(is_not_null.arg())?.0, Test::IsNull));
        }
        if let Some(ScalarValue::Boolean(value)) = constant(expr) {
            return exact(Filter::Constant(*value));
        }
        let (column, _) = self.column(expr).filter(|(_, it)| **it == DataType::Boolean)?;
        exact(Filter::Test(column, Test::Compare(Comparison::Eq, Literal::Boolean(true))))
    }

    fn binary(&self, binary: &BinaryExpr) -> Option<Translation> {
        let left = binary.left();
        let right = binary.right();
        match *binary.op() {
            Operator::And => match (self.any(left), self.any(right)) {
                (Some(left), Some(right)) => Some(joined(left, right, Filter::and)),
                (one, other) => Some(Translation { is_exact: false, ..one.or(other)? }),
            },
            Operator::Or => Some(joined(self.any(left)?, self.any(right)?, Filter::or)),
            operator if constant(left).is_some() => self.comparison(right, operator.swap()?, left),
            operator => self.comparison(left, operator, right),
        }
    }

    fn comparison(
        &self,
        column: &PhysicalExprRef,
        operator: Operator,
        value: &PhysicalExprRef,
    ) -> Option<Translation> {
        let comparison = match operator {
            Operator::Eq => Comparison::Eq,
            Operator::NotEq => Comparison::NotEq,
            Operator::Lt => Comparison::Lt,
            Operator::LtEq => Comparison::LtEq,
            Operator::Gt => Comparison::Gt,
            Operator::GtEq => Comparison::GtEq,
            _ => return None,
        };
        let (column, data_type) = self.column(column)?;
        let value = literal(constant(value)?, data_type)?;
        if data_type.is_floating() {
            let filter = around_float(column, comparison, value)?;
            return Some(Translation { filter, is_exact: false });
        }
        exact(Filter::Test(column, Test::Compare(comparison, value)))
    }

    fn in_list(&self, list: &InListExpr) -> Option<Translation> {
        let (column, data_type) = self.column(list.expr()).filter(|(_, it)| !it.is_floating())?;
        let values = list.list().iter().map(|value| literal(constant(value)?, data_type));
        let values: Vec<_> = values.collect::<Option<_>>().filter(|_| !list.is_empty())?;
        exact(negated_if(list.negated(), Filter::Test(column, Test::In(values))))
    }

    /// `ILIKE` is left to DataFusion, which folds case in its own way. So is a pattern with a
    /// backslash, which escapes there even at the pattern's end.
    fn like(&self, like: &LikeExpr) -> Option<Translation> {
        let (column, _) = self.column(like.expr()).filter(|(_, it)| it.is_string())?;
        let pattern = constant(like.pattern())?.try_as_str()??;
        if like.case_insensitive() || pattern.contains('\\') {
            return None;
        }
        let test = Test::Like { pattern: pattern.to_owned(), escape: None, ignore_case: false };
        exact(negated_if(like.negated(), Filter::Test(column, test)))
    }

    /// The column that `expr` is, and the type of its values.
    fn column(&self, expr: &PhysicalExprRef) -> Option<(Column, &DataType)> {
        let (path, data_type) = field_path(expr, self.schema)?;
        Some((Column { path }, value_type(data_type)))
    }
}

fn joined(
    left: Translation,
    right: Translation,
    join: fn(Filter, Filter) -> Filter,
) -> Translation {
    let is_exact = left.is_exact && right.is_exact;
    Translation { filter: join(left.filter, right.filter), is_exact }
}

/// DataFusion tells the two zeros apart, and puts a NaN with a minus sign below every number.
/// Lamella does neither, so its filter keeps those rows, and DataFusion has the last word on them.
fn around_float(column: Column, comparison: Comparison, value: Literal) -> Option<Filter> {
    let test = |comparison, value| Filter::Test(column.clone(), Test::Compare(comparison, value));
    match comparison {
        Comparison::Eq => Some(test(Comparison::Eq, value)),
        Comparison::Gt | Comparison::GtEq => Some(test(Comparison::GtEq, value)),
        Comparison::Lt | Comparison::LtEq => {
            Some(test(Comparison::LtEq, value).or(test(Comparison::Eq, f64::NAN.into())))
        }
        Comparison::NotEq => None,
    }
}

fn constant(expr: &PhysicalExprRef) -> Option<&ScalarValue> {
    Some(expr.downcast_ref::<expressions::Literal>()?.value())
}

fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, entries) => entries,
        other => other,
    }
}

/// `value` as a literal for a column of `data_type`.
fn literal(value: &ScalarValue, data_type: &DataType) -> Option<Literal> {
    if let ScalarValue::Dictionary(_, entry) = value {
        return literal(entry, data_type);
    }
    if value.is_null() {
        return Some(Literal::Null);
    }
    if data_type.is_string() {
        return Some(Literal::Text(value.try_as_str()??.to_owned()));
    }
    if value.data_type() != *data_type {
        return None;
    }
    match value {
        ScalarValue::Boolean(value) => Some((*value).into()),
        ScalarValue::Float32(Some(value)) if value.is_finite() => Some((*value).into()),
        ScalarValue::Float64(Some(value)) if value.is_finite() => Some((*value).into()),
        ScalarValue::Binary(bytes)
        | ScalarValue::LargeBinary(bytes)
        | ScalarValue::BinaryView(bytes)
        | ScalarValue::FixedSizeBinary(_, bytes) => Some(bytes.clone().into()),
        ScalarValue::Date32(_) => as_text(value).map(Literal::Date),
        _ if data_type.is_integer() || data_type.is_decimal() => {
            as_text(value).map(Literal::Number)
        }
        _ => timestamp(value),
    }
}

/// A moment is written in UTC, since a zone's offset may have seconds that its text leaves out.
fn timestamp(value: &ScalarValue) -> Option<Literal> {
    let DataType::Timestamp(unit, zone) = value.data_type() else { return None };
    let count = value.cast_to(&DataType::Int64).ok()?;
    let in_utc = as_text(&count.cast_to(&DataType::Timestamp(unit, None)).ok()?)?;
    Some(Literal::Timestamp(if zone.is_some() { in_utc + "Z" } else { in_utc }))
}

fn as_text(value: &ScalarValue) -> Option<String> {
    let text = cast(&value.to_array().ok()?, &DataType::Utf8).ok()?;
    Some(text.as_string::<i32>().iter().next()??.to_owned())
}

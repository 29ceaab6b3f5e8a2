//! A filter as SQL, which parses back to the same filter.

use std::fmt::{self, Display, Formatter};

use crate::column::Column;
use crate::filter::{Comparison, Filter, Test};
use crate::geospatial::BoundingBox;
use crate::literal::Literal;

impl Display for Filter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => Literal::from(*value).fmt(f),
            Self::Test(column, test) => write_test(column, test, f),
            Self::Not(inner) => write!(f, "NOT ({inner})"),
            Self::IsTrue(inner) => write!(f, "({inner}) IS TRUE"),
            Self::And(parts) if parts.is_empty() => f.write_str("TRUE"),
            Self::Or(parts) if parts.is_empty() => f.write_str("FALSE"),
            Self::And(parts) => write_operands(parts, " AND ", f),
            Self::Or(parts) => write_operands(parts, " OR ", f),
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Eq => "=",
            Self::NotEq => "!=",
            Self::Lt => "<",
            Self::LtEq => "<=",
            Self::Gt => ">",
            Self::GtEq => ">=",
        })
    }
}

fn write_operands(parts: &[Filter], operator: &str, f: &mut Formatter<'_>) -> fmt::Result {
    for (position, part) in parts.iter().enumerate() {
        if position > 0 {
            f.write_str(operator)?;
        }
        match part {
            Filter::And(_) | Filter::Or(_) => write!(f, "({part})")?,
            _ => part.fmt(f)?,
        }
    }
    Ok(())
}

fn write_test(column: &Column, test: &Test, f: &mut Formatter<'_>) -> fmt::Result {
    match test {
        Test::Compare(comparison, literal) => write!(f, "{column} {comparison} {literal}"),
        Test::In(list) if list.is_empty() => f.write_str("FALSE"),
        Test::In(list) => write!(f, "{column} IN ({})", comma_separated(list)),
        Test::IsNull => write!(f, "{column} IS NULL"),
        Test::Like { pattern, escape, ignore_case } => {
            let operator = if *ignore_case { "ILIKE" } else { "LIKE" };
            write!(f, "{column} {operator} {}", Literal::from(pattern))?;
            match escape {
                Some(escape) => write!(f, " ESCAPE {}", Literal::Text(escape.to_string())),
                None => Ok(()),
            }
        }
        Test::Intersects(BoundingBox { xmin, ymin, xmax, ymax }) => {
            let edges = comma_separated(&[*xmin, *ymin, *xmax, *ymax].map(Literal::from));
            write!(f, "ST_Intersects_Extent({column}, ST_MakeEnvelope({edges}))")
        }
    }
}

fn comma_separated(literals: &[Literal]) -> String {
    literals.iter().map(Literal::to_string).collect::<Vec<_>>().join(", ")
}

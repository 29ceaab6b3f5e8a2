//! Where a literal falls among the values that a column can hold.

use arrow_schema::{DataType, Field};
use lamella_value_text::parse::{self, Value};

use super::bytes::bytes_of;
use crate::filter::Comparison;
use crate::key::{FloatFormat, Key, holds_bytes, value_type};
use crate::literal::Literal;
use crate::set::KeySet;

/// A literal is a value of the column, or lies between two, as 2.5 does among integers.
pub(super) struct Position {
    /// The greatest key that is not above the literal.
    floor: Key,
    is_exact: bool,
}

impl Position {
    /// Fails with what the column would take instead.
    pub fn of(literal: &Literal, field: &Field) -> Result<Self, String> {
        const NO_ORDER: &str = "that type allows only IS [NOT] NULL";
        let data_type = value_type(field.data_type());
        if holds_bytes(data_type) {
            return Ok(Self { floor: Key::Bytes(bytes_of(literal, field)?), is_exact: true });
        }
        if matches!(data_type, DataType::Interval(_)) {
            return Err(NO_ORDER.into());
        }
        if let (Literal::Double(text), DataType::Float32) = (literal, data_type)
            && let Ok(double) = text.trim().parse()
        {
            return Ok(Self::among_singles(double));
        }
        let value = parse::value(literal.as_text().unwrap_or_default(), field);
        match (value, FloatFormat::of(data_type)) {
            (Ok(Value::Boolean(value)), _) => {
                Ok(Self { floor: i64::from(value).into(), is_exact: true })
            }
            (Ok(Value::Units(units)), _) => {
                Ok(Self { floor: Key::Number(units.floor), is_exact: units.is_exact })
            }
            (Ok(Value::Float { bits, has_overflowed }), Some(format)) => {
                // A number too large for the format is still short of infinity.
                let rank = format.rank(bits);
                let floor = if has_overflowed && rank > 0 { rank - 1 } else { rank };
                Ok(Self { floor: floor.into(), is_exact: !has_overflowed })
            }
            (Ok(_) | Err(parse::Error::UnsupportedType), _) => Err(NO_ORDER.into()),
            (Err(error), _) => Err(error.to_string()),
        }
    }

    /// Where a 64-bit float lies among the 32-bit ones.
    fn among_singles(double: f64) -> Self {
        let nearest = double as f32;
        let floor = if f64::from(nearest) > double { nearest.next_down() } else { nearest };
        Self {
            floor: FloatFormat::SINGLE.rank(floor.to_bits().into()).into(),
            is_exact: f64::from(floor) == double || double.is_nan(),
        }
    }

    pub fn into_floor(self) -> Key {
        self.floor
    }

    /// The key that equals the literal, if one does.
    pub fn into_exact_key(self) -> Option<Key> {
        self.is_exact.then_some(self.floor)
    }

    /// The keys for which `key <comparison> literal` holds.
    pub fn keys(self, comparison: Comparison) -> KeySet {
        let above = self.floor.next();
        let ceiling = if self.is_exact { self.floor } else { above.clone() };
        match comparison {
            Comparison::Eq => KeySet::range(ceiling, above),
            Comparison::NotEq => KeySet::range(ceiling, above).complement(),
            Comparison::Lt => KeySet::at_least(ceiling).complement(),
            Comparison::LtEq => KeySet::at_least(above).complement(),
            Comparison::Gt => KeySet::at_least(above),
            Comparison::GtEq => KeySet::at_least(ceiling),
        }
    }
}

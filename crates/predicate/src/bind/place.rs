//! Where a literal falls among the values that a column can hold.

use arrow_buffer::i256;
use arrow_schema::{DataType, Field};

use super::{number, time};
use crate::key::{Float, Key, holds_bytes, value_type};
use crate::set::Set;
use crate::{Comparison, Literal};

/// A literal is a value of the column, or lies between two: 2.5 among integers.
pub(super) struct Place {
    /// The greatest key that is not above the literal.
    floor: Key,
    exact: bool,
}

impl Place {
    pub fn number(floor: i256, exact: bool) -> Self {
        Self { floor: Key::Number(floor), exact }
    }

    /// Fails with what the column would take instead.
    pub fn of(literal: &Literal, field: &Field) -> Result<Self, &'static str> {
        use DataType::*;
        let data_type = value_type(field.data_type());
        if holds_bytes(data_type) {
            return Ok(Self { floor: Key::Bytes(bytes(literal, field)?), exact: true });
        }
        let text = match literal {
            Literal::Number(text) | Literal::Text(text) => text.trim(),
            Literal::Boolean(true) => "true",
            Literal::Boolean(false) => "false",
            Literal::Null | Literal::Bytes(_) => "",
        };
        let number = match data_type {
            Boolean => {
                let words = ["false", "true", "0", "1"];
                let word = words.iter().position(|word| word.eq_ignore_ascii_case(text));
                return Ok(Self::number(
                    (word.ok_or("it takes TRUE or FALSE")? as i32 % 2).into(),
                    true,
                ));
            }
            Date32 => return time::timestamp(text, time::DAY, None),
            Date64 => return time::timestamp(text, time::SECOND / 1000, None),
            Timestamp(unit, zone) => {
                return time::timestamp(text, time::nanoseconds(*unit), zone.as_deref());
            }
            Time32(unit) | Time64(unit) => return time::time(text, time::nanoseconds(*unit)),
            Decimal32(_, scale)
            | Decimal64(_, scale)
            | Decimal128(_, scale)
            | Decimal256(_, scale) => number::scaled(text, *scale),
            _ if data_type.is_integer() || matches!(data_type, Duration(_)) => {
                number::scaled(text, 0)
            }
            _ => number::nearest(
                text,
                Float::of(data_type).ok_or("that type allows only IS [NOT] NULL")?,
            ),
        };
        number.ok_or("it takes a number")
    }

    /// The keys for which `key <comparison> literal` holds.
    pub fn keys(self, comparison: Comparison) -> Set {
        let above = self.floor.next();
        let ceiling = if self.exact { self.floor } else { above.clone() };
        match comparison {
            Comparison::Eq => Set::range(ceiling, above),
            Comparison::NotEq => Set::range(ceiling, above).complement(),
            Comparison::Lt => Set::at_least(ceiling).complement(),
            Comparison::LtEq => Set::at_least(above).complement(),
            Comparison::Gt => Set::at_least(above),
            Comparison::GtEq => Set::at_least(ceiling),
        }
    }
}

fn bytes(literal: &Literal, field: &Field) -> Result<Vec<u8>, &'static str> {
    let declared_uuid = field.extension_type_name() == Some("arrow.uuid");
    match literal {
        Literal::Bytes(bytes) => Ok(bytes.clone()),
        Literal::Text(text) if *value_type(field.data_type()) == DataType::FixedSizeBinary(16) => {
            let digits = text.trim().trim_matches(['{', '}']).replace('-', "");
            match hex::decode(digits) {
                Ok(uuid) if uuid.len() == 16 => Ok(uuid),
                _ if declared_uuid => Err("a UUID has 32 hexadecimal digits"),
                _ => Ok(text.as_bytes().into()),
            }
        }
        Literal::Text(text) => Ok(text.as_bytes().into()),
        _ => Err("it takes text in single quotes"),
    }
}

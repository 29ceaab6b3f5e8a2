//! The order of a column's stored values.

use std::cmp::Ordering;

use arrow_schema::DataType;
use lamella_schema::PhysicalType;

use crate::column::Column;

/// How PLAIN values compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Little-endian, of which the low `bits` count.
    Integer { signed: bool, bits: u32 },
    /// Of 2, 4 or 8 bytes. The two zeros are equal, and NaN has no place.
    Float,
    /// Big-endian two's complement, of any length.
    Decimal,
    /// By day, then by nanosecond.
    Int96,
    /// As unsigned bytes.
    Bytes,
}

impl Order {
    pub fn of(column: &Column) -> Self {
        let signed = !column.data_type.is_unsigned_integer();
        let bits = |stored: usize| {
            8 * column.data_type.primitive_width().map_or(stored, |it| it.min(stored)) as u32
        };
        match column.field.physical_type() {
            PhysicalType::Int32 => Self::Integer { signed, bits: bits(4) },
            PhysicalType::Int64 => Self::Integer { signed, bits: bits(8) },
            PhysicalType::Int96 => Self::Int96,
            PhysicalType::Float | PhysicalType::Double => Self::Float,
            _ if *column.data_type == DataType::Float16 => Self::Float,
            _ if matches!(
                column.field.logical_type(),
                Some(lamella_schema::LogicalType::Decimal(_))
            ) =>
            {
                Self::Decimal
            }
            _ => Self::Bytes,
        }
    }

    /// `None` if either is NaN, or too short or long to be a value.
    #[inline]
    pub fn compare(self, a: &[u8], b: &[u8]) -> Option<Ordering> {
        match self {
            Self::Bytes => Some(a.cmp(b)),
            Self::Decimal => Some(compare_decimals(a, b)),
            _ => Some(self.rank(a)?.cmp(&self.rank(b)?)),
        }
    }

    /// A number that sorts as the value does. For an integer or a decimal, the value itself.
    #[inline(always)]
    pub fn rank(self, value: &[u8]) -> Option<i128> {
        match self {
            Self::Integer { signed, bits } if value.len() > 2 => {
                let top = little_endian(value)? << (64 - bits);
                let unused = 64 - bits;
                Some(if signed { (top as i64 >> unused).into() } else { (top >> unused).into() })
            }
            Self::Float => {
                let bits = little_endian(value)?;
                let magnitude = (bits & ((1 << (8 * value.len() - 1)) - 1)) as i64;
                let signed = if magnitude as u64 == bits { magnitude } else { -magnitude };
                (magnitude <= infinity(value.len())).then_some(signed.into())
            }
            Self::Decimal if value.len() <= 16 => {
                let (&first, rest) = value.split_first()?;
                Some(
                    rest.iter()
                        .fold((first as i8).into(), |all, &byte| all << 8 | i128::from(byte)),
                )
            }
            Self::Int96 => {
                let (&nanoseconds, day) = value.split_first_chunk()?;
                let day = i32::from_le_bytes(day.try_into().ok()?);
                Some((i128::from(day) << 64) + i128::from(i64::from_le_bytes(nanoseconds)))
            }
            _ => None,
        }
    }
}

/// A number of 2, 4 or 8 bytes.
#[inline(always)]
fn little_endian(value: &[u8]) -> Option<u64> {
    match *value {
        [a, b] => Some(u16::from_le_bytes([a, b]).into()),
        [a, b, c, d] => Some(u32::from_le_bytes([a, b, c, d]).into()),
        _ => value.try_into().ok().map(u64::from_le_bytes),
    }
}

fn compare_decimals(a: &[u8], b: &[u8]) -> Ordering {
    let is_negative = |value: &[u8]| value.first().is_some_and(|&byte| byte >= 0x80);
    let signs = is_negative(b).cmp(&is_negative(a));
    let len = a.len().max(b.len());
    let fill = if is_negative(a) { 0xff } else { 0 };
    let [a, b] = [a, b].map(|it| std::iter::repeat_n(&fill, len - it.len()).chain(it));
    signs.then_with(|| a.cmp(b))
}

/// The bits of the positive infinity that has `width` bytes.
const fn infinity(width: usize) -> i64 {
    match width {
        2 => 0x7c00,
        4 => f32::INFINITY.to_bits() as i64,
        _ => f64::INFINITY.to_bits() as i64,
    }
}

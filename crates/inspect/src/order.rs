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
    pub fn compare(self, a: &[u8], b: &[u8]) -> Option<Ordering> {
        match self {
            Self::Bytes => Some(a.cmp(b)),
            Self::Decimal => {
                let is_negative = |value: &[u8]| value.first().is_some_and(|&byte| byte >= 0x80);
                let signs = is_negative(b).cmp(&is_negative(a));
                let (len, fill) = (a.len().max(b.len()), if is_negative(a) { 0xff } else { 0 });
                let [a, b] = [a, b].map(|it| std::iter::repeat_n(&fill, len - it.len()).chain(it));
                Some(signs.then_with(|| a.cmp(b)))
            }
            _ => Some(self.rank(a)?.cmp(&self.rank(b)?)),
        }
    }

    /// A number that sorts as the value does. For an integer or a decimal, the value itself.
    #[inline]
    pub fn rank(self, value: &[u8]) -> Option<i128> {
        let mut wide = [0; 16];
        wide.get_mut(..value.len())?.copy_from_slice(value);
        let (little, size) = (i128::from_le_bytes(wide), 8 * value.len() as u32);
        match (self, value.len()) {
            (Self::Integer { signed: true, bits }, 4 | 8) => {
                Some(little << (128 - bits) >> (128 - bits))
            }
            (Self::Integer { bits, .. }, 4 | 8) => Some(little & ((1 << bits) - 1)),
            (Self::Float, 2 | 4 | 8) => {
                let magnitude = little & ((1 << (size - 1)) - 1);
                let signed = if magnitude == little { magnitude } else { -magnitude };
                (magnitude <= infinity(value.len()).into()).then_some(signed)
            }
            (Self::Decimal, 1..) => Some(i128::from_be_bytes(wide) >> (128 - size)),
            (Self::Int96, 12) => Some((little << 32 >> 96 << 64) + i128::from(little as i64)),
            _ => None,
        }
    }
}

/// The bits of the positive infinity that has `width` bytes.
pub(crate) const fn infinity(width: usize) -> i64 {
    match width {
        2 => 0x7c00,
        4 => f32::INFINITY.to_bits() as i64,
        _ => f64::INFINITY.to_bits() as i64,
    }
}

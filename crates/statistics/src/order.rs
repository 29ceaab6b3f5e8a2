//! The order of a column's stored values.

use std::cmp::Ordering;
use std::iter::repeat_n;

use lamella_schema::{Column, LogicalType, PhysicalType};

const NANOSECONDS_IN_A_DAY: i128 = 86_400_000_000_000;

/// The Julian day of 1970-01-01.
const JULIAN_DAY_OF_EPOCH: i128 = 2_440_588;

/// How the PLAIN values of a column compare. A byte array is given without its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SortOrder {
    /// One byte, with false before true.
    Boolean,
    /// A little-endian integer of 4 or 8 bytes.
    Integer {
        /// Whether the highest bit that counts is a sign.
        signed: bool,
        /// How many of the low bits count: 8, 16, 32 or 64.
        bits: u32,
    },
    /// An IEEE 754 number of 2, 4 or 8 bytes. The two zeros are equal, and NaN has no place.
    Float,
    /// A big-endian two's complement integer of any length.
    Decimal,
    /// An `INT96` timestamp: 8 bytes of nanoseconds in the day, then 4 bytes of Julian day.
    Int96,
    /// A timestamp in 12 fixed bytes: a little-endian signed count of units since 1970.
    Timestamp96,
    /// Byte by byte, each unsigned.
    Bytes,
}

impl SortOrder {
    /// The order of the column's bounds. `None` if the format gives its type no order, or if its
    /// annotation is unknown.
    pub fn of(column: Column<'_>) -> Option<Self> {
        use LogicalType::{Geography, Geometry, Interval, Null, Unknown};
        let is_unordered = matches!(
            column.logical_type(),
            Some(Interval | Null | Geometry(_) | Geography(_) | Unknown(_))
        );
        if is_unordered || column.has_unknown_annotation() {
            return None;
        }
        Some(Self::of_storage(column))
    }

    /// An order in which any column's values can be compared. It is [`SortOrder::of`] where that
    /// gives one, and otherwise the order of the physical type.
    pub fn of_storage(column: Column<'_>) -> Self {
        match (column.physical_type(), column.logical_type()) {
            (PhysicalType::Boolean, _) => Self::Boolean,
            (_, Some(LogicalType::Integer(integer))) => {
                Self::Integer { signed: integer.is_signed, bits: integer.bit_width as u32 }
            }
            (PhysicalType::Int32, _) => Self::Integer { signed: true, bits: 32 },
            (PhysicalType::Int64, _) => Self::Integer { signed: true, bits: 64 },
            (PhysicalType::Int96, _) => Self::Int96,
            (PhysicalType::Float | PhysicalType::Double, _) => Self::Float,
            (_, Some(LogicalType::Float16)) => Self::Float,
            (_, Some(LogicalType::Decimal(_))) => Self::Decimal,
            (_, Some(LogicalType::Timestamp(_))) => Self::Timestamp96,
            _ => Self::Bytes,
        }
    }

    /// Compares two values. `None` if either is NaN, or has a length that no value has.
    #[inline]
    pub fn compare(self, left: &[u8], right: &[u8]) -> Option<Ordering> {
        match self {
            Self::Bytes => Some(left.cmp(right)),
            Self::Decimal => Some(compare_decimals(left, right)),
            _ => Some(self.rank(left)?.cmp(&self.rank(right)?)),
        }
    }

    /// Compares any two bounds, as a writer must. Floats follow IEEE 754's total order, in which
    /// -0 is below +0 and NaNs lie at both ends.
    pub fn compare_bounds(self, left: &[u8], right: &[u8]) -> Ordering {
        match self {
            Self::Float => total_rank(left).cmp(&total_rank(right)),
            _ => self.compare(left, right).unwrap_or_else(|| left.cmp(right)),
        }
    }

    /// A number that sorts as `value` does.
    ///
    /// For a boolean, an integer, a decimal or a 12-byte timestamp it is the value itself, and for
    /// `INT96` the nanoseconds since 1970. It is `None` for NaN, for bytes, for a decimal of more
    /// than 16 bytes, and for a length that no value has.
    #[inline(always)]
    pub fn rank(self, value: &[u8]) -> Option<i128> {
        match self {
            Self::Boolean => match *value {
                [byte] => Some(byte.into()),
                _ => None,
            },
            Self::Integer { signed, bits } if value.len() > 2 => {
                let unused_bits = 64 - bits;
                let at_top = little_endian(value)? << unused_bits;
                if signed {
                    Some((at_top as i64 >> unused_bits).into())
                } else {
                    Some((at_top >> unused_bits).into())
                }
            }
            Self::Float => float_rank(value),
            Self::Decimal if value.len() <= 16 => {
                let (&first, rest) = value.split_first()?;
                let append = |number: i128, &byte: &u8| number << 8 | i128::from(byte);
                Some(rest.iter().fold((first as i8).into(), append))
            }
            Self::Int96 => {
                let (nanoseconds, julian_day) = split_twelve(value)?;
                let days = i128::from(julian_day) - JULIAN_DAY_OF_EPOCH;
                Some(days * NANOSECONDS_IN_A_DAY + i128::from(nanoseconds as i64))
            }
            Self::Timestamp96 => {
                let (low, high) = split_twelve(value)?;
                Some(i128::from(high) << 64 | i128::from(low))
            }
            _ => None,
        }
    }

    /// Whether `value` is a NaN, which only a float can be.
    pub fn is_nan(self, value: &[u8]) -> bool {
        self == Self::Float && little_endian(value).is_some() && float_rank(value).is_none()
    }

    /// Whether a value of the right length lies in the range of its type.
    pub(crate) fn is_in_range(self, value: &[u8]) -> bool {
        match self {
            Self::Boolean => matches!(value, [0 | 1]),
            Self::Integer { signed, .. } => {
                let stored = Self::Integer { signed, bits: 8 * value.len() as u32 };
                self.rank(value) == stored.rank(value)
            }
            Self::Decimal => !value.is_empty(),
            Self::Int96 => split_twelve(value)
                .is_some_and(|(nanoseconds, _)| i128::from(nanoseconds) < NANOSECONDS_IN_A_DAY),
            Self::Float | Self::Timestamp96 | Self::Bytes => true,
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

/// The first 8 and the last 4 of 12 bytes, each little-endian.
#[inline(always)]
fn split_twelve(value: &[u8]) -> Option<(u64, i32)> {
    let (&first, last) = value.split_first_chunk()?;
    Some((u64::from_le_bytes(first), i32::from_le_bytes(last.try_into().ok()?)))
}

/// Whether a float is negative, and its other bits, which sort as its absolute value does.
#[inline(always)]
fn sign_and_magnitude(value: &[u8]) -> Option<(bool, i64)> {
    let bits = little_endian(value)?;
    let sign_bit = 1 << (8 * value.len() - 1);
    Some((bits & sign_bit != 0, (bits & !sign_bit) as i64))
}

#[inline(always)]
fn float_rank(value: &[u8]) -> Option<i128> {
    let (is_negative, magnitude) = sign_and_magnitude(value)?;
    let infinity = match value.len() {
        2 => 0x7c00,
        4 => f32::INFINITY.to_bits() as i64,
        _ => f64::INFINITY.to_bits() as i64,
    };
    let rank = if is_negative { -magnitude } else { magnitude };
    (magnitude <= infinity).then_some(rank.into())
}

/// A float's place in IEEE 754's total order.
fn total_rank(value: &[u8]) -> Option<i64> {
    let (is_negative, magnitude) = sign_and_magnitude(value)?;
    Some(if is_negative { -magnitude - 1 } else { magnitude })
}

fn compare_decimals(left: &[u8], right: &[u8]) -> Ordering {
    let is_negative = |value: &[u8]| value.first().is_some_and(|&byte| byte >= 0x80);
    match (is_negative(left), is_negative(right)) {
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
        // Once they are extended to one length, numbers of one sign sort as their bytes do.
        (are_negative, _) => {
            let sign_byte = if are_negative { 0xff } else { 0 };
            let len = left.len().max(right.len());
            let left = repeat_n(&sign_byte, len - left.len()).chain(left);
            let right = repeat_n(&sign_byte, len - right.len()).chain(right);
            left.cmp(right)
        }
    }
}

//! Between a value's PLAIN bytes and its key.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, BooleanArray, StringArray, make_array};
use arrow_buffer::{Buffer, i256};
use arrow_data::ArrayData;
use arrow_schema::DataType;
use lamella_schema::{Column, LogicalType, PhysicalType, TimeUnit::Nanos};

use crate::bind::time::{DAY, nanoseconds};
use crate::key::{Float, Key, holds_bytes};

/// The Julian day of 1970-01-01.
const EPOCH: i128 = 2_440_588;

/// How a column's values are laid out, as far as their order goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Boolean,
    /// Little-endian, in 4 or 8 bytes, for a type of `bits` bits.
    Integer {
        width: usize,
        bits: usize,
        signed: bool,
    },
    Float {
        width: usize,
        format: Float,
    },
    /// Big-endian two's complement, of any length if `width` is absent.
    Decimal {
        width: Option<usize>,
    },
    /// Nanoseconds of the day and then the day, read in a unit of so many nanoseconds.
    Int96 {
        unit: i128,
    },
    /// A little-endian count since 1970 in 12 bytes, read in a unit of so many of its own.
    Ticks96 {
        unit: i128,
    },
    Bytes,
}

impl Storage {
    /// `None` if the pair has no order that both the file and the reader go by.
    pub fn of(column: Column, data_type: &DataType) -> Option<Self> {
        use PhysicalType::{Boolean, ByteArray, Double, FixedLenByteArray, Int32, Int64, Int96};
        let physical = column.physical_type();
        let float = |width| Some(Self::Float { width, format: Float::of(data_type)? });
        let ticks = match column.logical_type() {
            Some(LogicalType::Timestamp(timestamp)) => Some(timestamp.unit),
            _ => None,
        };
        Some(match (physical, data_type) {
            (Boolean, DataType::Boolean) => Self::Boolean,
            (Int32 | Int64, _) => {
                let width = if physical == Int32 { 4 } else { 8 };
                let bits = 8 * data_type.primitive_width()?.min(width);
                Self::Integer { width, bits, signed: !data_type.is_unsigned_integer() }
            }
            (Int96, DataType::Timestamp(unit, _)) => Self::Int96 { unit: nanoseconds(*unit) },
            (PhysicalType::Float, DataType::Float32) => float(4)?,
            (Double, DataType::Float64) => float(8)?,
            (FixedLenByteArray, DataType::Float16) => float(2)?,
            (FixedLenByteArray, DataType::Timestamp(unit, _)) if ticks == Some(Nanos) => {
                Self::Ticks96 { unit: nanoseconds(*unit) }
            }
            (FixedLenByteArray, _) if ticks.is_some() => Self::Ticks96 { unit: 1 },
            (FixedLenByteArray, _) if data_type.is_decimal() => {
                Self::Decimal { width: Some(column.type_length()) }
            }
            (ByteArray, _) if data_type.is_decimal() => Self::Decimal { width: None },
            (ByteArray | FixedLenByteArray, _) if holds_bytes(data_type) => Self::Bytes,
            _ => return None,
        })
    }

    /// Whether the deprecated bounds, which were compared as signed, are in this order too.
    pub fn sorts_as_signed(self) -> bool {
        matches!(
            self,
            Self::Boolean | Self::Integer { signed: true, .. } | Self::Float { width: 4 | 8, .. }
        )
    }

    /// `None` if no value of the type has these bytes.
    pub fn key(self, bytes: &[u8]) -> Option<Key> {
        Some(match self {
            Self::Bytes => Key::Bytes(bytes.into()),
            Self::Float { format, .. } => format.rank(self.number(bytes)?.as_i128() as u64).into(),
            _ => Key::Number(self.number(bytes)?),
        })
    }

    /// The value as Arrow stores it: a float as its bits.
    fn number(self, bytes: &[u8]) -> Option<i256> {
        match self {
            Self::Boolean => matches!(bytes, [0 | 1]).then(|| extend(bytes, false))?,
            Self::Integer { width, bits, signed } if bytes.len() == width => extend(bytes, signed)
                .filter(|number| domain(bits, signed).contains(&number.as_i128())),
            Self::Float { width, .. } if bytes.len() == width => extend(bytes, false),
            Self::Decimal { width } if width.is_none_or(|width| width == bytes.len()) => {
                extend(&Vec::from_iter(bytes.iter().rev().copied()), true)
            }
            Self::Ticks96 { unit } if bytes.len() == 12 => {
                Some(i256::from_i128(extend(bytes, true)?.as_i128().div_euclid(unit)))
            }
            Self::Int96 { unit } if bytes.len() == 12 => {
                let time = extend(&bytes[..8], true)?.as_i128();
                let day = extend(&bytes[8..], true)?.as_i128();
                (0..DAY)
                    .contains(&time)
                    .then(|| i256::from_i128(((day - EPOCH) * DAY + time).div_euclid(unit)))
            }
            _ => None,
        }
    }

    /// One row of `data_type`, or of plain bytes or text for any kind of those.
    pub fn scalar(self, bytes: &[u8], data_type: &DataType) -> Option<ArrayRef> {
        Some(match (self, str::from_utf8(bytes)) {
            (Self::Bytes, Ok(text)) if data_type.is_string() => {
                Arc::new(StringArray::from(vec![text]))
            }
            (Self::Bytes, _) if *data_type != DataType::FixedSizeBinary(bytes.len() as i32) => {
                Arc::new(BinaryArray::from(vec![bytes]))
            }
            (Self::Bytes, _) => return row_of(data_type, bytes),
            (Self::Boolean, _) => {
                Arc::new(BooleanArray::from(vec![self.number(bytes)? == i256::ONE]))
            }
            _ => {
                let number = self.number(bytes)?;
                let wide = number.to_le_bytes();
                let narrow = &wide[..data_type.primitive_width()?];
                let fits =
                    [true, false].iter().any(|&signed| extend(narrow, signed) == Some(number));
                return row_of(data_type, narrow).filter(|_| fits);
            }
        })
    }

    /// Every way in which `key` can be stored; `None` if they cannot be listed.
    pub fn forms(self, key: &Key) -> Option<Vec<Vec<u8>>> {
        let Key::Number(number) = key else { return Some(vec![key.bytes()?.into()]) };
        let plain = |number: i128, width: usize| number.to_le_bytes()[..width].to_vec();
        let small = number.as_i128();
        Some(match self {
            // Some writers extend the sign of a narrow unsigned integer.
            Self::Integer { width, bits: bits @ (8 | 16), signed: false }
                if small >> (bits - 1) == 1 =>
            {
                vec![plain(small, width), plain(small - (1 << bits), width)]
            }
            Self::Integer { width, .. } => vec![plain(small, width)],
            Self::Ticks96 { unit: 1 } => vec![plain(small, 12)],
            Self::Float { width, format } if small != format.nan().into() => {
                let magnitude = small.abs();
                let signs = [(small >= 0, 0), (small <= 0, format.sign.into())];
                signs
                    .iter()
                    .filter(|sign| sign.0)
                    .map(|sign| plain(magnitude | sign.1, width))
                    .collect()
            }
            Self::Decimal { width: Some(width @ ..=32) } => {
                vec![number.to_be_bytes()[32 - width..].into()]
            }
            _ => return None,
        })
    }
}

fn domain(bits: usize, signed: bool) -> RangeInclusive<i128> {
    if signed { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
}

/// A little-endian integer of 1 to 32 bytes.
fn extend(bytes: &[u8], signed: bool) -> Option<i256> {
    let mut wide = [if signed && *bytes.last()? >= 0x80 { 0xff } else { 0 }; 32];
    wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(i256::from_le_bytes(wide))
}

fn row_of(data_type: &DataType, bytes: &[u8]) -> Option<ArrayRef> {
    let data = ArrayData::builder(data_type.clone()).len(1).add_buffer(Buffer::from(bytes));
    data.build().ok().map(make_array)
}

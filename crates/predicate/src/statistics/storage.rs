//! Between a value's PLAIN bytes and its key.

use arrow_buffer::i256;
use arrow_schema::DataType;
use lamella_schema::{Column, LogicalType, PhysicalType, TimeUnit};
use lamella_statistics::SortOrder;
use lamella_value_text::calendar::nanoseconds;

use crate::key::{FloatFormat, Key, holds_bytes};

/// How the values of a column are stored, given the Arrow type that they are read as.
#[derive(Debug, Clone, Copy)]
pub(super) struct Storage {
    pub order: SortOrder,
    /// The length of a stored number. `None` for bytes, and for decimals of varying length.
    width: Option<usize>,
    pub float: Option<FloatFormat>,
    /// How many stored units make one that is read. It is 1, but for some 12-byte timestamps.
    divisor: i128,
}

impl Storage {
    /// `None` if the file and the reader have no order in common.
    pub fn of(column: Column, data_type: &DataType) -> Option<Self> {
        use PhysicalType::{
            Boolean, ByteArray, Double, FixedLenByteArray, Float, Int32, Int64, Int96,
        };
        let integer = |width: usize| {
            let bits = 8 * data_type.primitive_width()?.min(width) as u32;
            Some((
                SortOrder::Integer { signed: !data_type.is_unsigned_integer(), bits },
                Some(width),
            ))
        };
        let stored_unit = match column.logical_type() {
            Some(LogicalType::Timestamp(timestamp)) => Some(timestamp.unit),
            _ => None,
        };
        let (order, width) = match (column.physical_type(), data_type) {
            (Boolean, DataType::Boolean) => (SortOrder::Boolean, Some(1)),
            (Int32, _) => integer(4)?,
            (Int64, _) => integer(8)?,
            (Int96, DataType::Timestamp(..)) => (SortOrder::Int96, Some(12)),
            (Float, DataType::Float32) => (SortOrder::Float, Some(4)),
            (Double, DataType::Float64) => (SortOrder::Float, Some(8)),
            (FixedLenByteArray, DataType::Float16) => (SortOrder::Float, Some(2)),
            (FixedLenByteArray, _) if stored_unit.is_some() => (SortOrder::Timestamp96, Some(12)),
            (FixedLenByteArray, _) if data_type.is_decimal() => {
                (SortOrder::Decimal, Some(column.type_length()))
            }
            (ByteArray, _) if data_type.is_decimal() => (SortOrder::Decimal, None),
            (ByteArray | FixedLenByteArray, _) if holds_bytes(data_type) => {
                (SortOrder::Bytes, None)
            }
            _ => return None,
        };
        let stores_nanoseconds = order == SortOrder::Int96 || stored_unit == Some(TimeUnit::Nanos);
        let divisor = match data_type {
            DataType::Timestamp(unit, _) if stores_nanoseconds => nanoseconds(*unit).into(),
            _ => 1,
        };
        Some(Self { order, width, float: FloatFormat::of(data_type), divisor })
    }

    /// `None` if no value of the type has these bytes.
    pub fn key(self, plain: &[u8]) -> Option<Key> {
        if self.order == SortOrder::Bytes {
            return Some(Key::Bytes(plain.into()));
        }
        let number = self.number(plain)?;
        Some(match self.float {
            Some(format) => format.rank(number.as_i128() as u64).into(),
            None => Key::Number(number),
        })
    }

    /// The value as Arrow stores it, which for a float is its bits.
    pub fn number(self, plain: &[u8]) -> Option<i256> {
        if self.width.is_some_and(|width| width != plain.len()) {
            return None;
        }
        match self.order {
            SortOrder::Float => widen(plain, false),
            SortOrder::Decimal => widen(&Vec::from_iter(plain.iter().rev().copied()), true),
            order => Some(i256::from_i128(order.rank(plain)?.div_euclid(self.divisor))),
        }
    }

    /// Every way in which `key` can be stored; `None` if they cannot be listed.
    pub fn plain_forms(self, key: &Key) -> Option<Vec<Vec<u8>>> {
        let Key::Number(wide) = key else { return Some(vec![key.bytes()?.into()]) };
        let width = self.width.filter(|_| self.divisor == 1)?;
        let plain = |number: i128| number.to_le_bytes()[..width].to_vec();
        let number = wide.as_i128();
        match (self.order, self.float) {
            // Some writers extend the sign of a narrow unsigned integer.
            (SortOrder::Integer { bits: bits @ (8 | 16), signed: false }, _)
                if number >> (bits - 1) == 1 =>
            {
                Some(vec![plain(number), plain(number - (1 << bits))])
            }
            (SortOrder::Integer { .. } | SortOrder::Timestamp96, _) => Some(vec![plain(number)]),
            (_, Some(format)) if number != format.nan().into() => {
                let positive = plain(number.abs());
                let negative = plain(number.abs() | i128::from(format.sign));
                Some(match number {
                    0 => vec![positive, negative],
                    1.. => vec![positive],
                    _ => vec![negative],
                })
            }
            (SortOrder::Decimal, _) if width <= 32 => {
                Some(vec![wide.to_be_bytes()[32 - width..].into()])
            }
            _ => None,
        }
    }
}

/// A little-endian integer of 1 to 32 bytes.
pub(super) fn widen(bytes: &[u8], is_signed: bool) -> Option<i256> {
    let is_negative = is_signed && *bytes.last()? >= 0x80;
    let mut wide = [if is_negative { 0xff } else { 0 }; 32];
    wide.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(i256::from_le_bytes(wide))
}

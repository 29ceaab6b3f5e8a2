//! One order for every type, in which literals, rows and statistics meet.

use arrow_buffer::i256;
use arrow_schema::DataType;

/// A value's place in the order of its column.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    /// An integer, a boolean, an unscaled decimal, a count of time units, or a float's rank.
    Number(i256),
    /// Text or bytes, which sort as unsigned bytes.
    Bytes(Vec<u8>),
}

impl Key {
    /// The least key above this one.
    pub fn next(&self) -> Self {
        match self {
            Self::Number(number) => {
                Self::Number(number.checked_add(i256::ONE).unwrap_or(i256::MAX))
            }
            Self::Bytes(bytes) => Self::Bytes([bytes, &[0][..]].concat()),
        }
    }

    pub fn number(&self) -> Option<i256> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

impl From<i64> for Key {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

/// An IEEE 754 format. A float's *rank* is its magnitude bits with its sign, so that the two zeros
/// share one. Every NaN has the rank just above infinity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FloatFormat {
    /// The sign bit.
    pub sign: u64,
    /// The bits, and so the rank, of positive infinity.
    pub infinity: i64,
}

impl FloatFormat {
    pub const HALF: Self = Self { sign: 1 << 15, infinity: 0x7c00 };
    pub const SINGLE: Self = Self { sign: 1 << 31, infinity: 0x7f80_0000 };
    pub const DOUBLE: Self = Self { sign: 1 << 63, infinity: 0x7ff0 << 48 };

    pub fn of(data_type: &DataType) -> Option<Self> {
        match data_type {
            DataType::Float16 => Some(Self::HALF),
            DataType::Float32 => Some(Self::SINGLE),
            DataType::Float64 => Some(Self::DOUBLE),
            _ => None,
        }
    }

    /// The rank of every NaN.
    #[inline(always)]
    pub fn nan(self) -> i64 {
        self.infinity + 1
    }

    #[inline(always)]
    pub fn rank(self, bits: u64) -> i64 {
        let magnitude = (bits & (self.sign - 1)) as i64;
        let signed = if bits & self.sign == 0 { magnitude } else { -magnitude };
        if magnitude > self.infinity { self.nan() } else { signed }
    }
}

/// The type of a dictionary's entries, or any other type itself.
pub(crate) fn value_type(data_type: &DataType) -> &DataType {
    if let DataType::Dictionary(_, values) = data_type { values } else { data_type }
}

/// Whether the keys of this type are [`Key::Bytes`].
pub(crate) fn holds_bytes(data_type: &DataType) -> bool {
    use DataType::*;
    matches!(
        data_type,
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | FixedSizeBinary(_)
    )
}

/// Whether this type holds bytes of any length that are not declared to be text.
pub(crate) fn holds_variable_binary(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Binary | DataType::LargeBinary | DataType::BinaryView)
}

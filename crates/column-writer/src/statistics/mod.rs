//! Bounds and counts, computed from the values that are written.

mod geospatial;
mod numbers;
mod strings;

use std::cmp::Ordering;

use lamella_kernels::byte_extremes;
use lamella_schema::{Column, LogicalType, PhysicalType};

pub(crate) use geospatial::Extent;

use crate::values::Slice;

/// How a column's values sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Signed,
    Unsigned,
    Float {
        is_total: bool,
    },
    /// Big-endian two's complement.
    Decimal,
    /// Byte by byte, and never shortened.
    Fixed,
    Bytes,
    Text,
    None,
}

/// A lower or an upper bound, as a PLAIN value without a length.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub bytes: Vec<u8>,
    /// Whether it is one of the values.
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub min: Bound,
    pub max: Bound,
}

impl Bounds {
    fn exact(min: &[u8], max: &[u8]) -> Self {
        let bound = |bytes: &[u8]| Bound { bytes: bytes.to_vec(), is_exact: true };
        Self { min: bound(min), max: bound(max) }
    }
}

impl Order {
    pub fn of(column: Column<'_>, is_total: bool) -> Self {
        use {LogicalType as L, PhysicalType as P};
        match (column.physical_type(), column.logical_type()) {
            (_, Some(L::Interval | L::Null | L::Geometry(_) | L::Geography(_))) => Self::None,
            (P::Float | P::Double, _) | (_, Some(L::Float16)) => Self::Float { is_total },
            (_, Some(L::Integer(integer))) if !integer.is_signed => Self::Unsigned,
            (P::Int32 | P::Int64, _) => Self::Signed,
            (_, Some(L::Decimal(_))) => Self::Decimal,
            (_, Some(L::String | L::Enum | L::Json)) => Self::Text,
            (P::ByteArray, None) => Self::Bytes,
            _ => Self::Fixed,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float { .. })
    }

    /// The bounds of `values`, and how many are NaN.
    pub fn bounds(self, values: Slice<'_>) -> (Option<Bounds>, usize) {
        let bounds = match (self, values) {
            _ if self == Self::None || values.len() == 0 => None,
            (_, Slice::Booleans(bits)) => {
                let ones = bits.count_ones();
                Some(Bounds::exact(&[u8::from(ones == bits.len())], &[u8::from(ones > 0)]))
            }
            (Self::Float { is_total }, Slice::Fixed { width, bytes, .. }) => {
                return numbers::floats(width, bytes, is_total);
            }
            (Self::Signed, Slice::Fixed { width: 4, bytes, .. }) => {
                numbers::integers(bytes, i32::from_le_bytes)
            }
            (Self::Signed, Slice::Fixed { bytes, .. }) => {
                numbers::integers(bytes, i64::from_le_bytes)
            }
            (Self::Unsigned, Slice::Fixed { width: 4, bytes, .. }) => {
                numbers::integers(bytes, u32::from_le_bytes)
            }
            (Self::Unsigned, Slice::Fixed { bytes, .. }) => {
                numbers::integers(bytes, u64::from_le_bytes)
            }
            (_, Slice::Fixed { width, bytes, .. }) => {
                let value = |at| (&bytes[at * width..], width);
                self.between(byte_extremes(values.len(), self == Self::Decimal, value))
            }
            (_, Slice::Variable { offsets, bytes }) => {
                let value = |at: usize| {
                    (&bytes[offsets[at] as usize..], (offsets[at + 1] - offsets[at]) as usize)
                };
                self.between(byte_extremes(values.len(), false, value))
            }
        };
        (bounds, 0)
    }

    /// The bounds of byte arrays with these extremes.
    pub fn between(self, extremes: Option<[&[u8]; 2]>) -> Option<Bounds> {
        let [min, max] = extremes?;
        match self {
            Self::None => None,
            Self::Bytes | Self::Text => Some(strings::shortened(min, max, self == Self::Text)),
            _ => Some(Bounds::exact(min, max)),
        }
    }

    /// Compares two bounds.
    pub fn compare(self, left: &[u8], right: &[u8]) -> Ordering {
        // A number, moved to the top of a word so that its sign is the word's.
        let top =
            |bytes: &[u8]| bytes.iter().fold(0, |top, &byte| top >> 8 | u64::from(byte) << 56);
        match self {
            Self::Signed => (top(left) as i64).cmp(&(top(right) as i64)),
            Self::Unsigned => top(left).cmp(&top(right)),
            Self::Float { .. } => f64::from_bits(top(left)).total_cmp(&f64::from_bits(top(right))),
            Self::Decimal => (left[0] as i8, left).cmp(&(right[0] as i8, right)),
            _ => left.cmp(right),
        }
    }

    /// The bounds of all that several bound. Of two equal bounds, an exact one is taken.
    pub fn merge<'a>(
        self,
        all: impl Iterator<Item = &'a Bounds> + Clone,
    ) -> Option<(&'a Bound, &'a Bound)> {
        let minima = all.clone().map(|it| &it.min);
        let maxima = all.map(|it| &it.max);
        let compare = |left: &Bound, right: &Bound| self.compare(&left.bytes, &right.bytes);
        let min = minima.min_by(|a, b| compare(a, b).then(b.is_exact.cmp(&a.is_exact)));
        min.zip(maxima.max_by(|a, b| compare(a, b).then(a.is_exact.cmp(&b.is_exact))))
    }
}

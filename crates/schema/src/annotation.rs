//! Reconciling an element's two annotations, the logical type and the older converted type.

use crate::TimeUnit::{Micros, Millis, Nanos};
use crate::{ConvertedType, LogicalType, PhysicalType, SchemaElement};

/// Converted types that mean exactly one logical type.
static EQUIVALENTS: [(ConvertedType, LogicalType); 20] = [
    (ConvertedType::Utf8, LogicalType::String),
    (ConvertedType::Map, LogicalType::Map),
    (ConvertedType::List, LogicalType::List),
    (ConvertedType::Enum, LogicalType::Enum),
    (ConvertedType::Date, LogicalType::Date),
    (ConvertedType::TimeMillis, LogicalType::time(Millis, true)),
    (ConvertedType::TimeMicros, LogicalType::time(Micros, true)),
    (ConvertedType::TimestampMillis, LogicalType::timestamp(Millis, true)),
    (ConvertedType::TimestampMicros, LogicalType::timestamp(Micros, true)),
    (ConvertedType::Uint8, LogicalType::integer(8, false)),
    (ConvertedType::Uint16, LogicalType::integer(16, false)),
    (ConvertedType::Uint32, LogicalType::integer(32, false)),
    (ConvertedType::Uint64, LogicalType::integer(64, false)),
    (ConvertedType::Int8, LogicalType::integer(8, true)),
    (ConvertedType::Int16, LogicalType::integer(16, true)),
    (ConvertedType::Int32, LogicalType::integer(32, true)),
    (ConvertedType::Int64, LogicalType::integer(64, true)),
    (ConvertedType::Json, LogicalType::Json),
    (ConvertedType::Bson, LogicalType::Bson),
    (ConvertedType::Interval, LogicalType::Interval),
];

impl LogicalType {
    /// The converted type to write beside this one, for older readers.
    pub fn converted_type(&self) -> Option<ConvertedType> {
        let equivalent = match self {
            Self::Decimal(_) => return Some(ConvertedType::Decimal),
            // Local times take the same converted types, although alone those mean UTC.
            Self::Time(time) => &Self::time(time.unit, true),
            Self::Timestamp(timestamp) => &Self::timestamp(timestamp.unit, true),
            other => other,
        };
        let (converted, _) = EQUIVALENTS.iter().find(|(_, logical)| logical == equivalent)?;
        Some(*converted)
    }

    /// Whether this can annotate a leaf of that type and length, or (given `None`) a group.
    fn fits(&self, physical_type: Option<PhysicalType>, length: Option<i32>) -> bool {
        use PhysicalType::{ByteArray, FixedLenByteArray, Int32, Int64};
        let Some(physical) = physical_type else {
            return matches!(self, Self::Map | Self::List | Self::Variant(_) | Self::File);
        };
        let fixed = |wanted| physical == FixedLenByteArray && length == Some(wanted);
        match self {
            Self::String | Self::Enum | Self::Json | Self::Bson => physical == ByteArray,
            Self::Geometry(_) | Self::Geography(_) => physical == ByteArray,
            Self::Decimal(_) => matches!(physical, Int32 | Int64 | ByteArray | FixedLenByteArray),
            Self::Date => physical == Int32,
            Self::Time(time) => {
                matches!((time.unit, physical), (Millis, Int32) | (Micros | Nanos, Int64))
            }
            Self::Timestamp(timestamp) => {
                matches!(timestamp.unit, Millis | Micros | Nanos)
                    && (physical == Int64 || fixed(12))
            }
            Self::Integer(integer) => {
                matches!((integer.bit_width, physical), (8 | 16 | 32, Int32) | (64, Int64))
            }
            Self::Interval => fixed(12),
            Self::Uuid => fixed(16),
            Self::Float16 => fixed(2),
            Self::Null => true,
            Self::Map | Self::List | Self::Variant(_) | Self::File | Self::Unknown(_) => false,
        }
    }
}

impl SchemaElement<'_> {
    /// Sets the logical type and, where there is one, the converted type with its parameters.
    #[must_use]
    pub fn annotated(mut self, logical_type: LogicalType) -> Self {
        if let LogicalType::Decimal(decimal) = logical_type {
            self.precision = Some(decimal.precision);
            self.scale = Some(decimal.scale);
        }
        // The converted types of timestamps are for INT64 alone.
        let is_wide = matches!(logical_type, LogicalType::Timestamp(_))
            && self.physical_type == Some(PhysicalType::FixedLenByteArray);
        self.converted_type = logical_type.converted_type().filter(|_| !is_wide);
        self.logical_type = Some(logical_type).filter(|logical| *logical != LogicalType::Interval);
        self
    }

    /// What the annotations come to on a leaf of `physical_type`, or (given `None`) on a group.
    pub(crate) fn effective_type(
        &self,
        physical_type: Option<PhysicalType>,
    ) -> Option<LogicalType> {
        let fits = |logical: &LogicalType| logical.fits(physical_type, self.type_length);
        match &self.logical_type {
            // The logical types have no INTERVAL, so parquet-java writes UNKNOWN beside the converted
            // type. Its values are not null.
            Some(LogicalType::Null) if self.converted_type == Some(ConvertedType::Interval) => {
                Some(LogicalType::Interval).filter(fits)
            }
            Some(logical) if fits(logical) => Some(logical.clone()),
            // A union with no member set says nothing.
            None | Some(LogicalType::Unknown(0)) => self.converted_meaning().filter(fits),
            // Under an unknown logical type a group is still a list or a map if its converted type
            // says so. But the values of a leaf may then mean anything.
            Some(_) => self.converted_meaning().filter(|old| physical_type.is_none() && fits(old)),
        }
    }

    fn converted_meaning(&self) -> Option<LogicalType> {
        match self.converted_type? {
            ConvertedType::Decimal => {
                Some(LogicalType::decimal(self.precision.unwrap_or(0), self.scale.unwrap_or(0)))
            }
            ConvertedType::MapKeyValue => Some(LogicalType::Map),
            // Arrow C++ marked its null columns so before there was a logical type for them.
            ConvertedType::Unknown(24) => Some(LogicalType::Null),
            converted => {
                let (_, logical) = EQUIVALENTS.iter().find(|(other, _)| *other == converted)?;
                Some(logical.clone())
            }
        }
    }
}

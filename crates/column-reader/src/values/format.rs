use arrow_schema::{DataType, IntervalUnit};
use lamella_file_metadata::OldCalendar;
use lamella_kernels::Endian;
use lamella_schema::{Column, LogicalType, PhysicalType, TimeUnit::Nanos};

use super::convert::Conversion;
use super::views::VIEW;
use super::zone::WriterZone;
use crate::ErrorKind;

/// How a column's stored values become slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Format {
    pub(crate) physical: PhysicalType,
    /// The bytes of a value as a decoder gives it.
    pub(crate) stored: usize,
    /// The bytes of a slot.
    pub(crate) width: usize,
    pub(crate) conversion: Option<Conversion>,
    /// Whether the values must be UTF-8.
    pub(crate) text: bool,
}

impl Format {
    /// The way from the values of `column` to `target`.
    pub(crate) fn new(column: Column<'_>, target: &DataType) -> Result<Self, ErrorKind> {
        use {DataType as Arrow, PhysicalType as Parquet};
        if let Arrow::Dictionary(_, values) = target {
            return Self::new(column, values);
        }
        let physical = column.physical_type();
        let ticks = match column.logical_type() {
            Some(LogicalType::Timestamp(timestamp)) if physical == Parquet::FixedLenByteArray => {
                Some(timestamp.unit)
            }
            _ => None,
        };
        let stored = match physical {
            Parquet::Boolean => 1,
            Parquet::Int32 | Parquet::Float => 4,
            Parquet::Int64 | Parquet::Double => 8,
            Parquet::Int96 => 12,
            Parquet::ByteArray => VIEW,
            _ => column.type_length(),
        };
        let decimal = target.is_decimal();
        let text = matches!(target, Arrow::Utf8 | Arrow::LargeUtf8 | Arrow::Utf8View);
        let binary = matches!(target, Arrow::Binary | Arrow::LargeBinary | Arrow::BinaryView);
        let natural = target.primitive_width();
        let (width, conversion) = match (physical, target, natural) {
            (_, Arrow::Null, _) | (Parquet::Boolean, Arrow::Boolean, _) => (stored, None),
            (Parquet::ByteArray, ..) if text || binary || decimal => (stored, None),
            (Parquet::Int96, &Arrow::Timestamp(unit, _), _) => {
                (8, Some(Conversion::Int96(unit, None)))
            }
            (_, &Arrow::Timestamp(unit, _), _) if ticks.is_some() => {
                (8, Some(Conversion::Ticks96 { unit, from_nanos: ticks == Some(Nanos) }))
            }
            (_, Arrow::Decimal128(..), _) if ticks.is_some() => {
                (16, Some(Conversion::Decimal(Endian::Little)))
            }
            (Parquet::FixedLenByteArray, _, Some(width)) if decimal => {
                (width, Some(Conversion::Decimal(Endian::Big)))
            }
            (Parquet::FixedLenByteArray, Arrow::Interval(IntervalUnit::MonthDayNano), _)
                if stored == 12 =>
            {
                (16, Some(Conversion::Interval))
            }
            (Parquet::ByteArray, ..) => return Err(ErrorKind::Type(physical, target.clone())),
            (_, &Arrow::FixedSizeBinary(size), _) if size as usize == stored => (stored, None),
            (.., Some(width)) if width == stored => (width, None),
            (Parquet::Int32, _, Some(width @ (1 | 2))) => (width, Some(Conversion::LowBytes)),
            (Parquet::Int32 | Parquet::Int64, _, Some(width)) if decimal => {
                (width, Some(Conversion::Decimal(Endian::Little)))
            }
            _ => return Err(ErrorKind::Type(physical, target.clone())),
        };
        Ok(Self { physical, stored, width, conversion, text })
    }

    /// The same way to `target`, for values that are stored in the old `calendar`.
    pub(crate) fn rebased(self, target: &DataType, calendar: &OldCalendar) -> Self {
        let zone = WriterZone::named(calendar.zone());
        let conversion = match (self.physical, target) {
            (PhysicalType::Int32, DataType::Date32) => Conversion::OldDate,
            (PhysicalType::Int64, &DataType::Timestamp(unit, _)) => {
                Conversion::OldTimestamp(unit, zone)
            }
            (PhysicalType::Int96, &DataType::Timestamp(unit, _)) => {
                Conversion::Int96(unit, Some(zone))
            }
            _ => return self,
        };
        Self { conversion: Some(conversion), ..self }
    }

    /// Whether the slots are views of byte arrays.
    pub(crate) fn has_views(&self) -> bool {
        self.physical == PhysicalType::ByteArray
    }
}

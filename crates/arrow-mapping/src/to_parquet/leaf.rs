//! The column that stores an Arrow type.

use arrow_schema::{DataType as Arrow, Field, TimeUnit};
use lamella_schema::PhysicalType::{
    Boolean, ByteArray, Double, FixedLenByteArray, Float, Int32, Int64, Int96,
};
use lamella_schema::{Column, LogicalType, Repetition, SchemaElement};

use super::storage::{FormatVersion, Storage};
use super::types::value_type;

/// The extension type of a timestamp that was read from 12 bytes, as decimal seconds.
const WIDE_TIMESTAMP: &str = "lamella.timestamp";

/// The usual column for `field`. The error says why there is none.
pub(super) fn element<'a>(
    name: &'a str,
    repetition: Repetition,
    field: &Field,
    storage: &Storage,
) -> Result<SchemaElement<'a>, String> {
    let leaf = |physical_type| SchemaElement::leaf(name, repetition, physical_type);
    let fixed = |length| SchemaElement::fixed(name, repetition, length);
    let integer = |bits, is_signed| {
        let physical_type = if bits == 64 { Int64 } else { Int32 };
        leaf(physical_type).annotated(LogicalType::integer(bits, is_signed))
    };
    let time = |unit| LogicalType::time(parquet_unit(unit), storage.times_in_utc);
    let data_type = value_type(field.data_type());
    Ok(match *data_type {
        Arrow::Null => leaf(Int32).annotated(LogicalType::Null),
        Arrow::Boolean => leaf(Boolean),
        Arrow::Int8 => integer(8, true),
        Arrow::Int16 => integer(16, true),
        Arrow::Int32 => leaf(Int32),
        Arrow::Int64 | Arrow::Duration(_) => leaf(Int64),
        Arrow::UInt8 => integer(8, false),
        Arrow::UInt16 => integer(16, false),
        Arrow::UInt32 if storage.is_before(FormatVersion::V2_4) => leaf(Int64),
        Arrow::UInt32 => integer(32, false),
        Arrow::UInt64 => integer(64, false),
        Arrow::Float16 => fixed(2).annotated(LogicalType::Float16),
        Arrow::Float32 => leaf(Float),
        Arrow::Float64 => leaf(Double),
        Arrow::Date32 | Arrow::Date64 => leaf(Int32).annotated(LogicalType::Date),
        Arrow::Time32(unit) => leaf(Int32).annotated(time(unit)),
        Arrow::Time64(unit) => leaf(Int64).annotated(time(unit)),
        Arrow::Timestamp(..) if storage.int96_timestamps == Some(true) => leaf(Int96),
        Arrow::Timestamp(unit, ref zone) => {
            let unit = parquet_unit(storage.coerced_unit(unit).unwrap_or(unit));
            let is_instant = zone.as_ref().is_some_and(|zone| !zone.is_empty());
            leaf(Int64).annotated(LogicalType::timestamp(unit, is_instant))
        }
        Arrow::Interval(_) => fixed(12).annotated(LogicalType::Interval),
        Arrow::Utf8 | Arrow::LargeUtf8 | Arrow::Utf8View => {
            leaf(ByteArray).annotated(LogicalType::String)
        }
        Arrow::Binary | Arrow::LargeBinary | Arrow::BinaryView => leaf(ByteArray),
        Arrow::FixedSizeBinary(length @ 1..) => fixed(length),
        Arrow::Decimal32(precision, scale)
        | Arrow::Decimal64(precision, scale)
        | Arrow::Decimal128(precision, scale)
        | Arrow::Decimal256(precision, scale) => {
            let precision = i32::from(precision);
            let scale = i32::from(scale);
            if precision == 0 || !(0..=precision).contains(&scale) {
                return Err(format!("{data_type} needs a scale from 0 to its precision"));
            }
            let as_integer = storage.decimals_as_integers.unwrap_or(true);
            let stored = match precision {
                ..=9 if as_integer => leaf(Int32),
                ..=18 if as_integer => leaf(Int64),
                _ => fixed(decimal_bytes(precision)),
            };
            stored.annotated(LogicalType::decimal(precision, scale))
        }
        Arrow::Struct(_) => return Err("Parquet has no struct without fields".into()),
        _ => return Err(format!("Parquet has no type for {data_type}")),
    })
}

/// Whether `model`, another file's column, is a way to store `field` that `storage` leaves open.
/// `usual` is the annotation that the field would get otherwise.
pub(super) fn can_follow(
    model: Column<'_>,
    field: &Field,
    usual: Option<&LogicalType>,
    storage: &Storage,
) -> bool {
    if model.has_unknown_annotation() {
        return false;
    }
    let physical_type = model.physical_type();
    let annotation = model.logical_type();
    match (value_type(field.data_type()), annotation) {
        (Arrow::Int32, Some(annotation)) => *annotation == LogicalType::integer(32, true),
        (Arrow::Int64, Some(annotation)) => *annotation == LogicalType::integer(64, true),
        (Arrow::Timestamp(unit, _), _) => {
            if storage.int96_timestamps == Some(true) || storage.coerced_unit(*unit).is_some() {
                return false;
            }
            match annotation {
                None if physical_type == Int96 => storage.int96_timestamps.is_none(),
                // arrow-rs stores seconds, which Parquet has no name for, as bare integers.
                None => physical_type == Int64 && *unit == TimeUnit::Second,
                Some(_) => annotation == usual,
            }
        }
        // arrow-rs stores these as bare integers too.
        (Arrow::Date64, None) => physical_type == Int64,
        (Arrow::Time32(TimeUnit::Second), None) => physical_type == Int32,
        (Arrow::Decimal128(_, 9), Some(LogicalType::Timestamp(timestamp))) => {
            physical_type == FixedLenByteArray
                && timestamp.unit == lamella_schema::TimeUnit::Nanos
                && field.extension_type_name() == Some(WIDE_TIMESTAMP)
        }
        (_, Some(LogicalType::Decimal(decimal))) => {
            let width = match physical_type {
                Int32 => 4,
                Int64 => 8,
                FixedLenByteArray => model.type_length(),
                _ => return false,
            };
            annotation == usual
                && storage.decimals_as_integers.is_none()
                && (decimal_bytes(decimal.precision) as usize..=32).contains(&width)
        }
        _ => false,
    }
}

/// The fewest bytes that hold `precision` digits and a sign.
fn decimal_bytes(precision: i32) -> i32 {
    let bits = f64::from(precision) * 10f64.log2() + 1.0;
    (bits / 8.0).ceil() as i32
}

/// Parquet has no seconds, so they are stored as milliseconds.
fn parquet_unit(unit: TimeUnit) -> lamella_schema::TimeUnit {
    match unit {
        TimeUnit::Second | TimeUnit::Millisecond => lamella_schema::TimeUnit::Millis,
        TimeUnit::Microsecond => lamella_schema::TimeUnit::Micros,
        TimeUnit::Nanosecond => lamella_schema::TimeUnit::Nanos,
    }
}

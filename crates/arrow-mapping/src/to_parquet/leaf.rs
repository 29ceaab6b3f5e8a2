//! The column that stores an Arrow type.

use arrow_schema::{DataType as Arrow, TimeUnit};
use lamella_schema::PhysicalType::{Boolean, ByteArray, Double, Float, Int32, Int64};
use lamella_schema::{LogicalType, Repetition, SchemaElement};

/// The error says why there is none.
pub(super) fn element<'a>(
    name: &'a str,
    repetition: Repetition,
    data_type: &Arrow,
) -> Result<SchemaElement<'a>, String> {
    let leaf = |physical_type| SchemaElement::leaf(name, repetition, physical_type);
    let fixed = |length| SchemaElement::fixed(name, repetition, length);
    let integer = |bits, is_signed| {
        leaf(if bits == 64 { Int64 } else { Int32 })
            .annotated(LogicalType::integer(bits, is_signed))
    };
    Ok(match *data_type {
        Arrow::Null => leaf(Int32).annotated(LogicalType::Null),
        Arrow::Boolean => leaf(Boolean),
        Arrow::Int8 => integer(8, true),
        Arrow::Int16 => integer(16, true),
        Arrow::Int32 => leaf(Int32),
        Arrow::Int64 | Arrow::Duration(_) => leaf(Int64),
        Arrow::UInt8 => integer(8, false),
        Arrow::UInt16 => integer(16, false),
        Arrow::UInt32 => integer(32, false),
        Arrow::UInt64 => integer(64, false),
        Arrow::Float16 => fixed(2).annotated(LogicalType::Float16),
        Arrow::Float32 => leaf(Float),
        Arrow::Float64 => leaf(Double),
        Arrow::Date32 | Arrow::Date64 => leaf(Int32).annotated(LogicalType::Date),
        Arrow::Time32(of) => leaf(Int32).annotated(LogicalType::time(unit(of), false)),
        Arrow::Time64(of) => leaf(Int64).annotated(LogicalType::time(unit(of), false)),
        Arrow::Timestamp(of, ref zone) => {
            let is_instant = zone.as_ref().is_some_and(|zone| !zone.is_empty());
            leaf(Int64).annotated(LogicalType::timestamp(unit(of), is_instant))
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
            let stored = match precision {
                ..=9 => leaf(Int32),
                10..=18 => leaf(Int64),
                // The digits, and a bit for the sign.
                _ => fixed(((f64::from(precision) * 10f64.log2() + 1.0) / 8.0).ceil() as i32),
            };
            stored.annotated(LogicalType::decimal(precision, scale))
        }
        Arrow::Struct(_) => return Err("Parquet has no struct without fields".into()),
        _ => return Err(format!("Parquet has no type for {data_type}")),
    })
}

/// Parquet has no seconds.
fn unit(unit: TimeUnit) -> lamella_schema::TimeUnit {
    match unit {
        TimeUnit::Second | TimeUnit::Millisecond => lamella_schema::TimeUnit::Millis,
        TimeUnit::Microsecond => lamella_schema::TimeUnit::Micros,
        TimeUnit::Nanosecond => lamella_schema::TimeUnit::Nanos,
    }
}

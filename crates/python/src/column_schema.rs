//! A leaf column's type, in pyarrow's words.

use lamella::schema::{Column, LogicalType, PhysicalType, TimeUnit};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::dict::dict;
use crate::error::Result;

/// The attributes of a `ColumnSchema`.
pub fn describe<'py>(py: Python<'py>, column: Column<'_>) -> Result<Bound<'py, PyDict>> {
    let logical_type = column.logical_type();
    // The converted types of times mean UTC, so pyarrow gives none for a local time.
    let converted_type = match logical_type {
        Some(LogicalType::Time(time)) if !time.is_adjusted_to_utc => None,
        Some(LogicalType::Timestamp(timestamp)) if !timestamp.is_adjusted_to_utc => None,
        other => other.and_then(LogicalType::converted_type),
    };
    let decimal = match logical_type {
        Some(LogicalType::Decimal(decimal)) => Some(decimal),
        _ => None,
    };
    let is_fixed = column.physical_type() == PhysicalType::FixedLenByteArray;
    Ok(dict! { py,
        name: column.name(),
        path: column.path().join("."),
        max_definition_level: column.max_definition(),
        max_repetition_level: column.max_repetition(),
        physical_type: column.physical_type().to_string(),
        logical_type: (logical_name(column), logical_parameters(py, logical_type)?),
        converted_type: converted_type.map_or("NONE".into(), |it| it.to_string()),
        length: if is_fixed { column.type_length() } else { 0 },
        precision: decimal.map_or(-1, |decimal| decimal.precision),
        scale: decimal.map_or(-1, |decimal| decimal.scale),
    })
}

fn logical_name(column: Column<'_>) -> &'static str {
    match column.logical_type() {
        None if column.has_unknown_annotation() => "Undefined",
        None => "None",
        Some(LogicalType::String) => "String",
        Some(LogicalType::Enum) => "Enum",
        Some(LogicalType::Decimal(_)) => "Decimal",
        Some(LogicalType::Date) => "Date",
        Some(LogicalType::Time(_)) => "Time",
        Some(LogicalType::Timestamp(_)) => "Timestamp",
        Some(LogicalType::Interval) => "Interval",
        Some(LogicalType::Integer(_)) => "Int",
        Some(LogicalType::Null) => "Null",
        Some(LogicalType::Json) => "JSON",
        Some(LogicalType::Bson) => "BSON",
        Some(LogicalType::Uuid) => "UUID",
        Some(LogicalType::Float16) => "Float16",
        Some(LogicalType::Geometry(_)) => "Geometry",
        Some(LogicalType::Geography(_)) => "Geography",
        Some(_) => "Undefined",
    }
}

fn logical_parameters<'py>(
    py: Python<'py>,
    logical_type: Option<&LogicalType>,
) -> Result<Bound<'py, PyDict>> {
    Ok(match logical_type {
        Some(LogicalType::Decimal(decimal)) => dict! { py,
            precision: decimal.precision,
            scale: decimal.scale,
        },
        Some(LogicalType::Time(time)) => dict! { py,
            isAdjustedToUTC: time.is_adjusted_to_utc,
            timeUnit: unit_name(time.unit),
        },
        Some(LogicalType::Timestamp(timestamp)) => dict! { py,
            isAdjustedToUTC: timestamp.is_adjusted_to_utc,
            timeUnit: unit_name(timestamp.unit),
        },
        Some(LogicalType::Integer(integer)) => dict! { py,
            bitWidth: integer.bit_width,
            isSigned: integer.is_signed,
        },
        Some(LogicalType::Geometry(geometry)) => dict! { py,
            crs: geometry.crs.as_deref().unwrap_or_default(),
        },
        Some(LogicalType::Geography(geography)) => dict! { py,
            crs: geography.crs.as_deref().unwrap_or_default(),
            algorithm: geography.algorithm.map_or("spherical".into(), |it| it.to_string().to_lowercase()),
        },
        _ => PyDict::new(py),
    })
}

fn unit_name(unit: TimeUnit) -> &'static str {
    match unit {
        TimeUnit::Millis => "milliseconds",
        TimeUnit::Micros => "microseconds",
        TimeUnit::Nanos => "nanoseconds",
        TimeUnit::Unknown(_) => "unknown",
    }
}

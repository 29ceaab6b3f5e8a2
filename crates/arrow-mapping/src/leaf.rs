//! The Arrow type of a column.

use arrow_schema::{
    DECIMAL32_MAX_PRECISION, DECIMAL64_MAX_PRECISION, DECIMAL128_MAX_PRECISION,
    DECIMAL256_MAX_PRECISION, DataType, IntervalUnit, TimeUnit,
};
use lamella_file_metadata::Footer;
use lamella_schema::{Column, DecimalType, LogicalType, PhysicalType};

use crate::hint::Hint;
use crate::stored_hint::integer;
use crate::{Error, Options, StringLayout};

/// The type, and whether it is the hinted one but for the layout of strings.
pub(crate) fn data_type(
    column: Column<'_>,
    hint: Option<Hint<'_>>,
    options: &Options,
    footer: Option<&Footer>,
) -> Result<(DataType, bool), Error> {
    let hinted = hint.and_then(Hint::value_type);
    let annotated = column
        .logical_type()
        .and_then(|it| annotated(column, it, hinted.as_ref(), footer, options));
    let values = annotated.map_or_else(|| bare(column, hinted.as_ref(), options), Ok)?;
    let keys = hint.and_then(Hint::dictionary_keys);

    let Some((is_text, _)) = string_kind(&values) else {
        let is_as_hinted = keys.is_none() && Some(&values) == hinted.as_ref();
        return Ok((values, is_as_hinted));
    };
    let hinted = hinted.as_ref().and_then(string_kind);
    let stored_layout = hinted.map_or(StringLayout::Offsets, |(_, layout)| layout);
    let (is_text, layout) = match (hint, hinted) {
        (Some(Hint::Wanted(_)), Some((wants_text, _))) => (wants_text, StringLayout::Stored),
        _ => (is_text && options.strings != StringLayout::Bytes, options.strings),
    };
    let is_as_hinted = hinted.is_some_and(|(was_text, _)| was_text == is_text);
    let dictionary =
        |keys, layout| DataType::Dictionary(Box::new(keys), string(is_text, layout).into());
    Ok(match (keys, layout) {
        (Some(keys), _) => (dictionary(keys, stored_layout), is_as_hinted),
        (None, StringLayout::Dictionary) => {
            (dictionary(DataType::Int32, StringLayout::Offsets), false)
        }
        (None, StringLayout::Stored) => (string(is_text, stored_layout), is_as_hinted),
        (None, layout) => (string(is_text, layout), is_as_hinted),
    })
}

/// `None` where the annotation adds nothing that Arrow can express.
fn annotated(
    column: Column<'_>,
    logical: &LogicalType,
    hinted: Option<&DataType>,
    footer: Option<&Footer>,
    options: &Options,
) -> Option<DataType> {
    Some(match logical {
        LogicalType::String | LogicalType::Enum | LogicalType::Json => DataType::Utf8,
        LogicalType::Bson | LogicalType::Geometry(_) | LogicalType::Geography(_) => {
            DataType::Binary
        }
        LogicalType::Integer(int) if int.is_signed && int.bit_width >= 32 => return None,
        LogicalType::Integer(int) => integer(int.bit_width.into(), int.is_signed)?,
        LogicalType::Decimal(stated) => decimal(column, *stated, hinted, footer)?,
        LogicalType::Date => DataType::Date32,
        LogicalType::Time(time) => match time_unit(time.unit)? {
            TimeUnit::Millisecond => DataType::Time32(TimeUnit::Millisecond),
            unit => DataType::Time64(unit),
        },
        LogicalType::Timestamp(timestamp) => {
            let zone = match hinted {
                Some(DataType::Timestamp(_, Some(zone))) => Some(zone.clone()),
                _ => timestamp.is_adjusted_to_utc.then(|| "UTC".into()),
            };
            match (column.physical_type(), time_unit(timestamp.unit)?) {
                // Writers choose 96 bits for the years that 64 bits of nanoseconds cannot hold.
                (PhysicalType::FixedLenByteArray, TimeUnit::Nanosecond) => options
                    .int96
                    .map_or(DataType::Decimal128(29, 9), |unit| DataType::Timestamp(unit, zone)),
                (_, unit) => DataType::Timestamp(unit, zone),
            }
        }
        LogicalType::Interval => DataType::Interval(IntervalUnit::MonthDayNano),
        LogicalType::Float16 => DataType::Float16,
        LogicalType::Null => DataType::Null,
        _ => return None,
    })
}

/// The physical type, or the type that the hint says its very bits were.
fn bare(
    column: Column<'_>,
    hinted: Option<&DataType>,
    options: &Options,
) -> Result<DataType, Error> {
    use {DataType as Arrow, PhysicalType as Parquet};
    // Under an annotation that is not understood, the bits may have been converted.
    let hinted = hinted.filter(|_| !column.has_unknown_annotation());
    Ok(match (column.physical_type(), hinted) {
        (Parquet::Int32, Some(hinted @ (Arrow::Date32 | Arrow::Time32(_) | Arrow::UInt32)))
        | (Parquet::Int64, Some(hinted @ (Arrow::Date64 | Arrow::Time64(_) | Arrow::UInt64)))
        | (Parquet::Int64, Some(hinted @ (Arrow::Timestamp(..) | Arrow::Duration(_)))) => {
            hinted.clone()
        }
        (Parquet::Boolean, _) => Arrow::Boolean,
        (Parquet::Int32, _) => Arrow::Int32,
        (Parquet::Int64, _) => Arrow::Int64,
        (Parquet::Int96, Some(Arrow::Timestamp(unit, zone))) => {
            Arrow::Timestamp(options.int96.unwrap_or(*unit), zone.clone())
        }
        (Parquet::Int96, _) => {
            let usual =
                if options.from_spark { TimeUnit::Microsecond } else { TimeUnit::Nanosecond };
            Arrow::Timestamp(options.int96.unwrap_or(usual), None)
        }
        (Parquet::Float, _) => Arrow::Float32,
        (Parquet::Double, _) => Arrow::Float64,
        (Parquet::ByteArray, Some(hinted)) if hinted.is_string() => Arrow::Utf8,
        (Parquet::ByteArray, _) => Arrow::Binary,
        (Parquet::FixedLenByteArray, Some(Arrow::Float16)) if column.type_length() == 2 => {
            Arrow::Float16
        }
        (Parquet::FixedLenByteArray, _) => Arrow::FixedSizeBinary(column.type_length() as i32),
        (Parquet::Unknown(number), _) => {
            return Err(Error::UnknownPhysicalType { column: column.path().join("."), number });
        }
    })
}

/// `None` past the digits of Arrow's widest decimal.
fn decimal(
    column: Column<'_>,
    stated: DecimalType,
    hinted: Option<&DataType>,
    footer: Option<&Footer>,
) -> Option<DataType> {
    // Dropping a decimal for a senseless precision would put every value off by its scale.
    let precision = match stated.precision {
        1.. => stated.precision,
        _ => DECIMAL128_MAX_PRECISION.into(),
    };
    let precision = u8::try_from(precision.max(stated.scale)).ok()?;
    let is_int64 = column.physical_type() == PhysicalType::Int64;
    let of_width = match hinted {
        _ if precision > DECIMAL256_MAX_PRECISION => return None,
        _ if precision > DECIMAL128_MAX_PRECISION => DataType::Decimal256,
        Some(DataType::Decimal256(..)) => DataType::Decimal256,
        Some(DataType::Decimal64(..)) if precision <= DECIMAL64_MAX_PRECISION => {
            DataType::Decimal64
        }
        Some(DataType::Decimal32(..)) if precision <= DECIMAL32_MAX_PRECISION && !is_int64 => {
            DataType::Decimal32
        }
        None if is_wider_than_i128(column, footer) => DataType::Decimal256,
        _ => DataType::Decimal128,
    };
    Some(of_width(precision, stated.scale.try_into().ok()?))
}

/// Whether a decimal's stored values are seen to be that long. They can exceed its precision.
fn is_wider_than_i128(column: Column<'_>, footer: Option<&Footer>) -> bool {
    let Some(footer) = footer.filter(|_| column.physical_type() == PhysicalType::ByteArray) else {
        return column.type_length() > size_of::<i128>();
    };
    (0..footer.row_groups().len())
        .filter_map(|group| footer.column_chunk(group, column.index()).ok()?.meta_data?.statistics)
        .flat_map(|stats| [stats.min, stats.max, stats.min_value, stats.max_value])
        .any(|bound| bound.is_some_and(|bound| bound.len() > size_of::<i128>()))
}

fn time_unit(unit: lamella_schema::TimeUnit) -> Option<TimeUnit> {
    match unit {
        lamella_schema::TimeUnit::Millis => Some(TimeUnit::Millisecond),
        lamella_schema::TimeUnit::Micros => Some(TimeUnit::Microsecond),
        lamella_schema::TimeUnit::Nanos => Some(TimeUnit::Nanosecond),
        lamella_schema::TimeUnit::Unknown(_) => None,
    }
}

/// Whether a variable-length type is text, and its layout.
fn string_kind(data_type: &DataType) -> Option<(bool, StringLayout)> {
    let layout = match data_type {
        DataType::Utf8 | DataType::Binary => StringLayout::Offsets,
        DataType::LargeUtf8 | DataType::LargeBinary => StringLayout::LargeOffsets,
        DataType::Utf8View | DataType::BinaryView => StringLayout::View,
        _ => return None,
    };
    Some((data_type.is_string(), layout))
}

fn string(is_text: bool, layout: StringLayout) -> DataType {
    let (text, binary) = match layout {
        StringLayout::View | StringLayout::Bytes => (DataType::Utf8View, DataType::BinaryView),
        StringLayout::LargeOffsets => (DataType::LargeUtf8, DataType::LargeBinary),
        _ => (DataType::Utf8, DataType::Binary),
    };
    if is_text { text } else { binary }
}

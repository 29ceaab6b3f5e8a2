//! The rows of an Arrow array as Variant values, whatever its layout.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayAccessor, ArrowPrimitiveType, OffsetSizeTrait, downcast_dictionary_array,
};
use arrow_schema::TimeUnit::{Microsecond, Nanosecond};
use arrow_schema::{DataType, Field};
use lamella_variant::Variant;

/// What an array holds in each row.
pub(crate) type Rows<'a, T> = Box<dyn Fn(usize) -> Option<T> + 'a>;

fn rows<'a, A: ArrayAccessor + 'a, T>(array: A, map: impl Fn(A::Item) -> T + 'a) -> Rows<'a, T> {
    Box::new(move |row| array.is_valid(row).then(|| map(array.value(row))))
}

fn numbers<'a, P: ArrowPrimitiveType>(
    array: &'a dyn Array,
    map: impl Fn(P::Native) -> Variant<'a> + 'a,
) -> Rows<'a, Variant<'a>> {
    rows(array.as_primitive::<P>(), map)
}

/// `None` unless `array` is binary, or a dictionary of binary values.
pub(crate) fn binary(array: &dyn Array) -> Option<Rows<'_, &[u8]>> {
    let values = primitive(&Field::new("", DataType::Null, true), array)?;
    let stored = match array.data_type() {
        DataType::Dictionary(_, values) => values,
        plain => plain,
    };
    stored.is_binary().then_some(Box::new(move |row| match values(row)? {
        Variant::Binary(bytes) => Some(bytes),
        _ => None,
    }))
}

/// Each list's rows among the elements, and the elements.
pub(crate) fn list(array: &dyn Array) -> Option<(Rows<'_, Range<usize>>, &dyn Array)> {
    fn of<O: OffsetSizeTrait>(array: &dyn Array) -> Option<(Rows<'_, Range<usize>>, &dyn Array)> {
        let lists = array.as_list_opt::<O>()?;
        let offset = |row: usize| lists.value_offsets()[row].as_usize();
        let ranges = move |row| lists.is_valid(row).then(|| offset(row)..offset(row + 1));
        Some((Box::new(ranges), lists.values()))
    }
    of::<i32>(array).or_else(|| of::<i64>(array))
}

/// `None` for a type that no Variant type is shredded as.
pub(crate) fn primitive<'a>(field: &Field, array: &'a dyn Array) -> Option<Rows<'a, Variant<'a>>> {
    Some(match *array.data_type() {
        DataType::Null => Box::new(|_| None),
        DataType::Boolean => rows(array.as_boolean(), Variant::Boolean),
        DataType::Int8 => numbers::<Int8Type>(array, Variant::Int8),
        DataType::Int16 => numbers::<Int16Type>(array, Variant::Int16),
        DataType::Int32 => numbers::<Int32Type>(array, Variant::Int32),
        DataType::Int64 => numbers::<Int64Type>(array, Variant::Int64),
        DataType::Float32 => numbers::<Float32Type>(array, Variant::Float),
        DataType::Float64 => numbers::<Float64Type>(array, Variant::Double),
        DataType::Decimal32(digits, scale) => decimals::<Decimal32Type>(array, digits, scale)?,
        DataType::Decimal64(digits, scale) => decimals::<Decimal64Type>(array, digits, scale)?,
        DataType::Decimal128(digits, scale) => decimals::<Decimal128Type>(array, digits, scale)?,
        DataType::Date32 => numbers::<Date32Type>(array, Variant::Date),
        DataType::Time64(Microsecond) => numbers::<Time64MicrosecondType>(array, Variant::Time),
        DataType::Timestamp(Microsecond, ref zone) => {
            let of = |ticks| Variant::TimestampMicros { ticks, utc: zone.is_some() };
            numbers::<TimestampMicrosecondType>(array, of)
        }
        DataType::Timestamp(Nanosecond, ref zone) => {
            let of = |ticks| Variant::TimestampNanos { ticks, utc: zone.is_some() };
            numbers::<TimestampNanosecondType>(array, of)
        }
        DataType::Binary => rows(array.as_binary::<i32>(), Variant::Binary),
        DataType::LargeBinary => rows(array.as_binary::<i64>(), Variant::Binary),
        DataType::BinaryView => rows(array.as_binary_view(), Variant::Binary),
        DataType::Utf8 => rows(array.as_string::<i32>(), Variant::String),
        DataType::LargeUtf8 => rows(array.as_string::<i64>(), Variant::String),
        DataType::Utf8View => rows(array.as_string_view(), Variant::String),
        DataType::FixedSizeBinary(16) if field.extension_type_name() == Some("arrow.uuid") => {
            let of = |bytes: &[u8]| Variant::Uuid(bytes.try_into().unwrap_or_default());
            rows(array.as_fixed_size_binary(), of)
        }
        _ => downcast_dictionary_array! {
            array => {
                let values = primitive(field, array.values())?;
                Box::new(move |row| values(array.key(row)?))
            }
            _ => return None,
        },
    })
}

fn decimals<P: ArrowPrimitiveType<Native: Into<i128>>>(
    array: &dyn Array,
    digits: u8,
    scale: i8,
) -> Option<Rows<'_, Variant<'_>>> {
    let scale = scale.try_into().ok()?;
    Some(numbers::<P>(array, move |units| {
        let units: i128 = units.into();
        match (digits, units.try_into(), units.try_into()) {
            (..=9, Ok(units), _) => Variant::Decimal4(units, scale),
            (..=18, _, Ok(units)) => Variant::Decimal8(units, scale),
            _ => Variant::Decimal16(units, scale),
        }
    }))
}

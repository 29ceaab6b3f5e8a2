//! Texts as an Arrow array, with every value exact.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, BinaryViewArray, BooleanArray, LargeBinaryArray, LargeStringArray,
    NullArray, StringArray, StringViewArray, make_array,
};
use arrow_buffer::{MutableBuffer, NullBuffer, i256};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field, IntervalUnit};

use super::bytes::binary;
use super::error::Error;
use super::number::{Units, boolean};
use super::period::Period;
use super::value::{Value, value};

/// An array of the type of `field`, with a null for each `None`. A value that the type cannot hold
/// exactly is an error, except that a float is the nearest one.
pub fn array<'a>(
    texts: impl IntoIterator<Item = Option<&'a str>>,
    field: &Field,
) -> Result<ArrayRef, Error> {
    from_slice(&texts.into_iter().collect::<Vec<_>>(), field)
}

/// An [`array()`] of one value.
pub fn scalar(text: &str, field: &Field) -> Result<ArrayRef, Error> {
    from_slice(&[Some(text)], field)
}

fn from_slice(texts: &[Option<&str>], field: &Field) -> Result<ArrayRef, Error> {
    let binaries = texts.iter().map(|text| text.map(binary));
    Ok(match field.data_type() {
        DataType::Null if texts.iter().all(Option::is_none) => {
            Arc::new(NullArray::new(texts.len()))
        }
        DataType::Boolean => {
            let booleans = texts.iter().map(|text| text.map(str::trim).map(boolean).transpose());
            Arc::new(booleans.collect::<Result<BooleanArray, _>>()?)
        }
        DataType::Utf8 => Arc::new(StringArray::from_iter(texts)),
        DataType::LargeUtf8 => Arc::new(LargeStringArray::from_iter(texts)),
        DataType::Utf8View => Arc::new(StringViewArray::from_iter(texts)),
        DataType::Binary => Arc::new(BinaryArray::from_iter(binaries)),
        DataType::LargeBinary => Arc::new(LargeBinaryArray::from_iter(binaries)),
        DataType::BinaryView => Arc::new(BinaryViewArray::from_iter(binaries)),
        DataType::Dictionary(keys, entries) => dictionary(texts, field, keys, entries)?,
        DataType::FixedSizeBinary(width) => fixed_width(texts, field, *width as usize)?,
        other => fixed_width(texts, field, other.primitive_width().ok_or(Error::UnsupportedType)?)?,
    })
}

fn fixed_width(texts: &[Option<&str>], field: &Field, width: usize) -> Result<ArrayRef, Error> {
    let mut slots = MutableBuffer::new(texts.len() * width);
    for text in texts {
        let Some(text) = text else {
            slots.extend_zeros(width);
            continue;
        };
        match value(text, field)? {
            Value::Units(Units { is_exact: false, .. }) => return Err(Error::Inexact),
            Value::Units(Units { floor, .. }) => {
                push_integer(floor, field.data_type(), width, &mut slots)?;
            }
            Value::Float { has_overflowed: true, .. } => return Err(Error::OutOfRange),
            Value::Float { bits, .. } => slots.extend_from_slice(&bits.to_le_bytes()[..width]),
            Value::Bytes(bytes) if bytes.len() != width => return Err(Error::WrongLength),
            Value::Bytes(bytes) => slots.extend_from_slice(&bytes),
            Value::Period(period) => push_interval(period, field.data_type(), &mut slots)?,
            Value::Boolean(_) => return Err(Error::UnsupportedType),
        }
    }
    assemble(field.data_type(), texts, slots, Vec::new())
}

/// The entries are the distinct texts, in the order of their first mention.
fn dictionary(
    texts: &[Option<&str>],
    field: &Field,
    key_type: &DataType,
    entry_type: &DataType,
) -> Result<ArrayRef, Error> {
    let width = key_type.primitive_width().ok_or(Error::UnsupportedType)?;
    let mut keys = MutableBuffer::new(texts.len() * width);
    let mut entries = Vec::new();
    let mut key_of_text = HashMap::new();
    for &text in texts {
        let key = match text {
            None => 0,
            Some(_) => *key_of_text.entry(text).or_insert_with(|| {
                entries.push(text);
                entries.len() as i64 - 1
            }),
        };
        push_integer(key.into(), key_type, width, &mut keys)?;
    }
    let entries = from_slice(&entries, &field.clone().with_data_type(entry_type.clone()))?;
    assemble(field.data_type(), texts, keys, vec![entries.to_data()])
}

fn assemble(
    data_type: &DataType,
    texts: &[Option<&str>],
    slots: MutableBuffer,
    children: Vec<ArrayData>,
) -> Result<ArrayRef, Error> {
    let nulls: NullBuffer = texts.iter().map(Option::is_some).collect();
    let data = ArrayData::builder(data_type.clone())
        .len(texts.len())
        .nulls(Some(nulls))
        .add_buffer(slots.into())
        .child_data(children);
    data.build().map(make_array).map_err(|_| Error::UnsupportedType)
}

/// Real files hold decimals with more digits than their precision, so only the width is a limit.
fn push_integer(
    integer: i256,
    data_type: &DataType,
    width: usize,
    slots: &mut MutableBuffer,
) -> Result<(), Error> {
    let bytes = integer.to_le_bytes();
    let (kept, dropped) = bytes.split_at(width);
    let reads_as_negative = !data_type.is_unsigned_integer() && kept[width - 1] >= 0x80;
    let sign_extension = if reads_as_negative { 0xff } else { 0 };
    if dropped.iter().any(|&byte| byte != sign_extension) {
        return Err(Error::OutOfRange);
    }
    slots.extend_from_slice(kept);
    Ok(())
}

fn push_interval(
    period: Period,
    data_type: &DataType,
    slots: &mut MutableBuffer,
) -> Result<(), Error> {
    let Period { months, days, nanoseconds, is_exact } = period;
    let narrow = |part: i128| i32::try_from(part).map_err(|_| Error::OutOfRange);
    match data_type {
        _ if !is_exact => return Err(Error::Inexact),
        DataType::Interval(IntervalUnit::YearMonth) if days == 0 && nanoseconds == 0 => {
            slots.push(narrow(months)?);
        }
        DataType::Interval(IntervalUnit::DayTime)
            if months == 0 && nanoseconds % 1_000_000 == 0 =>
        {
            slots.push(narrow(days)?);
            slots.push(narrow(nanoseconds / 1_000_000)?);
        }
        DataType::Interval(IntervalUnit::MonthDayNano) => {
            slots.push(narrow(months)?);
            slots.push(narrow(days)?);
            slots.push(i64::try_from(nanoseconds).map_err(|_| Error::OutOfRange)?);
        }
        _ => return Err(Error::Inexact),
    }
    Ok(())
}

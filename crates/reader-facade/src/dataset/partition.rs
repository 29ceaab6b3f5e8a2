//! Columns that are spelled in folder names, as in `year=2024/city=New%20York`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{TimestampMicrosecondType, TimestampNanosecondType};
use arrow_array::{Array, ArrayRef, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Field, FieldRef, TimeUnit};
use percent_encoding::percent_decode_str;

use super::DatasetError;
use super::listing::Entry;
use crate::Result;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// What becomes of the `key=value` folders under a dataset's folder.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Partitioning {
    /// Columns of integers, floats, booleans, dates or timestamps where all of a key's values are
    /// spelled as writers spell those, and otherwise of text. So `007` stays text.
    #[default]
    Typed,
    /// Columns of text.
    Text,
    /// Dictionaries of 32-bit integers or of text, as pyarrow has them.
    Dictionary,
    /// No columns.
    Ignored,
}

/// The keys, in the order of their first mention.
#[derive(Debug)]
pub(super) struct Partitions(pub(super) Vec<Key>);

/// A partition column, with a value for each file.
#[derive(Debug)]
pub(super) struct Key {
    pub(super) field: FieldRef,
    values: ArrayRef,
    texts: StringArray,
}

impl Partitions {
    pub(super) fn new(entries: &[Entry], style: Partitioning) -> Result<Self> {
        type Text<'a> = Cow<'a, str>;
        let mut keys: Vec<(Text<'_>, Vec<Option<Text<'_>>>)> = Vec::new();
        for (number, entry) in entries.iter().enumerate() {
            let pairs = entry.folders.split('/').filter_map(|folder| folder.split_once('='));
            for (key, value) in pairs.filter(|_| style != Partitioning::Ignored) {
                let key = unescape(key);
                let value = (value != NULL).then(|| unescape(value));
                let place = keys.iter().position(|(name, _)| *name == key).unwrap_or_else(|| {
                    keys.push((key.clone(), vec![None; entries.len()]));
                    keys.len() - 1
                });
                let slot = &mut keys[place].1[number];
                if slot.is_some() && *slot != value {
                    return Err(entry
                        .location
                        .blame(DatasetError::RepeatedKey { key: key.into() }));
                }
                *slot = value;
            }
        }
        let keys = keys
            .into_iter()
            .map(|(name, texts)| Key::new(&name, texts.into_iter().collect(), style));
        Ok(Self(keys.collect::<Result<_>>()?))
    }
}

impl Key {
    fn new(name: &str, texts: StringArray, style: Partitioning) -> Result<Self> {
        let typed = match style {
            Partitioning::Typed => typed(&texts),
            Partitioning::Dictionary => {
                typed(&texts).filter(|it| *it.data_type() == DataType::Int32)
            }
            _ => None,
        };
        let mut values = typed.unwrap_or_else(|| Arc::new(texts.clone()));
        if style == Partitioning::Dictionary {
            let keys = Box::new(DataType::Int32);
            values =
                parse(&values, &DataType::Dictionary(keys, values.data_type().clone().into()))?;
        }
        Ok(Self { field: Field::new(name, values.data_type().clone(), true).into(), values, texts })
    }

    /// The one value of the file numbered `file`, as `data_type`.
    pub(super) fn value(&self, file: usize, data_type: &DataType) -> Result<ArrayRef> {
        if data_type == self.values.data_type() {
            return Ok(self.values.slice(file, 1));
        }
        let mismatch = |_| DatasetError::PartitionValue {
            key: self.field.name().clone(),
            value: self.texts.value(file).into(),
            data_type: data_type.clone(),
        };
        Ok(parse(&self.texts.slice(file, 1), data_type).map_err(mismatch)?)
    }
}

/// A percent sign that starts no escape, or escapes that are not UTF-8, stand for themselves.
fn unescape(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8().unwrap_or(Cow::Borrowed(text))
}

fn parse(array: &dyn Array, data_type: &DataType) -> Result<ArrayRef> {
    Ok(cast_with_options(array, data_type, &CastOptions { safe: false, ..Default::default() })?)
}

/// The values as the type that all of them spell, if there is one.
fn typed(texts: &StringArray) -> Option<ArrayRef> {
    // Before it took up Hive's word for null, DuckDB wrote this one.
    let texts: StringArray = texts.iter().map(|text| text.filter(|&text| text != "NULL")).collect();
    let distinct: HashSet<_> = texts.iter().flatten().collect();
    let all = |test: &dyn Fn(&str) -> bool| distinct.iter().all(|text| test(text));
    let data_type = if distinct.is_empty() {
        return None;
    } else if all(&spells::<i32>) {
        DataType::Int32
    } else if all(&spells::<i64>) {
        DataType::Int64
    } else if all(&spells::<bool>) {
        DataType::Boolean
    } else if are_floats(&distinct) {
        DataType::Float64
    } else if all(&|text| after(text, "0000-00-00") == Some("")) {
        DataType::Date32
    } else {
        return timestamps(&texts, &distinct);
    };
    parse(&texts, &data_type).ok()
}

/// Whether `text` is how a `T` prints, so that nothing is lost by reading it as one.
fn spells<T: std::str::FromStr + ToString>(text: &str) -> bool {
    text.parse::<T>().is_ok_and(|value| value.to_string() == text)
}

/// `1.5`, `2.0` and `1e+20` are floats. Versions such as `1.10` and codes such as `1E5` are not.
fn are_floats(distinct: &HashSet<&str>) -> bool {
    let float = |text: &&str| {
        let digits = match text.split_once(['e', 'E']) {
            Some((digits, power)) if digits.contains('.') || power.starts_with(['+', '-']) => {
                digits
            }
            _ => text,
        };
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite());
        value
            .filter(|_| spells::<f64>(digits.strip_suffix(".0").unwrap_or(digits)))
            .map(f64::to_bits)
    };
    let values: Option<HashSet<_>> = distinct.iter().map(float).collect();
    values.is_some_and(|values| values.len() == distinct.len())
        && distinct.iter().any(|text| text.contains('.'))
}

fn timestamps(texts: &StringArray, distinct: &HashSet<&str>) -> Option<ArrayRef> {
    let mut zoned = 0;
    let mut digits = 0;
    for text in distinct {
        let rest = after(text, "0000-00-00 00:00:00").or(after(text, "0000-00-00T00:00:00"))?;
        let zone = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        digits = digits.max((rest.len() - zone.len()).saturating_sub(1));
        zoned += usize::from(!zone.is_empty());
    }
    if digits > 9 || ![0, distinct.len()].contains(&zoned) {
        return None;
    }
    let unit = if digits > 6 { TimeUnit::Nanosecond } else { TimeUnit::Microsecond };
    let instants = parse(texts, &DataType::Timestamp(unit, None)).ok()?;
    let zone = (zoned > 0).then_some("UTC");
    Some(match instants.as_primitive_opt::<TimestampMicrosecondType>() {
        Some(micros) => Arc::new(micros.clone().with_timezone_opt(zone)),
        None => Arc::new(
            instants.as_primitive::<TimestampNanosecondType>().clone().with_timezone_opt(zone),
        ),
    })
}

/// What follows a start like `shape`, in which a zero is any digit.
fn after<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    start.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

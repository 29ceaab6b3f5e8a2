//! The type that the values of a partition column spell.

use std::collections::HashSet;

use arrow_schema::{DataType, TimeUnit};

/// The type of which all the `distinct` values are spelled as writers spell it, if there is one.
/// Nothing is lost by reading them so: `007` is no number.
pub(super) fn infer_type(distinct: &HashSet<&str>) -> Option<DataType> {
    let all = |test: fn(&str) -> bool| distinct.iter().all(|text| test(text));
    if distinct.is_empty() {
        None
    } else if all(spells::<i32>) {
        Some(DataType::Int32)
    } else if all(spells::<i64>) {
        Some(DataType::Int64)
    } else if all(spells::<bool>) {
        Some(DataType::Boolean)
    } else if are_floats(distinct) {
        Some(DataType::Float64)
    } else if all(|text| after(text, "0000-00-00") == Some("")) {
        Some(DataType::Date32)
    } else {
        timestamp_type(distinct)
    }
}

/// Whether `text` is how a `T` prints.
fn spells<T: std::str::FromStr + ToString>(text: &str) -> bool {
    text.parse::<T>().is_ok_and(|value| value.to_string() == text)
}

/// Whether the values are different floats, one of them with a point.
fn are_floats(distinct: &HashSet<&str>) -> bool {
    let values: Option<HashSet<_>> = distinct.iter().map(|text| float_bits(text)).collect();
    values.is_some_and(|values| values.len() == distinct.len())
        && distinct.iter().any(|text| text.contains('.'))
}

/// `1.5`, `2.0` and `1e+20` are floats. Versions such as `1.10` and codes such as `1E5` are not.
fn float_bits(text: &str) -> Option<u64> {
    let mantissa = match text.split_once(['e', 'E']) {
        Some((digits, power)) if digits.contains('.') || power.starts_with(['+', '-']) => digits,
        _ => text,
    };
    let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
    spells::<f64>(mantissa.strip_suffix(".0").unwrap_or(mantissa)).then(|| value.to_bits())
}

/// Either all the values have an offset, or none has.
fn timestamp_type(distinct: &HashSet<&str>) -> Option<DataType> {
    let mut with_offset = 0;
    let mut most_digits = 0;
    for text in distinct {
        let rest = after(text, "0000-00-00 00:00:00").or(after(text, "0000-00-00T00:00:00"))?;
        let offset = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
        let fraction = &rest[..rest.len() - offset.len()];
        most_digits = most_digits.max(fraction.trim_start_matches('.').len());
        with_offset += usize::from(!offset.is_empty());
    }
    let unit = match most_digits {
        0..=6 => TimeUnit::Microsecond,
        7..=9 => TimeUnit::Nanosecond,
        _ => return None,
    };
    match with_offset {
        0 => Some(DataType::Timestamp(unit, None)),
        all if all == distinct.len() => Some(DataType::Timestamp(unit, Some("UTC".into()))),
        _ => None,
    }
}

/// What follows a start like `shape`, in which a zero is any digit.
fn after<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    start.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

//! Booleans, and decimal notation with no rounding on the way.

use arrow_buffer::i256;

use super::error::Error;

/// Where a value lies among whole numbers of some unit: cents, days, microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Units {
    /// The greatest whole number that is not above the value. What 256 bits cannot hold, NaN
    /// included, is put at the end of their range, beyond every value of every type.
    pub floor: i256,
    /// Whether the value is `floor` itself, and not between it and the next.
    pub is_exact: bool,
}

impl Units {
    pub(super) fn of_nanoseconds(nanoseconds: i128, is_exact: bool, unit: i64) -> Self {
        let unit = i128::from(unit);
        Self {
            floor: i256::from_i128(nanoseconds.div_euclid(unit)),
            is_exact: is_exact && nanoseconds % unit == 0,
        }
    }

    fn beyond_range(is_negative: bool) -> Self {
        let floor = if is_negative { i256::MIN } else { i256::MAX - i256::ONE };
        Self { floor, is_exact: false }
    }
}

/// `true` or `false` in any case, or `1` or `0`.
pub fn boolean(text: &str) -> Result<bool, Error> {
    if text == "1" || text.eq_ignore_ascii_case("true") {
        Ok(true)
    } else if text == "0" || text.eq_ignore_ascii_case("false") {
        Ok(false)
    } else {
        Err(Error::NotABoolean)
    }
}

/// Where a number such as `-12.5e3`, times `10^scale`, lies among the integers.
pub fn decimal(text: &str, scale: i8) -> Result<Units, Error> {
    if scale == 0
        && let Ok(integer) = text.parse::<i64>()
    {
        return Ok(Units { floor: integer.into(), is_exact: true });
    }
    // Rust's grammar for floats is the one wanted, so what follows need not check the text.
    let rough: f64 = text.parse().map_err(|_| Error::NotANumber)?;
    if !has_digits(text) {
        return Ok(Units::beyond_range(rough < 0.0));
    }
    let is_negative = text.starts_with('-');
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    // By way of a float, an exponent of any length saturates.
    let exponent = exponent.parse::<f64>().map_err(|_| Error::NotANumber)? as i32;

    let digits = [whole, fraction].concat();
    let point = whole.len() as i64 + i64::from(exponent) + i64::from(scale);
    let (kept, dropped) = digits.split_at(point.clamp(0, digits.len() as i64) as usize);
    // A hundred zeros overflow whatever more of them would.
    let zeros = (point - digits.len() as i64).clamp(0, 100) as usize;
    let all_digits = kept.bytes().chain(std::iter::repeat_n(b'0', zeros));
    let Some(magnitude) = integer_from(all_digits) else {
        return Ok(Units::beyond_range(is_negative));
    };
    let is_exact = dropped.bytes().all(|digit| digit == b'0');
    let floor = match (is_negative, is_exact) {
        (false, _) => magnitude,
        (true, true) => -magnitude,
        (true, false) => -magnitude - i256::ONE,
    };
    Ok(Units { floor, is_exact })
}

/// Whether a number is spelled in digits, as NaN and the infinities are not.
pub(super) fn has_digits(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

fn integer_from(digits: impl Iterator<Item = u8>) -> Option<i256> {
    let mut integer = i256::ZERO;
    for digit in digits {
        integer = integer.checked_mul(10.into())?.checked_add(i32::from(digit - b'0').into())?;
    }
    Some(integer)
}

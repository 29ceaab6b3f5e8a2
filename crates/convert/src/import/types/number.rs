//! Numbers, which are taken only where reading them loses nothing.

use lamella_value_text::parse;

use super::kind::{DECIMAL_DIGITS, Width};
use crate::import::options::DecimalMark;

/// Two decimal numbers with at most this many digits never round to the same double.
const DIGITS_OF_A_FLOAT: usize = 15;
const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// The common case of [`integer`]: a sign and at most 16 digits, at the start of `window`.
#[inline(always)]
pub fn short_integer(window: &[u8; 32], length: usize) -> Option<i64> {
    let is_negative = window[0] == b'-';
    let digits = &window[usize::from(is_negative)..];
    let count = length.wrapping_sub(is_negative.into());
    if (digits[0] == b'0') & (length > 1) {
        return None;
    }
    let magnitude = match count {
        1..=8 => value_of_digits(word(digits), count)?,
        9..=16 => {
            let upper = value_of_digits(word(digits), count - 8)?;
            upper * 100_000_000 + value_of_digits(word(&digits[count - 8..]), 8)?
        }
        _ => return None,
    } as i64;
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The common case of [`float`]: a sign, up to seven digits, and up to eight more after `mark`.
#[inline(always)]
pub fn short_float(window: &[u8; 32], length: usize, mark: u8) -> Option<f64> {
    let is_negative = window[0] == b'-';
    let digits = &window[usize::from(is_negative)..];
    let count = length.wrapping_sub(is_negative.into());
    let whole_count = position_in(word(digits), mark).min(count);
    let fraction_count = count.saturating_sub(whole_count + 1);
    if !(1..=7).contains(&whole_count) || (digits[0] == b'0') & (whole_count > 1) {
        return None;
    }
    let whole = value_of_digits(word(digits), whole_count)? as i64 as f64;
    let magnitude = match fraction_count {
        0 if count == whole_count => whole,
        1..=8 => {
            let fraction = value_of_digits(word(&digits[whole_count + 1..]), fraction_count)?;
            let one = POWERS_OF_TEN[fraction_count];
            // Everything before the division is exact, so the result is rounded only once.
            (whole * one + fraction as i64 as f64) / one
        }
        _ => return None,
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The next most common case of [`integer`]: any that Rust reads, without a leading zero or plus.
pub fn long_integer(text: &[u8]) -> Option<i64> {
    let ([b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]) = text else { return None };
    str::from_utf8(text).ok()?.parse().ok()
}

/// The next most common case of [`float`]: any number of digits, with a point among them.
pub fn long_float(text: &[u8]) -> Option<f64> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let ([b'0', b'.', ..] | [b'1'..=b'9', ..]) = unsigned else { return None };
    if !text.last()?.is_ascii_digit() || !text.contains(&b'.') {
        return None;
    }
    float(str::from_utf8(text).ok()?)
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("a window has room for a word"))
}

/// The place of the first of eight bytes that is `wanted`, or 8.
#[inline(always)]
fn position_in(word: u64, wanted: u8) -> usize {
    let differences = word ^ (EACH_BYTE * u64::from(wanted));
    let zero_bytes = differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE * 0x80);
    zero_bytes.trailing_zeros() as usize / 8
}

/// The number that the first `count` bytes spell, if they are digits. Neighbouring digits are joined
/// into pairs, then fours, then all eight.
#[inline(always)]
fn value_of_digits(word: u64, count: usize) -> Option<u64> {
    let digits = (word ^ (EACH_BYTE * u64::from(b'0'))) << (8 * (8 - count));
    let above_nine = (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80);
    let pairs = (digits.wrapping_mul(10).wrapping_add(digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100).wrapping_add(pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let all = (fours.wrapping_mul(10_000).wrapping_add(fours >> 32)) & 0xffff_ffff;
    (above_nine == 0).then_some(all)
}

/// Writes the number in `text` as programs spell it, without separators and with a point. It fails
/// on what is no number under `mark`, and on a code that a number would change, such as `007`,
/// `+44` or `12E3`.
pub fn normalize(text: &str, mark: DecimalMark, out: &mut String) -> Option<()> {
    out.clear();
    if matches!(text, "NaN" | "nan" | "inf" | "-inf" | "Inf" | "-Inf" | "Infinity" | "-Infinity") {
        out.push_str(text);
        return Some(());
    }
    let unsigned = text.strip_prefix(['-', '\u{2212}']).unwrap_or(text);
    if unsigned.len() < text.len() {
        out.push('-');
    }
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (point, separator) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = match mantissa.split_once(point) {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (mantissa, None),
    };
    if whole.starts_with('0') && whole.len() > 1 {
        return None;
    }
    if are_digits(whole) || whole.is_empty() && fraction.is_some() {
        out.push_str(whole);
    } else {
        push_groups(whole, separator, out)?;
    }
    if let Some(fraction) = fraction {
        out.push('.');
        out.push_str(are_digits(fraction).then_some(fraction)?);
    }
    if let Some(power) = exponent.get(1..) {
        let digits = power.strip_prefix(['+', '-']).unwrap_or(power);
        let is_code = exponent.starts_with('E') && fraction.is_none() && digits == power;
        out.push_str((are_digits(digits) && !is_code).then_some(exponent)?);
    }
    Some(())
}

/// Thousands between `separator`s, or between the no-break spaces that spreadsheets use.
fn push_groups(whole: &str, separator: char, out: &mut String) -> Option<()> {
    for (place, group) in whole.split([separator, '\u{a0}', '\u{202f}']).enumerate() {
        let fits = group.len() == 3 || place == 0 && group.len() < 3;
        out.push_str((fits && are_digits(group)).then_some(group)?);
    }
    Some(())
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn integer(normalized: &str) -> Option<i64> {
    normalized.parse().ok().filter(|_| normalized != "-0")
}

/// The float that prints as the same number again, if there is one.
pub fn float(normalized: &str) -> Option<f64> {
    let value: f64 = normalized.parse().ok()?;
    if !value.is_finite() {
        return normalized.ends_with(char::is_alphabetic).then_some(value);
    }
    let is_integer = !normalized.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
    if is_integer {
        // Above this, an id could come out with zeros in place of its last digits.
        return (value.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64).then_some(value);
    }
    if normalized.len() <= DIGITS_OF_A_FLOAT && value.is_normal() {
        return Some(value);
    }
    let mut buffer = zmij::Buffer::new();
    let printed = buffer.format_finite(value);
    let is_same =
        printed == normalized || significant_digits(printed).eq(significant_digits(normalized));
    is_same.then_some(value)
}

fn significant_digits(number: &str) -> impl Iterator<Item = u8> {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.trim_matches(['-', '0', '.']).bytes().filter(|&byte| byte != b'.')
}

pub fn decimal(normalized: &str, scale: u8) -> Option<i128> {
    let units = parse::decimal(normalized, scale as i8).ok().filter(|units| units.is_exact)?;
    units.floor.to_i128().filter(|units| units.unsigned_abs() < 10u128.pow(DECIMAL_DIGITS.into()))
}

/// The first width, from `least` on, that holds the number.
pub fn width(normalized: &str, least: Width) -> Option<Width> {
    let decimals = (0..=DECIMAL_DIGITS).map(|scale| Width::Decimal { scale });
    let widths = [Width::Integer, Width::Float].into_iter().chain(decimals);
    widths.filter(|width| *width >= least).find(|width| match *width {
        Width::Integer => integer(normalized).is_some(),
        Width::Float => float(normalized).is_some(),
        Width::Decimal { scale } => decimal(normalized, scale).is_some(),
    })
}

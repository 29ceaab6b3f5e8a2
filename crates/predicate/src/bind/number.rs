//! Decimal notation to a column's numbers, with no rounding on the way.

use arrow_buffer::i256;
use half::f16;

use super::place::Place;
use crate::key::Float;

/// Where `text` times `10^scale` lies among the integers.
pub(super) fn scaled(text: &str, scale: i8) -> Option<Place> {
    // Rust's grammar for floats is the one wanted, so what follows need not check it.
    let rough: f64 = text.parse().ok()?;
    let beyond = Place::number(if rough < 0.0 { i256::MIN } else { i256::MAX - i256::ONE }, false);
    if !text.contains(char::is_numeric) {
        return Some(beyond);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let exponent = exponent.parse::<f64>().ok()? as i32;
    let point = whole.len() as i64 + i64::from(exponent) + i64::from(scale);

    let digits = [whole, fraction].concat();
    let (kept, dropped) = digits.split_at(point.clamp(0, digits.len() as i64) as usize);
    // A hundred zeros overflow whatever more of them would.
    let zeros = "0".repeat((point - digits.len() as i64).clamp(0, 100) as usize);
    let push = |sum: i256, digit: u8| {
        sum.checked_mul(10.into())?.checked_add(i32::from(digit - b'0').into())
    };
    let Some(magnitude) = kept.bytes().chain(zeros.bytes()).try_fold(i256::ZERO, push) else {
        return Some(beyond);
    };
    let exact = dropped.bytes().all(|digit| digit == b'0');
    let floor =
        if text.starts_with('-') { -magnitude - i256::from(i32::from(!exact)) } else { magnitude };
    Some(Place::number(floor, exact))
}

/// The rank of the float nearest to `text`.
pub(super) fn nearest(text: &str, format: Float) -> Option<Place> {
    let bits = match format {
        Float::HALF => f16::from_f64(text.parse().ok()?).to_bits().into(),
        Float::SINGLE => text.parse::<f32>().ok()?.to_bits().into(),
        _ => text.parse::<f64>().ok()?.to_bits(),
    };
    let rank = format.rank(bits);
    // A number too large for the format is still short of infinity.
    let overflowed = rank.abs() == format.infinity && text.contains(char::is_numeric);
    Some(Place::number((rank - i64::from(overflowed && rank > 0)).into(), !overflowed))
}

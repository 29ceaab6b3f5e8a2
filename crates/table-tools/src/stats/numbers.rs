//! Booleans, and values of a fixed width.

use std::ops::Range;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_buffer::{ArrowNativeType, ScalarBuffer, ToByteSlice, i256};
use arrow_schema::DataType;
use half::f16;

use super::tally::Tally;

/// A number as an array stores it.
trait Number: ArrowNativeType {
    /// Bits that equal numbers share, and different ones almost never.
    fn identity(self) -> u64;
    /// A number that sorts as this one does.
    fn rank(self) -> i256;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn identity(self) -> u64 {
                self as u64
            }

            fn rank(self) -> i256 {
                i256::from_i128(self.into())
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Number for $type {
            #[inline(always)]
            fn identity(self) -> u64 {
                // Adding zero makes the two zeros one.
                if self.is_nan() { u64::MAX } else { (f64::from(self) + 0.0).to_bits() }
            }

            fn rank(self) -> i256 {
                let magnitude = f64::from(self).abs().to_bits() as i64;
                (if self.is_sign_negative() { -magnitude } else { magnitude }).into()
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, u8, u16, u32, u64);
floats!(f16, f32, f64);

impl Number for i128 {
    #[inline(always)]
    fn identity(self) -> u64 {
        (self as u64).wrapping_add(((self >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    fn rank(self) -> i256 {
        i256::from_i128(self)
    }
}

impl Number for i256 {
    fn identity(self) -> u64 {
        let (low, high) = self.to_parts();
        (low as i128).identity().wrapping_add(high.identity().wrapping_mul(0xbf58_476d_1ce4_e5b9))
    }

    fn rank(self) -> i256 {
        self
    }
}

/// Adds the values in `runs`.
pub fn add(array: &dyn Array, runs: &[Range<usize>], tally: &mut Tally) {
    let add_as = match (array.data_type(), array.data_type().primitive_width()) {
        (DataType::Boolean, _) => add_booleans,
        (DataType::UInt8, _) => add_numbers::<u8>,
        (DataType::UInt16, _) => add_numbers::<u16>,
        (DataType::UInt32, _) => add_numbers::<u32>,
        (DataType::UInt64, _) => add_numbers::<u64>,
        (DataType::Float16, _) => add_numbers::<f16>,
        (DataType::Float32, _) => add_numbers::<f32>,
        (DataType::Float64, _) => add_numbers::<f64>,
        (_, Some(1)) => add_numbers::<i8>,
        (_, Some(2)) => add_numbers::<i16>,
        (_, Some(4)) => add_numbers::<i32>,
        (_, Some(8)) => add_numbers::<i64>,
        (_, Some(16)) => add_numbers::<i128>,
        (_, Some(32)) => add_numbers::<i256>,
        _ => return,
    };
    add_as(array, runs, tally);
}

fn add_booleans(array: &dyn Array, runs: &[Range<usize>], tally: &mut Tally) {
    let bits = array.as_boolean().values();
    let count_true = |run: &Range<usize>| bits.slice(run.start, run.len()).count_set_bits();
    let has_false = runs.iter().any(|run| count_true(run) < run.len());
    let has_true = runs.iter().any(|run| count_true(run) > 0);
    for (value, is_present) in [(0, has_false), (1, has_true)] {
        if is_present {
            tally.distinct.registers().add_number(value.into());
            tally.offer(i256::ZERO, &[value]);
        }
    }
}

fn add_numbers<T: Number>(array: &dyn Array, runs: &[Range<usize>], tally: &mut Tally) {
    let data = array.to_data();
    // An interval is read as an integer of its width, which may need a stricter alignment.
    let buffer = match data.buffers()[0].as_ptr().cast::<T>().is_aligned() {
        true => data.buffers()[0].clone(),
        false => data.buffers()[0].as_slice().into(),
    };
    let values = ScalarBuffer::<T>::new(buffer, data.offset(), data.len());
    let is_nan = |value: T| value.partial_cmp(&value).is_none();
    let mut present = runs.iter().flat_map(|run| &values[run.clone()]);
    let first = present.find(|&&value| !is_nan(value)).copied();

    let registers = tally.distinct.registers();
    let mut min = first.unwrap_or_default();
    let mut max = min;
    let mut nans = 0;
    for run in runs {
        for &value in &values[run.clone()] {
            registers.add_number(value.identity());
            // No comparison with NaN is true, so it is never taken.
            min = if value < min { value } else { min };
            max = if value > max { value } else { max };
            nans += u64::from(is_nan(value));
        }
    }
    tally.nans += nans;
    if first.is_some() {
        tally.offer(min.rank(), min.to_byte_slice());
        tally.offer(max.rank(), max.to_byte_slice());
    }
}

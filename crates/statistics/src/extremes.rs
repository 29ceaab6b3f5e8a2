//! The least and the greatest of many values, found on vectors.

use std::cmp::Ordering;

use lamella_kernels::{byte_extremes, extremes, float_extremes};

use crate::order::SortOrder;

/// The extremes of some values of one width, as PLAIN bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedExtremes {
    /// The least value. Among floats -0 is below +0, and this is NaN only if all values are.
    pub min: Vec<u8>,
    /// The greatest value, by the same rules.
    pub max: Vec<u8>,
    /// How many of the values are NaN.
    pub nans: usize,
}

impl SortOrder {
    /// The extremes of the values of `width` bytes that fill `bytes`, unless there are none.
    pub fn extremes_of_fixed(self, width: usize, bytes: &[u8]) -> Option<FixedExtremes> {
        macro_rules! integers {
            ($type:ty, $bits:expr) => {{
                let unused_bits = <$type>::BITS - $bits;
                let narrowed = |value| <$type>::from_le_bytes(value) << unused_bits >> unused_bits;
                let found = match unused_bits {
                    0 => extremes(bytes, <$type>::from_le_bytes)?,
                    _ => extremes(bytes, narrowed)?,
                };
                found.map(|value| value.to_le_bytes().to_vec())
            }};
        }
        let mut nans = 0;
        let [min, max] = match (self, width) {
            (Self::Integer { signed: true, bits }, 4) => integers!(i32, bits),
            (Self::Integer { signed: false, bits }, 4) => integers!(u32, bits),
            (Self::Integer { signed: true, bits }, 8) => integers!(i64, bits),
            (Self::Integer { signed: false, bits }, 8) => integers!(u64, bits),
            (Self::Boolean | Self::Bytes, 1) => integers!(u8, 8),
            (Self::Float, 2 | 4 | 8) => {
                let (found, nan_count) = float_extremes(width, bytes)?;
                nans = nan_count;
                found.map(|bits| bits.to_le_bytes()[..width].to_vec())
            }
            _ => {
                let count = bytes.len().checked_div(width)?;
                let value = |position: usize| (&bytes[position * width..], width);
                let found = match self {
                    Self::Decimal => byte_extremes(count, true, value)?,
                    _ => self.extremes_of_arrays(count, value)?,
                };
                found.map(<[u8]>::to_vec)
            }
        };
        Some(FixedExtremes { min, max, nans })
    }

    /// The least and the greatest of `count` byte arrays, unless there are none.
    ///
    /// For each position, `value` gives the bytes from the value's start to the end of its buffer,
    /// and the value's length. The bytes after a short value let a vector load it whole.
    #[inline(always)]
    pub fn extremes_of_arrays<'a>(
        self,
        count: usize,
        value: impl Fn(usize) -> (&'a [u8], usize),
    ) -> Option<[&'a [u8]; 2]> {
        if self == Self::Bytes {
            return byte_extremes(count, false, value);
        }
        let values = (0..count).map(&value).map(|(onward, len)| &onward[..len]);
        let min = values.clone().min_by(|left, right| self.compare_bounds(left, right))?;
        let max = values.max_by(|left, right| self.compare_bounds(left, right))?;
        Some([min, max])
    }
}

/// The least and the greatest of all the values offered so far, leaving out NaN.
#[derive(Clone, Debug, Default)]
pub struct Extremes(Option<[Vec<u8>; 2]>);

impl Extremes {
    /// The PLAIN bytes of both, unless there has been no value but NaN.
    pub fn get(&self) -> Option<[&[u8]; 2]> {
        let [min, max] = self.0.as_ref()?;
        Some([min, max])
    }

    /// Takes in one value.
    #[inline]
    pub fn offer(&mut self, order: SortOrder, value: &[u8]) {
        let Some([min, max]) = &mut self.0 else {
            let has_place = order.compare(value, value).is_some();
            self.0 = has_place.then(|| [value.to_vec(), value.to_vec()]);
            return;
        };
        if order.compare(value, min) == Some(Ordering::Less) {
            value.clone_into(min);
        } else if order.compare(value, max) == Some(Ordering::Greater) {
            value.clone_into(max);
        }
    }

    /// Takes in the values of `width` bytes that fill `bytes`, and returns how many are NaN.
    pub fn offer_fixed(&mut self, order: SortOrder, width: usize, bytes: &[u8]) -> usize {
        let Some(found) = order.extremes_of_fixed(width, bytes) else { return 0 };
        self.offer(order, &found.min);
        self.offer(order, &found.max);
        found.nans
    }

    /// Takes in byte arrays, given as for [`SortOrder::extremes_of_arrays`].
    #[inline(always)]
    pub fn offer_arrays<'a>(
        &mut self,
        order: SortOrder,
        count: usize,
        value: impl Fn(usize) -> (&'a [u8], usize),
    ) {
        if let Some([min, max]) = order.extremes_of_arrays(count, value) {
            self.offer(order, min);
            self.offer(order, max);
        }
    }
}

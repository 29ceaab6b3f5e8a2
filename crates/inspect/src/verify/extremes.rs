//! The least and the greatest of many values.

use std::cmp::Ordering;

use fearless_simd::dispatch;
use lamella_column_reader::StoredValues;

use crate::order::{Order, infinity};

/// The PLAIN bytes of both, unless there has been no value but NaN.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extremes(pub Option<[Vec<u8>; 2]>);

impl Extremes {
    pub fn offer(&mut self, order: Order, value: &[u8]) {
        match &mut self.0 {
            None => self.0 = order.compare(value, value).map(|_| [value.into(), value.into()]),
            Some([min, _]) if order.compare(value, min) == Some(Ordering::Less) => {
                value.clone_into(min)
            }
            Some([_, max]) if order.compare(value, max) == Some(Ordering::Greater) => {
                value.clone_into(max)
            }
            Some(_) => {}
        }
    }

    /// Takes in all `values`, and returns how many are NaN.
    pub fn offer_all(&mut self, order: Order, values: StoredValues) -> u64 {
        macro_rules! integers {
            ($type:ty, $bytes:expr, $bits:expr) => {{
                let unused = <$type>::BITS - $bits;
                let key = |value| <$type>::from_le_bytes(value) << unused >> unused;
                let range = dispatch!(lamella_kernels::level(), _ => {
                    range($bytes.as_chunks().0.iter().map(|&value| key(value)), <$type>::MAX, <$type>::MIN)
                });
                range.iter().for_each(|value| self.offer(order, &value.to_le_bytes()));
            }};
        }
        // With its sign bit set, a float's other bits are flipped, so that all sort as integers.
        macro_rules! floats {
            ($type:ty, $bytes:expr) => {{
                const INFINITY: $type = infinity(size_of::<$type>()) as $type;
                let flip = |bits: $type| bits ^ (bits >> (<$type>::BITS - 1) & <$type>::MAX);
                let keys = || $bytes.as_chunks().0.iter().map(|&value| flip(<$type>::from_le_bytes(value)));
                let numbers = !INFINITY..=INFINITY;
                let mut found = dispatch!(lamella_kernels::level(), _ => range(keys(), <$type>::MAX, <$type>::MIN));
                let mut nans = 0;
                if !found.iter().all(|key| numbers.contains(key)) {
                    nans = keys().filter(|key| !numbers.contains(key)).count() as u64;
                    found = range(keys().filter(|key| numbers.contains(key)), <$type>::MAX, <$type>::MIN);
                }
                found.iter().for_each(|&key| self.offer(order, &flip(key).to_le_bytes()));
                return nans;
            }};
        }
        match (order, values) {
            _ if values.is_empty() => {}
            (Order::Integer { signed, bits }, StoredValues::Fixed { bytes, width, .. }) => {
                match (signed, width) {
                    (true, 4) => integers!(i32, bytes, bits),
                    (false, 4) => integers!(u32, bytes, bits),
                    (true, _) => integers!(i64, bytes, bits),
                    (false, _) => integers!(u64, bytes, bits),
                }
            }
            (Order::Float, StoredValues::Fixed { bytes, width: 2, .. }) => floats!(i16, bytes),
            (Order::Float, StoredValues::Fixed { bytes, width: 4, .. }) => floats!(i32, bytes),
            (Order::Float, StoredValues::Fixed { bytes, .. }) => floats!(i64, bytes),
            (Order::Bytes, StoredValues::Fixed { bytes, width: 1, .. }) => integers!(u8, bytes, 8),
            (Order::Decimal, StoredValues::Fixed { bytes, width: width @ 1.., .. }) => {
                self.sift(order, values, |at| head(&bytes[at * width..], width) ^ 1 << 127);
            }
            (Order::Bytes, _) => self.sift(order, values, |at| {
                let (onward, len) = values.onward(at);
                head(onward, len)
            }),
            _ => (0..values.len()).for_each(|at| self.offer(order, values.get(at))),
        }
        0
    }

    /// Compares whole values only where their `head`s, which sort as they do, leave a doubt.
    #[inline(always)]
    fn sift(&mut self, order: Order, values: StoredValues, head: impl Fn(usize) -> u128) {
        let (mut least, mut greatest) = ((head(0), 0), (head(0), 0));
        let beyond = |(own, at): (u128, usize), (other, other_at): (u128, usize), side| {
            own.cmp(&other) == side
                || order.compare(values.get(at), values.get(other_at)) == Some(side)
        };
        for value in (1..values.len()).map(|at| (head(at), at)) {
            if value.0 <= least.0 && beyond(value, least, Ordering::Less) {
                least = value;
            } else if value.0 >= greatest.0 && beyond(value, greatest, Ordering::Greater) {
                greatest = value;
            }
        }
        [least, greatest].iter().for_each(|&(_, at)| self.offer(order, values.get(at)));
    }
}

#[inline(always)]
fn range<T: Ord + Copy>(keys: impl Iterator<Item = T>, top: T, bottom: T) -> [T; 2] {
    keys.fold([top, bottom], |[min, max], key| [min.min(key), max.max(key)])
}

/// The first 16 bytes of the value of `len` bytes that `onward` starts with, padded with zeros.
#[inline(always)]
fn head(onward: &[u8], len: usize) -> u128 {
    const KEPT: [u128; 17] = {
        let (mut masks, mut len) = ([0; 17], 1);
        while len <= 16 {
            masks[len] = u128::MAX << (128 - 8 * len);
            len += 1;
        }
        masks
    };
    let padded = || std::array::from_fn(|at| onward.get(at).copied().unwrap_or(0));
    let bytes = onward.first_chunk().copied().unwrap_or_else(padded);
    u128::from_be_bytes(bytes) & KEPT[len.min(16)]
}

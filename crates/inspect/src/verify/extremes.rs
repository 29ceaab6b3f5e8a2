//! The least and the greatest of many values.

use std::cmp::Ordering;

use lamella_column_reader::{StoredValues, Views};
use lamella_kernels::{byte_extremes, extremes, float_extremes};

use crate::order::Order;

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
                let found = match unused {
                    0 => extremes($bytes, <$type>::from_le_bytes),
                    _ => extremes($bytes, |it| <$type>::from_le_bytes(it) << unused >> unused),
                };
                found.iter().flatten().for_each(|value| self.offer(order, &value.to_le_bytes()));
            }};
        }
        let len = values.len();
        match (order, values) {
            (Order::Integer { signed, bits }, StoredValues::Fixed { bytes, width, .. }) => {
                match (signed, width) {
                    (true, 4) => integers!(i32, bytes, bits),
                    (false, 4) => integers!(u32, bytes, bits),
                    (true, _) => integers!(i64, bytes, bits),
                    (false, _) => integers!(u64, bytes, bits),
                }
            }
            (Order::Float, StoredValues::Fixed { bytes, width: width @ (2 | 4 | 8), .. }) => {
                let Some((found, nans)) = float_extremes(width, bytes) else { return 0 };
                found.iter().for_each(|bits| self.offer(order, &bits.to_le_bytes()[..width]));
                return nans as u64;
            }
            (Order::Bytes, StoredValues::Fixed { bytes, width: 1, .. }) => integers!(u8, bytes, 8),
            (Order::Bytes | Order::Decimal, StoredValues::Fixed { bytes, width, .. }) => {
                let value = |at| (&bytes[at * width..], width);
                self.offer_both(order, byte_extremes(len, order == Order::Decimal, value));
            }
            (Order::Bytes, StoredValues::Arrays { views, buffers }) => {
                let views = Views::new(views, buffers);
                self.offer_both(
                    order,
                    byte_extremes(
                        len,
                        false,
                        #[inline(always)]
                        |at| views.onward(at),
                    ),
                );
            }
            _ => (0..len).for_each(|at| self.offer(order, values.get(at))),
        }
        0
    }

    fn offer_both(&mut self, order: Order, found: Option<[&[u8]; 2]>) {
        found.into_iter().flatten().for_each(|value| self.offer(order, value));
    }
}

//! Sets of numbers against arrays of them.

use arrow_array::Array;
use arrow_buffer::{ArrowNativeType, BooleanBuffer, i256};
use arrow_schema::DataType;

use super::bitmap::{confirm, finish, test_each};
use crate::key::Float;
use crate::set::Set;

/// With more ranges than this, a search beats a pass for each.
const MAX_PASSES: usize = 8;

/// `None` if the array does not hold numbers.
pub(super) fn members(set: &Set, array: &dyn Array) -> Option<BooleanBuffer> {
    use DataType::*;
    match (array.data_type(), array.data_type().primitive_width()?) {
        (Float16, _) => ranked(set, array, |bits: u16| Float::HALF.rank(bits.into()) as i16),
        (Float32, _) => ranked(set, array, |bits: u32| Float::SINGLE.rank(bits.into()) as i32),
        (Float64, _) => ranked(set, array, |bits: u64| Float::DOUBLE.rank(bits)),
        (UInt8, _) => ranked(set, array, |value: u8| value),
        (UInt16, _) => ranked(set, array, |value: u16| value),
        (UInt32, _) => ranked(set, array, |value: u32| value),
        (UInt64, _) => ranked(set, array, |value: u64| value),
        (_, 1) => ranked(set, array, |value: i8| value),
        (_, 2) => ranked(set, array, |value: i16| value),
        (_, 4) => ranked(set, array, |value: i32| value),
        (_, 8) => ranked(set, array, |value: i64| value),
        (_, 16) => ranked(set, array, |value: i128| value),
        _ => ranked(set, array, |value: i256| value),
    }
}

fn ranked<T: ArrowNativeType, R: Rank>(
    set: &Set,
    array: &dyn Array,
    rank: impl Fn(T) -> R + Copy,
) -> Option<BooleanBuffer> {
    let data = array.to_data();
    let values = &data.buffer::<T>(0)[..data.len()];

    // The edges that the type can hold. Each pair of them bounds a stretch unlike the first.
    let mut below = 0;
    let mut edges = Vec::new();
    for edge in &set.edges {
        let edge = edge.number()?;
        match R::narrow(edge) {
            Some(edge) => edges.push(edge),
            None => below += usize::from(edge.is_negative()),
        }
    }
    let search = |value| edges.partition_point(|edge| *edge <= rank(value)) % 2 == 1;
    let words = if edges.is_empty() || edges.len() > 2 * MAX_PASSES {
        match Sieve::new(&edges) {
            Some(sieve) => {
                confirm(test_each(values, |v| sieve.may_hold(rank(v))), |row| search(values[row]))
            }
            None => test_each(values, search),
        }
    } else {
        let passes = edges.chunks(2).map(|stretch| match *stretch {
            [start, end] => {
                test_each(values, move |value| (start <= rank(value)) & (rank(value) < end))
            }
            _ => {
                let start = stretch[0];
                test_each(values, move |value| start <= rank(value))
            }
        });
        passes.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a | b).collect())?
    };
    Some(finish(words, values.len(), set.inside_after(below)))
}

/// A table by hash that turns away most of the values that a long `IN` list lacks.
struct Sieve(Box<[bool; 1 << 15]>);

impl Sieve {
    fn new<R: Rank>(edges: &[R]) -> Option<Self> {
        let (stretches, []) = edges.as_chunks() else { return None };
        let mut sieve = Self(Box::new([false; _]));
        for [start, end] in stretches {
            let start = start.widen()?;
            let end = end.widen()?;
            if end.checked_sub(start)? > 16 {
                return None;
            }
            (start..end).for_each(|value| sieve.0[Self::slot(value)] = true);
        }
        Some(sieve)
    }

    #[inline(always)]
    fn slot(value: i128) -> usize {
        ((value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 49) as usize
    }

    #[inline(always)]
    fn may_hold(&self, value: impl Rank) -> bool {
        value.widen().is_some_and(|value| self.0[Self::slot(value)])
    }
}

/// An integer type in which rows are compared.
trait Rank: Copy + Ord {
    fn narrow(key: i256) -> Option<Self>;
    fn widen(self) -> Option<i128>;
}

macro_rules! ranks {
    ($($type:ty),+) => {$(
        impl Rank for $type {
            fn narrow(key: i256) -> Option<Self> {
                key.to_i128()?.try_into().ok()
            }

            #[inline(always)]
            fn widen(self) -> Option<i128> {
                Some(self.into())
            }
        }
    )+};
}

ranks!(i8, i16, i32, i64, i128, u8, u16, u32, u64);

impl Rank for i256 {
    fn narrow(key: i256) -> Option<Self> {
        Some(key)
    }

    fn widen(self) -> Option<i128> {
        self.to_i128()
    }
}

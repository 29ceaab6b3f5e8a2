//! Sets of numbers against arrays of them.
//!
//! The edges of a set cut the numbers into stretches, counted from 0. The tests here mark the rows
//! in the odd stretches, and the marks are inverted if the even ones are the set.

use std::sync::OnceLock;

use arrow_array::Array;
use arrow_buffer::{ArrowNativeType, BooleanBuffer, i256};
use arrow_schema::DataType;

use super::bitmap::{confirm, finish, test_each, unite};
use super::hash_filter::HashFilter;
use crate::key::{FloatFormat, Key};
use crate::set::KeySet;

/// With more ranges than this, a look-up beats a pass over the array for each range.
const MAX_PASSES: usize = 8;

/// A table with a bit for each number may have this many bits, or 64 for each edge if that is more.
const TABLE_BITS: u128 = 1 << 20;

/// A set is hashed member by member if it has at most this many members for each edge.
const HASHED_MEMBERS_PER_EDGE: u128 = 8;

/// The rows whose numbers are in `set`. `None` if the array does not hold numbers.
pub(crate) fn numbers_in(
    set: &KeySet,
    lookup: &OnceLock<Option<NumberLookup>>,
    array: &dyn Array,
) -> Option<BooleanBuffer> {
    use DataType::{Float16, Float32, Float64, UInt8, UInt16, UInt32, UInt64};
    let test = NumberTest { set, lookup, array };
    match (array.data_type(), array.data_type().primitive_width()?) {
        (Float16, _) => test.by_rank(|bits: u16| FloatFormat::HALF.rank(bits.into()) as i16),
        (Float32, _) => test.by_rank(|bits: u32| FloatFormat::SINGLE.rank(bits.into()) as i32),
        (Float64, _) => test.by_rank(|bits: u64| FloatFormat::DOUBLE.rank(bits)),
        (UInt8, _) => test.by_rank(|value: u8| value),
        (UInt16, _) => test.by_rank(|value: u16| value),
        (UInt32, _) => test.by_rank(|value: u32| value),
        (UInt64, _) => test.by_rank(|value: u64| value),
        (_, 1) => test.by_rank(|value: i8| value),
        (_, 2) => test.by_rank(|value: i16| value),
        (_, 4) => test.by_rank(|value: i32| value),
        (_, 8) => test.by_rank(|value: i64| value),
        (_, 16) => test.by_rank(|value: i128| value),
        _ => test.wide_decimals(),
    }
}

struct NumberTest<'a> {
    set: &'a KeySet,
    lookup: &'a OnceLock<Option<NumberLookup>>,
    array: &'a dyn Array,
}

impl NumberTest<'_> {
    /// Tests values of the type `T`, which sort as the integers that `rank` gives.
    fn by_rank<T, Rank>(&self, rank: impl Fn(T) -> Rank + Copy) -> Option<BooleanBuffer>
    where
        T: ArrowNativeType,
        Rank: Copy + Ord + Into<i128> + TryFrom<i128>,
    {
        let data = self.array.to_data();
        let values = &data.buffer::<T>(0)[..data.len()];
        if self.set.edges.len() > 2 * MAX_PASSES {
            let lookup = self.lookup.get_or_init(|| NumberLookup::new(self.set)).as_ref()?;
            let words = lookup.mark(values, move |value| rank(value).into());
            return Some(finish(words, values.len(), self.set.starts_inside));
        }

        // Only the edges that the type can hold part any rows.
        let mut edges_below_type = 0;
        let mut edges = Vec::new();
        for edge in &self.set.edges {
            let edge = edge.number()?;
            match edge.to_i128().and_then(|edge| Rank::try_from(edge).ok()) {
                Some(edge) => edges.push(edge),
                None => edges_below_type += usize::from(edge.is_negative()),
            }
        }
        let passes = edges.chunks(2).map(|stretch| {
            let start = stretch[0];
            match stretch.get(1) {
                Some(&end) => {
                    test_each(values, move |value| (start <= rank(value)) & (rank(value) < end))
                }
                None => test_each(values, move |value| start <= rank(value)),
            }
        });
        let words = passes.reduce(unite).unwrap_or_else(|| vec![0; values.len().div_ceil(64)]);
        Some(finish(words, values.len(), self.set.inside_after(edges_below_type)))
    }

    /// Decimals of 256 bits are wider than any vector lane, so each is looked up alone.
    fn wide_decimals(&self) -> Option<BooleanBuffer> {
        let data = self.array.to_data();
        let values = data.buffer::<i256>(0);
        let passes = |row: usize| self.set.contains(&Key::Number(values[row]));
        Some(BooleanBuffer::collect_bool(data.len(), passes))
    }
}

/// A set with many edges, arranged so that the cost of a row does not grow with it.
#[derive(Debug, Clone)]
pub(crate) struct NumberLookup {
    edges: Vec<i128>,
    shortcut: Shortcut,
}

/// What spares most rows a binary search among the edges.
#[derive(Debug, Clone)]
enum Shortcut {
    /// A bit for each number from the first edge to the last, whose bit is clear.
    Table(Vec<u64>),
    Hashes(HashFilter),
    None,
}

impl NumberLookup {
    /// `None` if the set is not of numbers.
    fn new(set: &KeySet) -> Option<Self> {
        let saturated = |edge: i256| {
            edge.to_i128().unwrap_or(if edge.is_negative() { i128::MIN } else { i128::MAX })
        };
        let edges: Vec<i128> =
            set.edges.iter().map(|edge| edge.number().map(saturated)).collect::<Option<_>>()?;
        Some(Self { shortcut: Shortcut::new(&edges), edges })
    }

    /// Marks the values in the odd stretches.
    #[inline(always)]
    fn mark<T: Copy>(&self, values: &[T], rank: impl Fn(T) -> i128 + Copy) -> Vec<u64> {
        let search = |value| self.edges.partition_point(|&edge| edge <= rank(value)) % 2 == 1;
        match &self.shortcut {
            Shortcut::Table(words) => {
                let first = self.edges[0];
                let last_bit = self.edges[self.edges.len() - 1].abs_diff(first);
                test_each(values, move |value| {
                    // A number below the first edge wraps round, and so lands past the last one.
                    let bit = (rank(value).wrapping_sub(first) as u128).min(last_bit) as usize;
                    words[bit / 64] >> (bit % 64) & 1 == 1
                })
            }
            Shortcut::Hashes(hashes) => {
                let candidates = test_each(values, |value| hashes.may_contain(rank(value) as u64));
                confirm(candidates, |row| search(values[row]))
            }
            Shortcut::None => test_each(values, search),
        }
    }
}

impl Shortcut {
    fn new(edges: &[i128]) -> Self {
        let (stretches, []) = edges.as_chunks() else { return Self::None };
        let members = || stretches.iter().flat_map(|&[start, end]| start..end);
        let edge_count = edges.len() as u128;

        let first = edges[0];
        let span = edges[edges.len() - 1].abs_diff(first);
        if span <= TABLE_BITS.max(64 * edge_count) {
            let mut words = vec![0; span as usize / 64 + 1];
            for member in members() {
                let bit = (member - first) as usize;
                words[bit / 64] |= 1 << (bit % 64);
            }
            return Self::Table(words);
        }
        let count: u128 = stretches.iter().map(|&[start, end]| end.abs_diff(start)).sum();
        if count > HASHED_MEMBERS_PER_EDGE * edge_count {
            return Self::None;
        }
        let mut hashes = HashFilter::with_capacity(count as usize);
        for member in members() {
            hashes.insert(member as u64);
        }
        Self::Hashes(hashes)
    }
}

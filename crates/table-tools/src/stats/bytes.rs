//! Text and binary values.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{Array, ArrayAccessor, GenericByteViewArray};
use arrow_buffer::i256;
use arrow_schema::DataType;

use super::tally::Tally;

/// How many views are remembered, as a power of two. They fill half of a first-level cache.
const REMEMBERED_BITS: u32 = 10;

/// Adds the values in `runs`, which are not all empty, and says whether they are text or binary.
pub fn add(array: &dyn Array, runs: &[Range<usize>], tally: &mut Tally) -> bool {
    match array.data_type() {
        DataType::Utf8View => add_views(array.as_string_view(), runs, tally),
        DataType::BinaryView => add_views(array.as_binary_view(), runs, tally),
        DataType::Utf8 => add_each(array.as_string::<i32>(), runs, tally),
        DataType::LargeUtf8 => add_each(array.as_string::<i64>(), runs, tally),
        DataType::Binary => add_each(array.as_binary::<i32>(), runs, tally),
        DataType::LargeBinary => add_each(array.as_binary::<i64>(), runs, tally),
        DataType::FixedSizeBinary(_) => add_each(array.as_fixed_size_binary(), runs, tally),
        _ => return false,
    }
    true
}

fn add_each<'a, T: AsRef<[u8]> + ?Sized + 'a>(
    array: impl ArrayAccessor<Item = &'a T>,
    runs: &[Range<usize>],
    tally: &mut Tally,
) {
    for row in runs.iter().cloned().flatten() {
        let value = array.value(row).as_ref();
        tally.distinct.registers().add_bytes(value);
        tally.offer(i256::ZERO, value);
    }
}

/// Rows that come from one entry of a dictionary have the same view, so most repeats are skipped
/// without a look at their bytes.
fn add_views<T: ByteViewType + ?Sized>(
    array: &GenericByteViewArray<T>,
    runs: &[Range<usize>],
    tally: &mut Tally,
) {
    let views = array.views();
    let bytes_of = |row| -> &[u8] { array.value(row).as_ref() };
    // A view holds the first four bytes of its value, which settle most comparisons.
    let prefix_of = |view: u128| ((view >> 32) as u32).swap_bytes();
    let registers = tally.distinct.registers();
    let mut remembered = [u128::MAX; 1 << REMEMBERED_BITS];
    let mut min = bytes_of(runs[0].start);
    let mut max = min;
    let mut min_prefix = prefix_of(views[runs[0].start]);
    let mut max_prefix = min_prefix;
    for run in runs {
        for (row, &view) in run.clone().zip(&views[run.clone()]) {
            let mixed = (view as u64 ^ ((view >> 64) as u64).rotate_left(8))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &mut remembered[(mixed >> (64 - REMEMBERED_BITS)) as usize];
            if *slot == view {
                continue;
            }
            *slot = view;
            let value = bytes_of(row);
            registers.add_bytes(value);
            let prefix = prefix_of(view);
            if prefix <= min_prefix && value < min {
                min = value;
                min_prefix = prefix;
            }
            if prefix >= max_prefix && value > max {
                max = value;
                max_prefix = prefix;
            }
        }
    }
    tally.offer(i256::ZERO, min);
    tally.offer(i256::ZERO, max);
}

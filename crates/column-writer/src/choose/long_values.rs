//! Looking ahead for repeats among long values. A page holds too few of those to tell.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use crate::leaves::Leaf;
use crate::strings::Strings;

/// From this mean length up, values count as long.
pub(crate) const LONG_VALUE_BYTES: usize = 256;
/// The most rows, and the most values, that are looked at.
const MOST_VALUES: usize = 2048;
/// Values of fewer bytes than this, with no repeats, may only be the first round of a cycle.
const CONCLUSIVE_BYTES: usize = 4 << 20;
/// The share of the bytes that must be repeats for a dictionary to be worth its size.
const LEAST_REPEATED_SHARE: f64 = 0.15;

/// Whether a dictionary would spare a column of long values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeats {
    Yes,
    No,
    /// The batch is too small to tell.
    Unknown,
}

/// Judges the values of `leaf` from `first_row` on. It is `No` for values that are not long.
pub(crate) fn long_values_repeat(leaf: &Leaf, first_row: usize) -> Repeats {
    let rows = first_row..leaf.rows().min(first_row + MOST_VALUES);
    let slots = leaf.slots(rows);
    let slots = slots.start..slots.end.min(slots.start + MOST_VALUES);
    let present = leaf.present(slots.clone());
    let count = present.map_or(slots.len(), |present| present.count_ones());
    let strings = Strings::of(&leaf.values);
    let total_bytes = strings.total_length(slots.clone());
    if count == 0 || total_bytes < count * LONG_VALUE_BYTES {
        return Repeats::No;
    }

    let mut seen = HashMap::with_capacity_and_hasher(count, FixedState::default());
    let mut repeated_bytes = 0;
    strings.for_each(slots, present, |buffer, range| {
        let value = &buffer[range];
        if seen.insert(fingerprint(value), value) == Some(value) {
            repeated_bytes += value.len();
        }
    });
    let is_very_long = total_bytes >= count * 4 * LONG_VALUE_BYTES;
    if repeated_bytes as f64 >= LEAST_REPEATED_SHARE * total_bytes as f64 {
        Repeats::Yes
    } else if is_very_long && total_bytes < CONCLUSIVE_BYTES && count < MOST_VALUES {
        Repeats::Unknown
    } else {
        Repeats::No
    }
}

/// The length and three pieces of a value, which tell most values apart without reading them whole.
fn fingerprint(value: &[u8]) -> (usize, [&[u8]; 3]) {
    let len = value.len();
    let piece = |start: usize| &value[start..len.min(start + 32)];
    (len, [piece(0), piece(len / 2), piece(len.saturating_sub(32))])
}

//! Counting the bits of one mask up to the bits of another.

use fearless_simd::{Simd, dispatch, prelude::*};

use crate::{Bits, level};

/// For each set bit of `at`, how many bits of `counted` are set before it; then their total.
///
/// With a bit where each list starts and a bit for each element, these are the lists' offsets.
///
/// # Panics
/// If the lengths differ, or pass `i32::MAX`.
pub fn ranks(counted: Bits<'_>, at: Bits<'_>) -> Vec<i32> {
    assert!(counted.len() == at.len() && i32::try_from(at.len()).is_ok());
    let count = at.count_ones();
    // The last store is a whole vector.
    let mut out = vec![0; count + 16];
    out[count] = dispatch!(level(), simd => fill_ranks(simd, counted, at, &mut out));
    out.truncate(count + 1);
    out
}

#[inline(always)]
fn fill_ranks<S: Simd>(simd: S, counted: Bits<'_>, at: Bits<'_>, out: &mut [i32]) -> i32 {
    let lanes = S::i32s::LEN;
    let below = S::i32s::from_fn(simd, |lane| (1 << lane) - 1);
    let mut total = 0;
    let mut written = 0;
    let mut counted = counted.words();
    for at in at.words() {
        let counted = counted.next().unwrap_or(0);
        if at == 0 {
            total += counted.count_ones() as i32;
            continue;
        }
        if at.is_power_of_two() {
            out[written] = total + (counted & (at - 1)).count_ones() as i32;
            total += counted.count_ones() as i32;
            written += 1;
            continue;
        }
        for first in (0..64).step_by(lanes) {
            let counted = counted >> first & ((1 << lanes) - 1);
            let at = at >> first & ((1 << lanes) - 1);
            let all = (below & counted as i32).count_ones() + total;
            all.compress(S::mask32s::from_bitmask(simd, at))
                .store_slice(&mut out[written..written + lanes]);
            total += counted.count_ones() as i32;
            written += at.count_ones() as usize;
        }
    }
    total
}

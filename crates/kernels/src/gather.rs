//! Looking values up by index.

use fearless_simd::{Simd, dispatch, prelude::*};

use crate::copy::copy;
use crate::{level, max};

/// An index that lies past the end of its table.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct OutOfRange(pub u32);

/// Sets `out[i] = table[indexes[i]]`, for values of `width` bytes.
///
/// # Panics
/// If `out` does not have one value for each index.
pub fn gather(
    width: usize,
    table: &[u8],
    indexes: &[u32],
    out: &mut [u8],
) -> Result<(), OutOfRange> {
    assert_eq!(out.len(), indexes.len() * width);
    if out.is_empty() {
        return Ok(());
    }
    let largest = max(indexes);
    let used = (largest as usize).checked_add(1).and_then(|count| count.checked_mul(width));
    let table = used.and_then(|used| table.get(..used)).ok_or(OutOfRange(largest))?;

    let done = match width {
        _ if table.len() > 128 || indexes.len() < 64 => 0,
        4 => dispatch!(level(), simd => shuffle::<_, 4>(simd, table, indexes, out)),
        8 => dispatch!(level(), simd => shuffle::<_, 8>(simd, table, indexes, out)),
        16 => dispatch!(level(), simd => shuffle::<_, 16>(simd, table, indexes, out)),
        _ => 0,
    };
    let indexes = &indexes[done..];
    let out = &mut out[done * width..];
    #[expect(unsafe_code)]
    // SAFETY: `table` holds `largest + 1` values of `width` bytes, and no index is larger.
    unsafe {
        match width {
            1 => load_each::<1>(table, indexes, out),
            2 => load_each::<2>(table, indexes, out),
            4 => load_each::<4>(table, indexes, out),
            8 => load_each::<8>(table, indexes, out),
            16 => load_each::<16>(table, indexes, out),
            32 => load_each::<32>(table, indexes, out),
            _ => {
                for (slot, &index) in out.chunks_exact_mut(width).zip(indexes) {
                    copy(&table[index as usize * width..][..width], slot);
                }
            }
        }
    }
    Ok(())
}

/// One load and one store for each value. This beats the CPU's gather instructions, so it stays
/// outside the dispatch, where the compiler would use them.
///
/// # Safety
/// Every index must be below `table.len() / WIDTH`.
#[expect(unsafe_code)]
#[inline(never)]
unsafe fn load_each<const WIDTH: usize>(table: &[u8], indexes: &[u32], out: &mut [u8]) {
    let table = table.as_chunks::<WIDTH>().0;
    // SAFETY: the caller has checked every index.
    let entry = |index: u64| unsafe { *table.get_unchecked(index as usize) };
    let (slots, last_slots) = out.as_chunks_mut::<WIDTH>().0.as_chunks_mut::<8>();
    let (eights, last) = indexes.as_chunks::<8>();
    for (slots, &eight) in slots.iter_mut().zip(eights) {
        // Loads are what limits this loop, so each takes two indexes.
        for (slots, pair) in
            slots.as_chunks_mut().0.iter_mut().zip(bytemuck::cast::<_, [u64; 4]>(eight))
        {
            let [first, second] = slots;
            *first = entry(pair & 0xFFFF_FFFF);
            *second = entry(pair >> 32);
        }
    }
    for (slot, &index) in last_slots.iter_mut().zip(last) {
        *slot = entry(index.into());
    }
}

/// Looks up whole vectors of values in a table that fits two 64-byte registers, and returns how
/// many values it wrote.
#[inline(always)]
fn shuffle<S: Simd, const WIDTH: usize>(
    simd: S,
    table: &[u8],
    indexes: &[u32],
    out: &mut [u8],
) -> usize {
    if S::u8s::LEN != 64 {
        return 0;
    }
    let mut padded = [0; 128];
    padded[..table.len()].copy_from_slice(table);
    let (low, high) = padded.split_at(64);
    let low = S::u8s::from_slice(simd, low);
    let high = S::u8s::from_slice(simd, high);

    // Output byte `i` is byte `i % WIDTH` of the entry that index number `i / WIDTH` names.
    let owner = S::u8s::from_fn(simd, |byte| (byte / WIDTH * 4) as u8);
    let within = S::u8s::from_fn(simd, |byte| (byte % WIDTH) as u8);
    for (sixteen, slots) in indexes.chunks_exact(16).zip(out.chunks_exact_mut(16 * WIDTH)) {
        let starts: S::u8s = (S::u32s::from_slice(simd, sixteen) << WIDTH.ilog2()).bitcast();
        for part in 0..WIDTH / 4 {
            let sources =
                starts.swizzle_dyn((owner + (part * 256 / WIDTH) as u8).to_bytes()) + within;
            low.concat_swizzle_dyn(high, sources.to_bytes())
                .store_slice(&mut slots[part * 64..][..64]);
        }
    }
    indexes.len() / 16 * 16
}

/// Fills `out` with copies of `value`.
///
/// # Panics
/// If `out` does not hold a whole number of values.
pub fn fill(value: &[u8], out: &mut [u8]) {
    if value.is_empty() {
        return;
    }
    assert_eq!(out.len() % value.len(), 0);
    dispatch!(level(), _ => match value.len() {
            1 => out.fill(value[0]),
            4 => fill_as::<4>(value, out),
            8 => fill_as::<8>(value, out),
            16 => fill_as::<16>(value, out),
            width => {
    for slot in out.chunks_exact_mut(width) {
    slot.copy_from_slice(value);
    }
    }
        });
}

#[inline(always)]
fn fill_as<const WIDTH: usize>(value: &[u8], out: &mut [u8]) {
    let line: [u8; 64] = std::array::from_fn(|byte| value[byte % WIDTH]);
    let (lines, tail) = out.as_chunks_mut::<64>();
    for slots in lines {
        *slots = line;
    }
    tail.copy_from_slice(&line[..tail.len()]);
}

use crate::binary_packed;
use crate::length_byte_array::length;

/// Appends `values` to `out`. The first shares nothing with anything before it.
///
/// # Panics
/// If a value has 2 GiB or more.
pub fn encode<'a>(values: impl IntoIterator<Item = &'a [u8]>, out: &mut Vec<u8>) {
    let values = values.into_iter();
    let count = values.size_hint().0;
    let mut prefixes = Vec::with_capacity(count);
    let mut suffixes = Vec::with_capacity(count);
    let mut bytes = Vec::new();
    let mut previous: &[u8] = &[];
    values.for_each(|value| {
        let shared = shared_prefix(previous, value);
        prefixes.push(shared as i32);
        suffixes.push(length(value) - shared as i32);
        append_suffix(value, shared, &mut bytes);
        previous = value;
    });
    binary_packed::encode(&prefixes, out);
    binary_packed::encode(&suffixes, out);
    out.extend_from_slice(&bytes);
}

/// Compares eight bytes at a time. The last word overlaps the one before it.
#[inline]
fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    let len = left.len().min(right.len());
    if len < 8 {
        return left.iter().zip(right).take_while(|(left, right)| left == right).count();
    }
    let mut at = 0;
    loop {
        let difference = word(left, at) ^ word(right, at);
        if difference != 0 || at == len - 8 {
            return at + difference.trailing_zeros() as usize / 8;
        }
        at = (at + 8).min(len - 8);
    }
}

/// Sorted keys have suffixes of a few bytes, for which a call to `memcpy` costs most of the time.
#[inline]
fn append_suffix(value: &[u8], shared: usize, out: &mut Vec<u8>) {
    let len = value.len() - shared;
    if len > 8 || value.len() < 8 {
        return out.extend_from_slice(&value[shared..]);
    }
    let suffix = word(value, value.len() - 8).unbounded_shr(8 * (8 - len as u32));
    out.extend_from_slice(&suffix.to_le_bytes());
    out.truncate(out.len() - (8 - len));
}

#[inline]
fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le(bytemuck::pod_read_unaligned(&bytes[at..at + 8]))
}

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
    for value in values {
        let shared = shared_prefix(previous, value);
        prefixes.push(shared as i32);
        suffixes.push(length(value) - shared as i32);
        append_suffix(value, shared, &mut bytes);
        previous = value;
    }
    binary_packed::encode(&prefixes, out);
    binary_packed::encode(&suffixes, out);
    out.extend_from_slice(&bytes);
}

/// How many bytes both start with. It compares words of eight, the last of which may overlap.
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

/// Appends what follows the first `shared` bytes of `value`.
///
/// Sorted keys have suffixes of a few bytes, and calling `memcpy` for them would take most of the
/// time. So a short suffix is appended as one word, which is then cut to size.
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

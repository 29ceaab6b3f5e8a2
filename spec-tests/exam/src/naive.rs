//! The pieces that naive decoders share. Each panics at the end of its input.

/// Takes `len` bytes off the front of `bytes`.
pub fn take<'a>(bytes: &mut &'a [u8], len: usize) -> &'a [u8] {
    bytes.split_off(..len).expect("the input is long enough")
}

/// Takes a little-endian integer of `len` bytes.
pub fn integer(bytes: &mut &[u8], len: usize) -> u64 {
    take(bytes, len).iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// Takes a ULEB128 integer.
pub fn uleb128(bytes: &mut &[u8]) -> u64 {
    let byte = integer(bytes, 1);
    if byte < 128 { byte } else { (byte - 128) | uleb128(bytes) << 7 }
}

/// Takes a zigzag ULEB128 integer.
pub fn zigzag(bytes: &mut &[u8]) -> i64 {
    let folded = uleb128(bytes);
    if folded.is_multiple_of(2) { (folded / 2) as i64 } else { !(folded / 2) as i64 }
}

/// Takes `len` values of `width` bits, packed from the least significant bit of each byte.
pub fn packed(bytes: &mut &[u8], width: usize, len: usize) -> Vec<u64> {
    let bytes = take(bytes, (len * width).div_ceil(8));
    let bit = |at: usize| u64::from(bytes[at / 8] >> (at % 8) & 1);
    (0..len).map(|index| (0..width).map(|k| bit(index * width + k) << k).sum()).collect()
}

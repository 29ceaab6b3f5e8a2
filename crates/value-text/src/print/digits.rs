//! Whole numbers in decimal, and the short copies that all printers lean on.

/// The bytes that a short text is copied and tested in.
pub const WINDOW: usize = 32;

const EIGHT_DIGITS: u64 = 100_000_000;
const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Appends the first `length` bytes of `window`. A copy of a fixed size is a move or two, where a
/// copy of any size is a call that branches on the size.
#[inline(always)]
pub fn append_start<const N: usize>(window: &[u8; N], length: usize, out: &mut Vec<u8>) {
    let end = out.len() + length;
    out.extend_from_slice(window);
    out.truncate(end);
}

#[inline(always)]
pub fn signed(number: i64, out: &mut Vec<u8>) {
    append_start(b"-", usize::from(number < 0), out);
    unsigned(number.unsigned_abs(), out);
}

#[inline(always)]
pub fn unsigned(number: u64, out: &mut Vec<u8>) {
    if number < EIGHT_DIGITS {
        return without_leading_zeros(number, out);
    }
    let upper = number / EIGHT_DIGITS;
    if upper < EIGHT_DIGITS {
        without_leading_zeros(upper, out);
    } else {
        without_leading_zeros(upper / EIGHT_DIGITS, out);
        out.extend_from_slice(&eight(upper % EIGHT_DIGITS));
    }
    out.extend_from_slice(&eight(number % EIGHT_DIGITS));
}

/// The last `count` digits, at most eight, of a number below 10⁸.
#[inline(always)]
pub fn padded(number: u64, count: usize, out: &mut Vec<u8>) {
    let text = (spread(number) | ASCII_ZEROS) >> (8 * (8 - count));
    append_start(&text.to_le_bytes(), count, out);
}

/// The eight digits of a number below 10⁸.
#[inline(always)]
pub fn eight(number: u64) -> [u8; 8] {
    (spread(number) | ASCII_ZEROS).to_le_bytes()
}

#[inline(always)]
fn without_leading_zeros(number: u64, out: &mut Vec<u8>) {
    let digits = spread(number);
    // The last digit stays even if it is a zero.
    let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    let text = (digits | ASCII_ZEROS) >> (8 * zeros);
    append_start(&text.to_le_bytes(), 8 - zeros, out);
}

/// The eight digits of a number below 10⁸, one to a byte, with the first in the lowest byte.
///
/// The number is halved into groups of four digits, then two, then one. Each step divides all groups
/// at once, by multiplying with a reciprocal that is exact in that range.
#[inline(always)]
fn spread(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | ((fours - hundreds * 100) << 16);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((twos - tens * 10) << 8)
}

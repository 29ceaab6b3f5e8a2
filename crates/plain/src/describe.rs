//! Where each value lies.

use lamella_spans::Spans;

use crate::Error;
use crate::byte_array::{Decoder, PREFIX};

/// Adds the wanted values, of `count` in all, to `spans`. Each has `bits` bits: 1 for a boolean.
pub fn fixed(input: &[u8], bits: usize, count: usize, spans: &mut Spans) -> Result<(), Error> {
    let len = count.saturating_mul(bits).div_ceil(8);
    input.get(..len).ok_or(Error::Truncated)?;
    spans.group("plain values", 0..len, 0..count, |spans| spans.packed(0..count, 0, bits));
    Ok(())
}

/// Adds the wanted byte arrays, of `count` in all, to `spans`.
pub fn byte_arrays(input: &[u8], count: usize, spans: &mut Spans) -> Result<(), Error> {
    let mut decoder = Decoder::new(input);
    let wanted = spans.among(0..count);
    decoder.skip(wanted.start.min(count))?;
    for index in wanted {
        let length = decoder.position();
        decoder.skip(1)?;
        let start = length + PREFIX;
        let end = decoder.position();
        spans.group("byte array", length..end, index..index + 1, |spans| {
            spans.number("length", length..start, (end - start) as i64);
            spans.field("bytes", start..end);
            spans.bytes(index, length..end);
        });
    }
    Ok(())
}

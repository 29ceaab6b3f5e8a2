//! Where each stream, and each byte of a value, lies.

use lamella_spans::Spans;

use crate::{Decoder, Error};

/// Adds the streams and the wanted values, which have `width` bytes each, to `spans`.
pub fn describe(input: &[u8], width: usize, spans: &mut Spans) -> Result<(), Error> {
    let len = Decoder::new(input, width)?.remaining();
    for start in (0..input.len()).step_by(len.max(1)) {
        spans.group("stream", start..start + len, 0..len, |spans| spans.packed(0..len, start, 8));
    }
    Ok(())
}

//! Where the lengths and the bytes of each byte array lie.

use lamella_spans::Spans;

use super::decode::Decoder;
use crate::binary_packed;
use crate::error::Error;

/// Adds the lengths and the bytes of the wanted values to `spans`.
pub fn describe(input: &[u8], spans: &mut Spans) -> Result<(), Error> {
    describe_arrays("lengths", "bytes", input, spans)
}

/// Adds a stream of byte arrays to `spans`, with these names for its two parts.
pub(crate) fn describe_arrays(
    lengths_name: &'static str,
    bytes_name: &'static str,
    input: &[u8],
    spans: &mut Spans,
) -> Result<(), Error> {
    let bytes_start = describe_lengths(lengths_name, input, spans)?;
    let mut decoder = Decoder::new(input)?;
    let all = 0..decoder.remaining();
    let wanted = spans.among(all.clone());
    spans.group(bytes_name, bytes_start..input.len(), all.clone(), |_| {});
    decoder.skip(wanted.start.min(all.end))?;
    for index in wanted {
        spans.bytes(index, decoder.read(&mut [0])?);
    }
    Ok(())
}

/// Adds the integers that `input` starts with to `spans`, as one part. Returns where they end.
pub(crate) fn describe_lengths(
    name: &'static str,
    input: &[u8],
    spans: &mut Spans,
) -> Result<usize, Error> {
    let decoder = binary_packed::Decoder::new(input)?;
    let end = decoder.encoded_len()?;
    let mut described = Ok(end);
    spans.group(name, 0..end, 0..decoder.remaining(), |spans| {
        described = binary_packed::describe(input, spans);
    });
    described
}

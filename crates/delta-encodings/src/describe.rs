//! Where the lengths and the bytes of each byte array lie.

use lamella_spans::Spans;

use crate::length_byte_array::Decoder;
use crate::{Error, binary_packed};

/// Adds the lengths and the bytes of the wanted values to `spans`.
pub fn lengths_and_bytes(input: &[u8], spans: &mut Spans) -> Result<(), Error> {
    arrays(["lengths", "bytes"], input, spans)
}

/// Adds the prefix lengths, suffix lengths and suffixes of the wanted values to `spans`.
pub fn prefixes_and_suffixes(input: &[u8], spans: &mut Spans) -> Result<(), Error> {
    let end = integers("prefix lengths", input, spans)?;
    spans.within(end, |spans| arrays(["suffix lengths", "suffixes"], &input[end..], spans))
}

fn arrays(
    [lengths, bytes]: [&'static str; 2],
    input: &[u8],
    spans: &mut Spans,
) -> Result<(), Error> {
    let start = integers(lengths, input, spans)?;
    let mut decoder = Decoder::new(input)?;
    let all = 0..decoder.remaining();
    let wanted = spans.among(all.clone());
    spans.group(bytes, start..input.len(), all.clone(), |_| {});
    decoder.skip(wanted.start.min(all.end))?;
    for index in wanted {
        spans.bytes(index, decoder.read(&mut [0])?);
    }
    Ok(())
}

fn integers(name: &'static str, input: &[u8], spans: &mut Spans) -> Result<usize, Error> {
    let decoder = binary_packed::Decoder::new(input)?;
    let mut end = Ok(decoder.encoded_len()?);
    spans.group(name, 0..end?, 0..decoder.remaining(), |spans| {
        end = binary_packed::describe(input, spans);
    });
    end
}

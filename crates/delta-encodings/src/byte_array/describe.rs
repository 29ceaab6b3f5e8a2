//! Where the prefix length, the suffix length and the suffix of each byte array lie.

use lamella_spans::Spans;

use crate::error::Error;
use crate::length_byte_array::{describe_arrays, describe_lengths};

/// Adds the prefix lengths, suffix lengths and suffixes of the wanted values to `spans`.
pub fn describe(input: &[u8], spans: &mut Spans) -> Result<(), Error> {
    let end = describe_lengths("prefix lengths", input, spans)?;
    spans.within(end, |spans| describe_arrays("suffix lengths", "suffixes", &input[end..], spans))
}

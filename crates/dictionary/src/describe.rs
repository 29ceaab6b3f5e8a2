//! Where each run and index lies.

use lamella_spans::Spans;

use crate::decode::Decoder;
use crate::error::Error;

/// Adds the bit width and the runs that hold the wanted indexes, of `count` in all, to `spans`.
pub fn describe(input: &[u8], count: usize, spans: &mut Spans) -> Result<(), Error> {
    let width = Decoder::new(input)?.runs.width();
    let Some((_, runs)) = input.split_first() else { return Ok(()) };
    spans.number("bit width", 0..1, width.get().into());
    Ok(spans.within(1, |spans| lamella_rle_hybrid::describe(runs, width, count, spans))?)
}

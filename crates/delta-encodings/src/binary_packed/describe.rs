//! Where each block, miniblock and difference lies.

use lamella_spans::Spans;

use super::blocks::{Header, varint};
use crate::Error;

/// Adds the header and the blocks that hold the wanted values to `spans`. Returns the stream's length.
pub fn describe(input: &[u8], spans: &mut Spans) -> Result<usize, Error> {
    let Header { count, first, mut blocks } = Header::parse(input, 0)?;
    let end = blocks.end(input, count.saturating_sub(1))?;
    if input.is_empty() {
        return Ok(end);
    }
    let mut at = 0;
    for name in ["values in a block", "miniblocks in a block", "count"] {
        let start = at;
        let number = varint(input, &mut at)?;
        spans.number(name, start..at, number as i64);
    }
    spans.number("first value", at..blocks.next, first as i64);
    spans.bytes(0, at..blocks.next);

    let mut index = 1;
    while index < count.min(spans.wanted().end) {
        let block = blocks.next;
        let first = index;
        let mut miniblocks = Vec::new();
        while index < count && miniblocks.len() < blocks.miniblocks {
            let (start, width) = blocks.next_miniblock(input)?;
            let values = index..count.min(index + blocks.miniblock_len);
            index = values.end;
            miniblocks.push((start.min(end)..blocks.next.min(end), width.get(), values));
        }
        let widths = blocks.widths_end - blocks.miniblocks;
        spans.group("block", block..blocks.next.min(end), first..index, |spans| {
            spans.number("least difference", block..widths, blocks.min_delta as i64);
            for (at, &(_, width, _)) in (widths..).zip(&miniblocks) {
                spans.number("bit width", at..at + 1, width.into());
            }
            for (bytes, width, values) in miniblocks {
                spans.group("miniblock", bytes.clone(), values.clone(), |spans| match width {
                    // At width 0 each difference is the block's least, so that is where it is stored.
                    0 => {
                        for index in spans.among(values) {
                            spans.bytes(index, block..widths);
                        }
                    }
                    _ => spans.packed(values, bytes.start, width as usize),
                });
            }
        });
    }
    Ok(end)
}

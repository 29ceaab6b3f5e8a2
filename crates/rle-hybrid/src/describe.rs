//! Where each run and value lies.

use lamella_spans::Spans;

use crate::runs::{Current, Cursor};
use crate::{BitWidth, Error};

/// Adds the runs that hold the wanted values, of the `count` that `input` has, to `spans`.
pub fn describe(
    input: &[u8],
    width: BitWidth,
    count: usize,
    spans: &mut Spans,
) -> Result<(), Error> {
    if width == BitWidth::ZERO {
        spans.group("zeros", 0..input.len(), 0..count, |_| {});
        return Ok(());
    }
    let mut cursor = Cursor::new(width);
    let mut first = 0;
    while first < count.min(spans.wanted().end) {
        let header = cursor.next;
        cursor.refill(input)?;
        let len = std::mem::take(&mut cursor.left);
        let end = cursor.next;
        let values = first..count.min(first.saturating_add(len));
        match cursor.current {
            Current::Repeat(value) => spans.group("repeat", header..end, values.clone(), |spans| {
                let start = end - width.bytes_for(1);
                spans.number("length", header..start, len as i64);
                spans.number("value", start..end, value.into());
                for index in spans.among(values.clone()) {
                    spans.bytes(index, start..end);
                }
            }),
            Current::Packed { start, .. } => {
                spans.group("bit-packed run", header..end, values.clone(), |spans| {
                    spans.number("groups of 8", header..start, len.div_ceil(8) as i64);
                    spans.field("packed values", start..end);
                    spans.packed(values.clone(), start, width.get() as usize);
                });
            }
        }
        first = values.end;
    }
    Ok(())
}

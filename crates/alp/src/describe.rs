//! Where each vector, packed integer and exception lies.

use std::ops::Range;

use lamella_spans::Spans;

use crate::decode::{HEADER_LEN, Header};
use crate::fields::field;
use crate::vector::Vector;
use crate::{Error, Value};

/// Adds the header and the vectors that hold the wanted values to `spans`.
pub fn describe<T: Value>(input: &[u8], spans: &mut Spans) -> Result<(), Error> {
    let page = Header::parse(input)?;
    let Some(body) = input.get(HEADER_LEN..) else { return Ok(()) };
    let header = [
        ("mode", 1, 0),
        ("integer encoding", 1, 0),
        ("log2 of the vector size", 1, page.log_vector_size.into()),
        ("count", 4, page.len as i64),
    ];
    fields(&header, spans);
    let size = 1 << page.log_vector_size;
    let wanted = spans.among(0..page.len);
    let mut vectors = Vec::new();
    for index in wanted.start / size..wanted.end.div_ceil(size) {
        let offset: u32 = field(&mut body.get(4 * index..).unwrap_or_default())?;
        let at = HEADER_LEN + 4 * index;
        spans.number("vector offset", at..at + 4, offset.into());
        vectors.push((offset as usize, index * size..page.len.min((index + 1) * size)));
    }
    for (offset, values) in vectors {
        let bytes = body.get(offset..).ok_or(Error::Truncated)?;
        let vector = Vector::<T>::parse(bytes, values.len())?;
        let packed = bytes.len() - vector.packed.len();
        spans.within(HEADER_LEN + offset, |spans| vector.describe(packed, values, spans));
    }
    Ok(())
}

impl<T: Value> Vector<'_, T> {
    /// Adds this vector, which holds `values` and whose integers start at its byte `packed`.
    fn describe(&self, packed: usize, values: Range<usize>, spans: &mut Spans) {
        let positions = packed + self.width.bytes_for(self.len);
        let exceptions = positions + size_of_val(self.positions);
        let end = exceptions + self.exceptions.len();
        spans.group("vector", 0..end, values.clone(), |spans| {
            let header = [
                ("exponent", 1, self.scale.exponent.into()),
                ("factor", 1, self.scale.factor.into()),
                ("exceptions", 2, self.positions.len() as i64),
                ("frame of reference", size_of::<T>(), self.frame.into()),
                ("bit width", 1, self.width.get().into()),
            ];
            fields(&header, spans);
            spans.field("packed integers", packed..positions);
            spans.packed(values.clone(), packed, self.width.get() as usize);
            if !self.positions.is_empty() {
                spans.field("exception positions", positions..exceptions);
                spans.field("exception values", exceptions..end);
            }
            for (number, &position) in self.positions.iter().enumerate() {
                let index = values.start + usize::from(u16::from_le_bytes(position));
                let at = exceptions + number * size_of::<T>();
                spans.bytes(index, at..at + size_of::<T>());
            }
        });
    }
}

/// Adds fields that follow one another from byte 0: the name, size and number of each.
fn fields(fields: &[(&'static str, usize, i64)], spans: &mut Spans) {
    let mut start = 0;
    for &(name, size, number) in fields {
        spans.number(name, start..start + size, number);
        start += size;
    }
}

//! Writing the parts of the protocol: structs, integers, bytes and lists.

use integer_encoding::VarInt;

use crate::thrift::Thrift;
use crate::wire::{LONG_LIST, STOP};

/// Appends a struct, one field at a time.
#[derive(Debug)]
pub struct StructWriter<'o> {
    output: &'o mut Vec<u8>,
    last_id: i16,
}

impl<'o> StructWriter<'o> {
    /// Starts a struct at the end of `output`.
    #[inline]
    pub fn new(output: &'o mut Vec<u8>) -> Self {
        Self { output, last_id: 0 }
    }

    /// Appends a field. Rising ids take the fewest bytes.
    #[inline]
    pub fn field<'a, T: Thrift<'a>>(&mut self, id: i16, value: &T) {
        let in_header = value.as_type_nibble();
        let nibble = in_header.unwrap_or(T::WIRE_TYPE as u8);
        match id.checked_sub(self.last_id) {
            Some(delta @ 1..=15) => self.output.push((delta as u8) << 4 | nibble),
            _ => {
                self.output.push(nibble);
                varint(i64::from(id), self.output);
            }
        }
        self.last_id = id;
        if in_header.is_none() {
            value.write(self.output);
        }
    }

    /// Ends the struct.
    #[inline]
    pub fn finish(self) {
        self.output.push(STOP);
    }
}

#[inline]
pub(crate) fn varint(value: impl VarInt, output: &mut Vec<u8>) {
    let mut bytes = [0; 10];
    let len = value.encode_var(&mut bytes);
    output.extend_from_slice(&bytes[..len]);
}

#[inline]
pub(crate) fn binary(bytes: &[u8], output: &mut Vec<u8>) {
    varint(bytes.len() as u64, output);
    output.extend_from_slice(bytes);
}

pub(crate) fn list<'a, 'e, T: Thrift<'a> + 'e>(
    elements: impl ExactSizeIterator<Item = &'e T>,
    output: &mut Vec<u8>,
) {
    let short_len = elements.len().min(LONG_LIST.into()) as u8;
    output.push(short_len << 4 | T::WIRE_TYPE as u8);
    if short_len == LONG_LIST {
        varint(elements.len() as u64, output);
    }
    for element in elements {
        element.write(output);
    }
}

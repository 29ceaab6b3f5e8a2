//! Stepping over values by their wire types alone.

use std::ops::Range;

use crate::{Error, FieldHeader, Reader, WireType};

/// Is told which bits of a skipped value had no say in where it ends.
pub(crate) trait Payload {
    fn mark(&mut self, bytes: Range<usize>, bits: u8);
}

impl Payload for () {
    #[inline(always)]
    fn mark(&mut self, _: Range<usize>, _: u8) {}
}

impl Reader<'_> {
    /// Skips the value of `field`.
    #[inline]
    pub fn skip_field(&mut self, field: FieldHeader) -> Result<(), Error> {
        if field.wire_type == WireType::Bool { Ok(()) } else { self.skip(field.wire_type) }
    }

    /// Skips a value that stands alone or in a collection.
    pub fn skip(&mut self, wire_type: WireType) -> Result<(), Error> {
        self.skip_value(wire_type, &mut ())
    }

    #[inline(always)]
    fn skip_value(&mut self, wire_type: WireType, payload: &mut impl Payload) -> Result<(), Error> {
        let len = match wire_type {
            WireType::I16 | WireType::I32 | WireType::I64 => {
                let start = self.position();
                while self.byte()? >= 0x80 {}
                payload.mark(start..self.position(), 0x7F);
                return Ok(());
            }
            WireType::Struct => return self.skip_struct(payload),
            WireType::List | WireType::Set => return self.skip_list(payload),
            WireType::Map => return self.skip_map(payload),
            WireType::Binary => self.length()?,
            WireType::Bool | WireType::I8 => 1,
            WireType::Double => 8,
            WireType::Uuid => 16,
        };
        self.bytes(len)?;
        payload.mark(self.position() - len..self.position(), 0xFF);
        Ok(())
    }

    pub(crate) fn skip_struct(&mut self, payload: &mut impl Payload) -> Result<(), Error> {
        self.nested(|reader| {
            while let Some(field) = reader.next_field(&mut 0)? {
                if field.wire_type != WireType::Bool {
                    reader.skip_value(field.wire_type, payload)?;
                }
            }
            Ok(())
        })
    }

    fn skip_list(&mut self, payload: &mut impl Payload) -> Result<(), Error> {
        let (len, element) = self.list_header()?;
        self.nested(|reader| (0..len).try_for_each(|_| reader.skip_value(element, payload)))
    }

    #[cold]
    fn skip_map(&mut self, payload: &mut impl Payload) -> Result<(), Error> {
        let (len, types) = self.map_header()?;
        self.nested(|reader| {
            (0..2 * len).try_for_each(|n| reader.skip_value(types[n % 2], payload))
        })
    }
}

//! Stepping over values by their wire types alone.

use std::ops::Range;

use crate::{Error, FieldHeader, Reader, WireType};

/// Learns which bits of a skipped value are payload: they do not affect where the value ends.
pub(crate) trait PayloadObserver {
    /// The `bits` of each of `bytes` are payload.
    fn mark(&mut self, bytes: Range<usize>, bits: u8);
}

/// For a plain skip, which observes nothing.
impl PayloadObserver for () {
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
    fn skip_value(
        &mut self,
        wire_type: WireType,
        observer: &mut impl PayloadObserver,
    ) -> Result<(), Error> {
        let len = match wire_type {
            WireType::I16 | WireType::I32 | WireType::I64 => {
                let start = self.position();
                while self.byte()? >= 0x80 {}
                observer.mark(start..self.position(), 0x7F);
                return Ok(());
            }
            WireType::Struct => return self.skip_struct(observer),
            WireType::List | WireType::Set => return self.skip_list(observer),
            WireType::Map => return self.skip_map(observer),
            WireType::Binary => self.length()?,
            WireType::Bool | WireType::I8 => 1,
            WireType::Double => 8,
            WireType::Uuid => 16,
        };
        self.bytes(len)?;
        observer.mark(self.position() - len..self.position(), 0xFF);
        Ok(())
    }

    pub(crate) fn skip_struct(&mut self, observer: &mut impl PayloadObserver) -> Result<(), Error> {
        self.nested(|reader| {
            while let Some(field) = reader.next_field(&mut 0)? {
                if field.wire_type != WireType::Bool {
                    reader.skip_value(field.wire_type, observer)?;
                }
            }
            Ok(())
        })
    }

    fn skip_list(&mut self, observer: &mut impl PayloadObserver) -> Result<(), Error> {
        let (len, element) = self.list_header()?;
        self.nested(|reader| {
            for _ in 0..len {
                reader.skip_value(element, observer)?;
            }
            Ok(())
        })
    }

    #[cold]
    fn skip_map(&mut self, observer: &mut impl PayloadObserver) -> Result<(), Error> {
        let (len, [key, value]) = self.map_header()?;
        self.nested(|reader| {
            for _ in 0..len {
                reader.skip_value(key, observer)?;
                reader.skip_value(value, observer)?;
            }
            Ok(())
        })
    }
}

//! Reading the parts of the protocol: headers, integers and bytes.

use integer_encoding::VarInt;

use crate::error::Error;
use crate::wire::{FieldHeader, LONG_LIST, MAX_DEPTH, STOP, TRUE, WireType};

/// A cursor over compact-protocol bytes.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    input: &'a [u8],
    position: usize,
    depth: u8,
}

impl<'a> Reader<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(input: &'a [u8]) -> Self {
        Self::at(input, 0)
    }

    /// Starts at a position noted earlier.
    #[inline]
    pub fn at(input: &'a [u8], position: usize) -> Self {
        Self { input, position, depth: 0 }
    }

    /// The offset of the next byte.
    #[inline]
    pub fn position(&self) -> usize {
        self.position
    }

    /// The bytes not yet read.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.input.get(self.position..).unwrap_or_default()
    }

    /// The header of a struct's next field, or `None` at its end.
    /// Ids are relative: `last_id` starts at 0 in each struct.
    #[inline(always)]
    pub fn next_field(&mut self, last_id: &mut i16) -> Result<Option<FieldHeader>, Error> {
        let byte = self.byte()?;
        if byte == STOP {
            return Ok(None);
        }
        let wire_type = self.wire_type(byte)?;
        *last_id = match byte >> 4 {
            0 => self.zigzag()? as i16,
            delta => last_id.wrapping_add(delta.into()),
        };
        Ok(Some(FieldHeader { id: *last_id, wire_type, is_true: byte & 0x0F == TRUE }))
    }

    /// The length of a list or set of `element`s, which is no more than the bytes left.
    #[inline]
    pub fn list_len(&mut self, element: WireType) -> Result<usize, Error> {
        let offset = self.position;
        match self.list_header()? {
            (len, found) if len == 0 || found.reads_as(element) => Ok(len),
            _ => Err(Error::ElementType { offset }),
        }
    }

    /// The length and element type of a list or set. An empty one's type is not looked at:
    /// some writers leave it 0.
    #[inline(always)]
    pub fn list_header(&mut self) -> Result<(usize, WireType), Error> {
        let byte = self.byte()?;
        let element = self.wire_type(byte);
        let len = if byte >> 4 == LONG_LIST { self.length()? } else { usize::from(byte >> 4) };
        if len == 0 {
            return Ok((0, WireType::Struct));
        }
        Ok((len, element?))
    }

    /// The length of a map, and the types of its keys and values.
    pub fn map_header(&mut self) -> Result<(usize, [WireType; 2]), Error> {
        let len = self.length()?;
        if len == 0 {
            return Ok((0, [WireType::Struct; 2]));
        }
        let byte = self.byte()?;
        Ok((len, [self.wire_type(byte >> 4)?, self.wire_type(byte)?]))
    }

    /// Runs `read` one level further down.
    #[inline(always)]
    pub(crate) fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::TooDeep { offset: self.position });
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// The type named by the byte just read.
    #[inline(always)]
    fn wire_type(&self, byte: u8) -> Result<WireType, Error> {
        WireType::from_nibble(byte).ok_or(Error::WireType { offset: self.position - 1 })
    }

    #[inline(always)]
    pub(crate) fn byte(&mut self) -> Result<u8, Error> {
        let byte = *self.input.get(self.position).ok_or(Error::Truncated)?;
        self.position += 1;
        Ok(byte)
    }

    #[inline(always)]
    pub(crate) fn bytes(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let bytes = self.rest().get(..len).ok_or(Error::Truncated)?;
        self.position += len;
        Ok(bytes)
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let array = *self.rest().first_chunk().ok_or(Error::Truncated)?;
        self.position += N;
        Ok(array)
    }

    #[inline(always)]
    pub(crate) fn varint<T: VarInt>(&mut self) -> Result<T, Error> {
        const LONGEST: usize = 10;
        let rest = self.rest();
        match T::decode_var(rest) {
            Some((value, len)) => {
                self.position += len;
                Ok(value)
            }
            None if rest.len() < LONGEST => Err(Error::Truncated),
            None => Err(Error::Overflow { offset: self.position }),
        }
    }

    #[inline(always)]
    pub(crate) fn zigzag(&mut self) -> Result<i64, Error> {
        self.varint()
    }

    /// A count of things that each take at least one of the bytes left.
    #[inline(always)]
    pub(crate) fn length(&mut self) -> Result<usize, Error> {
        let offset = self.position;
        match self.varint::<u64>()? {
            len if len <= self.rest().len() as u64 => Ok(len as usize),
            len if len > i32::MAX as u64 => Err(Error::Overflow { offset }),
            _ => Err(Error::Truncated),
        }
    }
}

//! The trait of everything that can be read and written.

use crate::decode::Reader;
use crate::error::Error;
use crate::shape::{FieldShape, Shape};
use crate::wire::{FieldHeader, WireType};

/// A value with a compact-protocol form, which may borrow from input that lives for `'a`.
///
/// [`thrift_struct!`](crate::thrift_struct), [`thrift_union!`](crate::thrift_union) and
/// [`thrift_enum!`](crate::thrift_enum) implement this.
pub trait Thrift<'a>: Sized {
    /// How the value is laid out.
    const WIRE_TYPE: WireType;

    /// Reads one value.
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error>;

    /// Appends the value.
    fn write(&self, output: &mut Vec<u8>);

    /// What [`describe`](crate::describe) can say beyond the wire type.
    fn shape() -> Shape {
        Shape::Bare
    }

    /// Reads the value that `input` starts with, and says how many bytes it took.
    #[inline]
    fn parse(input: &'a [u8]) -> Result<(Self, usize), Error> {
        let mut reader = Reader::new(input);
        Ok((Self::read(&mut reader)?, reader.position()))
    }

    /// The value's bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut output = Vec::new();
        self.write(&mut output);
        output
    }

    /// Reads the value of `field` if it has this type, and otherwise skips it.
    #[doc(hidden)]
    #[inline(always)]
    fn read_field(reader: &mut Reader<'a>, field: FieldHeader) -> Result<Option<Self>, Error> {
        if field.wire_type == Self::WIRE_TYPE {
            Self::read(reader).map(Some)
        } else {
            reader.skip_field(field).map(|()| None)
        }
    }

    /// The bits that stand for a boolean in its field's header, in place of a type.
    #[doc(hidden)]
    #[inline]
    fn as_type_nibble(&self) -> Option<u8> {
        None
    }
}

impl<'a> Reader<'a> {
    /// Reads one value.
    #[inline]
    pub fn read<T: Thrift<'a>>(&mut self) -> Result<T, Error> {
        T::read(self)
    }

    /// Reads the value of `field` if it is a `T`, and otherwise skips it.
    #[inline]
    pub fn read_field<T: Thrift<'a>>(&mut self, field: FieldHeader) -> Result<Option<T>, Error> {
        T::read_field(self, field)
    }
}

impl FieldShape {
    /// A field of type `T`.
    pub fn of<'a, T: Thrift<'a>>(name: &'static str) -> Self {
        Self { name, wire_type: T::WIRE_TYPE, shape: T::shape() }
    }
}

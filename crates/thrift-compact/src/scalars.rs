//! The Rust type for each of Thrift's scalars.

use std::borrow::Cow;

use crate::decode::Reader;
use crate::encode;
use crate::error::Error;
use crate::shape::Shape;
use crate::thrift::Thrift;
use crate::wire::{FALSE, FieldHeader, STOP, TRUE, WireType};

impl Thrift<'_> for bool {
    const WIRE_TYPE: WireType = WireType::Bool;

    /// Writers spell false as 2 or as 0.
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(reader.byte()? == TRUE)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        output.extend(self.as_type_nibble());
    }

    #[inline]
    fn read_field(reader: &mut Reader<'_>, field: FieldHeader) -> Result<Option<Self>, Error> {
        reader.skip_field(field)?;
        Ok((field.wire_type == WireType::Bool).then_some(field.is_true))
    }

    #[inline]
    fn as_type_nibble(&self) -> Option<u8> {
        Some(if *self { TRUE } else { FALSE })
    }
}

impl Thrift<'_> for i8 {
    const WIRE_TYPE: WireType = WireType::I8;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(reader.byte()? as i8)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        output.push(*self as u8);
    }
}

/// A larger number wraps, since some writers put large ordinals in an `i16`.
impl Thrift<'_> for i16 {
    const WIRE_TYPE: WireType = WireType::I16;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(reader.zigzag()? as i16)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::varint(i64::from(*self), output);
    }
}

/// A larger number wraps, since some writers put unsigned checksums in an `i32`.
impl Thrift<'_> for i32 {
    const WIRE_TYPE: WireType = WireType::I32;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        Ok(reader.zigzag()? as i32)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::varint(i64::from(*self), output);
    }
}

impl Thrift<'_> for i64 {
    const WIRE_TYPE: WireType = WireType::I64;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.zigzag()
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::varint(*self, output);
    }
}

impl Thrift<'_> for f64 {
    const WIRE_TYPE: WireType = WireType::Double;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.array().map(f64::from_le_bytes)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        output.extend(self.to_le_bytes());
    }
}

impl Thrift<'_> for [u8; 16] {
    const WIRE_TYPE: WireType = WireType::Uuid;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.array()
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        output.extend(self);
    }
}

impl<'a> Thrift<'a> for &'a [u8] {
    const WIRE_TYPE: WireType = WireType::Binary;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let len = reader.length()?;
        reader.bytes(len)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::binary(self, output);
    }
}

/// Bytes that are not UTF-8 are an error.
impl<'a> Thrift<'a> for &'a str {
    const WIRE_TYPE: WireType = WireType::Binary;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let offset = reader.position();
        str::from_utf8(reader.read()?).map_err(|_| Error::Utf8 { offset })
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::binary(self.as_bytes(), output);
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

/// Bytes that are not UTF-8 become U+FFFD.
impl<'a> Thrift<'a> for Cow<'a, str> {
    const WIRE_TYPE: WireType = WireType::Binary;

    #[inline(always)]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        reader.read().map(lossy_text)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::binary(self.as_bytes(), output);
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

/// Bytes that are not UTF-8 become U+FFFD.
impl Thrift<'_> for String {
    const WIRE_TYPE: WireType = WireType::Binary;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.read().map(Cow::into_owned)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        encode::binary(self.as_bytes(), output);
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

/// A struct with no fields. Any that a newer writer gave it are skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Empty;

impl Thrift<'_> for Empty {
    const WIRE_TYPE: WireType = WireType::Struct;

    #[inline(always)]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Error> {
        reader.skip(WireType::Struct)?;
        Ok(Self)
    }

    #[inline]
    fn write(&self, output: &mut Vec<u8>) {
        output.push(STOP);
    }
}

#[inline]
fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    // Checking strictly first is faster for valid text, which nearly all text is.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

//! The Rust type for each of Thrift's.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::wire::{FALSE, STOP, TRUE};
use crate::{Error, FieldHeader, Reader, Shape, WireType, encode};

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

    #[doc(hidden)]
    #[inline(always)]
    fn read_field(reader: &mut Reader<'a>, field: FieldHeader) -> Result<Option<Self>, Error> {
        if field.wire_type == Self::WIRE_TYPE {
            Self::read(reader).map(Some)
        } else {
            reader.skip_field(field).map(|()| None)
        }
    }

    /// For a value that a field header holds in place of its type.
    #[doc(hidden)]
    #[inline]
    fn as_type_nibble(&self) -> Option<u8> {
        None
    }
}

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

macro_rules! scalars {
    ($($type:ty: $wire:ident $shape:ident, |$reader:ident| $read:expr, |$value:ident, $output:ident| $write:expr;)*) => {$(
        impl<'a> Thrift<'a> for $type {
            const WIRE_TYPE: WireType = WireType::$wire;

            #[inline(always)]
            fn read($reader: &mut Reader<'a>) -> Result<Self, Error> {
                $read
            }

            #[inline]
            fn write(&self, $output: &mut Vec<u8>) {
                let $value = self;
                $write
            }

            fn shape() -> Shape {
                Shape::$shape
            }
        }
    )*};
}

// Narrow integers wrap: writers put unsigned checksums in an i32 and large ordinals in an i16.
// Text is strict as `&str`; as `Cow` or `String`, bytes that are not UTF-8 become U+FFFD.
scalars! {
    i8: I8 Bare, |r| Ok(r.byte()? as i8), |v, out| out.push(*v as u8);
    i16: I16 Bare, |r| Ok(r.zigzag()? as i16), |v, out| encode::varint(i64::from(*v), out);
    i32: I32 Bare, |r| Ok(r.zigzag()? as i32), |v, out| encode::varint(i64::from(*v), out);
    i64: I64 Bare, |r| r.zigzag(), |v, out| encode::varint(*v, out);
    f64: Double Bare, |r| r.array().map(f64::from_le_bytes), |v, out| out.extend(v.to_le_bytes());
    [u8; 16]: Uuid Bare, |r| r.array(), |v, out| out.extend(v);
    &'a [u8]: Binary Bare, |r| r.length().and_then(|n| r.bytes(n)), |v, out| encode::binary(v, out);
    &'a str: Binary Text, |r| strict_text(r), |v, out| encode::binary(v.as_bytes(), out);
    Cow<'a, str>: Binary Text, |r| r.read().map(lossy_text), |v, out| encode::binary(v.as_bytes(), out);
    String: Binary Text, |r| r.read().map(Cow::into_owned), |v, out| encode::binary(v.as_bytes(), out);
    Empty: Struct Bare, |r| r.skip(WireType::Struct).map(|()| Empty), |_v, out| out.push(STOP);
}

/// A struct with no fields. Any that a newer writer gave it are skipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Empty;

fn strict_text<'a>(reader: &mut Reader<'a>) -> Result<&'a str, Error> {
    let offset = reader.position();
    str::from_utf8(reader.read()?).map_err(|_| Error::Utf8 { offset })
}

#[inline]
fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is the faster one.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

impl<'a, T: Thrift<'a>> Thrift<'a> for Vec<T> {
    const WIRE_TYPE: WireType = WireType::List;

    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let len = reader.list_len(T::WIRE_TYPE)?;
        // The stated length earns a page of memory; the elements themselves must earn the rest.
        let mut elements = Vec::with_capacity(len.min(4096 / size_of::<T>().max(1)));
        reader.nested(|reader| {
            for _ in 0..len {
                elements.try_reserve(1)?;
                elements.push(reader.read()?);
            }
            Ok(elements)
        })
    }

    fn write(&self, output: &mut Vec<u8>) {
        encode::list(self.iter(), output);
    }

    fn shape() -> Shape {
        Shape::List(T::shape)
    }

    /// A list of something else is as foreign as any other wire type.
    fn read_field(reader: &mut Reader<'a>, field: FieldHeader) -> Result<Option<Self>, Error> {
        if field.wire_type == WireType::List && reader.clone().list_len(T::WIRE_TYPE).is_ok() {
            reader.read().map(Some)
        } else {
            reader.skip_field(field).map(|()| None)
        }
    }
}

impl<'a, T: Thrift<'a> + Ord> Thrift<'a> for BTreeSet<T> {
    const WIRE_TYPE: WireType = WireType::Set;

    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        reader.read::<Vec<T>>().map(Self::from_iter)
    }

    fn write(&self, output: &mut Vec<u8>) {
        encode::list(self.iter(), output);
    }

    fn shape() -> Shape {
        Shape::List(T::shape)
    }
}

impl<'a, K: Thrift<'a> + Ord, V: Thrift<'a>> Thrift<'a> for BTreeMap<K, V> {
    const WIRE_TYPE: WireType = WireType::Map;

    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let offset = reader.position();
        let (len, [key, value]) = reader.map_header()?;
        if len > 0 && !(key.reads_as(K::WIRE_TYPE) && value.reads_as(V::WIRE_TYPE)) {
            return Err(Error::ElementType { offset });
        }
        reader.nested(|reader| (0..len).map(|_| Ok((reader.read()?, reader.read()?))).collect())
    }

    fn write(&self, output: &mut Vec<u8>) {
        encode::varint(self.len() as u64, output);
        if !self.is_empty() {
            output.push((K::WIRE_TYPE as u8) << 4 | V::WIRE_TYPE as u8);
        }
        for (key, value) in self {
            key.write(output);
            value.write(output);
        }
    }

    fn shape() -> Shape {
        Shape::Map([K::shape, V::shape])
    }
}

//! Thrift's lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet};

use crate::decode::Reader;
use crate::encode;
use crate::error::Error;
use crate::shape::Shape;
use crate::thrift::Thrift;
use crate::wire::{FieldHeader, WireType};

impl<'a, T: Thrift<'a>> Thrift<'a> for Vec<T> {
    const WIRE_TYPE: WireType = WireType::List;

    fn read(reader: &mut Reader<'a>) -> Result<Self, Error> {
        let len = reader.list_len(T::WIRE_TYPE)?;
        // The stated length may be false, so at most 4 KiB is reserved before elements are read.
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

    /// A list of another type of element is skipped, as a field of another type is.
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

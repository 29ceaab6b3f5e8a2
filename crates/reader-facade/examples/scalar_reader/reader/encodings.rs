//! Each encoding is a call to its codec crate.

use lamella_bit_packing::{BitWidth, msb};
use lamella_delta_encodings::{binary_packed, byte_array, length_byte_array};
use lamella_page_header::Encoding;
use lamella_schema::{Column, PhysicalType};

use super::value::{Result, Value};

/// `count` levels, none of which is above `max`. If that is 0, they take no bytes.
pub fn read_levels(encoding: Encoding, bytes: &[u8], max: u8, count: usize) -> Result<Vec<u8>> {
    let width = BitWidth::of(max.into());
    let mut levels = vec![0; count];
    match encoding {
        _ if max == 0 => {}
        Encoding::BitPacked => msb::Decoder::new(bytes, width).read(&mut levels)?,
        _ => lamella_rle_hybrid::Decoder::new(bytes, width).read(&mut levels)?,
    }
    Ok(levels)
}

/// Decodes the values of one chunk, a page at a time.
pub struct ValueDecoder {
    physical_type: PhysicalType,
    /// The bytes of each value, if all have the same number.
    width: usize,
    pub dictionary: Vec<Value>,
    /// The last `DELTA_BYTE_ARRAY` value. Old writers let the next page take a prefix from it.
    previous: Vec<u8>,
}

impl ValueDecoder {
    pub fn new(column: Column) -> Self {
        let physical_type = column.physical_type();
        let width = match physical_type {
            PhysicalType::Int32 | PhysicalType::Float => 4,
            PhysicalType::Int64 | PhysicalType::Double => 8,
            PhysicalType::Int96 => 12,
            _ => column.type_length(),
        };
        Self { physical_type, width, dictionary: Vec::new(), previous: Vec::new() }
    }

    /// The first `count` values in `bytes`.
    pub fn read(&mut self, encoding: Encoding, bytes: &[u8], count: usize) -> Result<Vec<Value>> {
        use PhysicalType::{Boolean, ByteArray, Double, Float, Int32, Int64};
        match (encoding, self.physical_type) {
            _ if count == 0 => Ok(Vec::new()),
            (Encoding::Plain, Boolean) => {
                let mut decoder = lamella_plain::boolean::Decoder::new(bytes);
                one_by_one(count, Value::Boolean, |slot| decoder.read(slot))
            }
            (Encoding::Plain, ByteArray) => {
                let mut decoder = lamella_plain::byte_array::Decoder::new(bytes);
                let value = |place| Value::Bytes(Vec::from(&bytes[place]));
                one_by_one::<std::ops::Range<usize>, _>(count, value, |slot| decoder.read(slot))
            }
            (Encoding::Plain, _) => {
                let mut decoder = lamella_plain::fixed::Decoder::new(bytes, self.width);
                (0..count).map(|_| self.fixed_width(decoder.take(1)?)).collect()
            }
            (Encoding::PlainDictionary | Encoding::RleDictionary, _) => {
                let mut decoder = lamella_dictionary::Decoder::new(bytes)?;
                let value = |index: u32| self.dictionary[index as usize].clone();
                one_by_one(count, value, |slot| decoder.read_indexes(self.dictionary.len(), slot))
            }
            (Encoding::Rle, Boolean) => {
                let runs = bytes.get(4..).ok_or("RLE booleans lack their length")?;
                let mut decoder = lamella_rle_hybrid::Decoder::new(runs, BitWidth::of(1));
                one_by_one(count, |bit: u8| Value::Boolean(bit == 1), |slot| decoder.read(slot))
            }
            (Encoding::DeltaBinaryPacked, Int32) => {
                let mut decoder = binary_packed::Decoder::new(bytes)?;
                one_by_one(count, Value::Int32, |slot| decoder.read(slot))
            }
            (Encoding::DeltaBinaryPacked, Int64) => {
                let mut decoder = binary_packed::Decoder::new(bytes)?;
                one_by_one(count, Value::Int64, |slot| decoder.read(slot))
            }
            (Encoding::DeltaLengthByteArray, _) => {
                let mut decoder = length_byte_array::Decoder::new(bytes)?;
                (0..count)
                    .map(|_| Ok(Value::Bytes(bytes[decoder.read(&mut [0])?].into())))
                    .collect()
            }
            (Encoding::DeltaByteArray, _) => self.front_coded(bytes, count),
            (Encoding::ByteStreamSplit, _) => {
                let mut decoder = lamella_byte_stream_split::Decoder::new(bytes, self.width)?;
                let mut joined = vec![0; self.width];
                let next = |_| {
                    decoder.read(&mut joined)?;
                    self.fixed_width(&joined)
                };
                (0..count).map(next).collect()
            }
            (Encoding::Alp, Float) => {
                let mut decoder = lamella_alp::Decoder::new(bytes)?;
                one_by_one(count, Value::Float, |slot| decoder.read(slot))
            }
            (Encoding::Alp, Double) => {
                let mut decoder = lamella_alp::Decoder::new(bytes)?;
                one_by_one(count, Value::Double, |slot| decoder.read(slot))
            }
            (_, physical_type) => Err(format!("{physical_type} has no {encoding}").into()),
        }
    }

    /// The value whose PLAIN form is `bytes`.
    fn fixed_width(&self, bytes: &[u8]) -> Result<Value> {
        Ok(match self.physical_type {
            PhysicalType::Int32 => Value::Int32(i32::from_le_bytes(bytes.try_into()?)),
            PhysicalType::Int64 => Value::Int64(i64::from_le_bytes(bytes.try_into()?)),
            PhysicalType::Float => Value::Float(f32::from_le_bytes(bytes.try_into()?)),
            PhysicalType::Double => Value::Double(f64::from_le_bytes(bytes.try_into()?)),
            _ => Value::Bytes(bytes.into()),
        })
    }

    fn front_coded(&mut self, bytes: &[u8], count: usize) -> Result<Vec<Value>> {
        let mut decoder = byte_array::Decoder::new(bytes)?.with_previous(self.previous.clone());
        let mut values = Vec::new();
        for _ in 0..count {
            decoder.skip(1)?;
            values.push(Value::Bytes(decoder.previous().into()));
        }
        self.previous = decoder.previous().into();
        Ok(values)
    }
}

/// Has `read` fill a slice of one item, `count` times, and makes a `value` of each item.
fn one_by_one<T: Default, E: std::error::Error + 'static>(
    count: usize,
    value: impl Fn(T) -> Value,
    mut read: impl FnMut(&mut [T]) -> std::result::Result<(), E>,
) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for _ in 0..count {
        let mut item = T::default();
        read(std::slice::from_mut(&mut item))?;
        values.push(value(item));
    }
    Ok(values)
}

//! The shared exam, and the layouts that Encodings.md describes.

use lamella_exam::{Codec, Outcome, Random, check, decodes, round_trips, sit};
use lamella_plain::{boolean, byte_array, fixed};

#[derive(Debug)]
struct Fixed<const WIDTH: usize>;

impl<const WIDTH: usize> Codec for Fixed<WIDTH> {
    type Value = [u8; WIDTH];
    type Decoder<'a> = fixed::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<Self::Value> {
        random.bytes(len * WIDTH).as_chunks().0.to_vec()
    }
    fn encode(&self, values: &[Self::Value], out: &mut Vec<u8>) {
        fixed::encode(values, out);
    }
    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<Self::Value> {
        (0..len).map(|index| std::array::from_fn(|byte| bytes[index * WIDTH + byte])).collect()
    }
    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(fixed::Decoder::new(bytes, WIDTH))
    }
    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Self::Value>> {
        let mut values = vec![[0; WIDTH]; len];
        Ok(decoder.read(&mut values).map(|()| values)?)
    }
    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

#[derive(Debug)]
struct Booleans;

impl Codec for Booleans {
    type Value = bool;
    type Decoder<'a> = boolean::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<bool> {
        (0..len).map(|_| random.any()).collect()
    }
    fn encode(&self, values: &[bool], out: &mut Vec<u8>) {
        boolean::encode(values, out);
    }
    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<bool> {
        (0..len).map(|index| bytes[index / 8] & 1 << (index % 8) != 0).collect()
    }
    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(boolean::Decoder::new(bytes))
    }
    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<bool>> {
        let mut values = vec![false; len];
        Ok(decoder.read(&mut values).map(|()| values)?)
    }
    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

#[derive(Debug)]
struct ByteArrays;

impl Codec for ByteArrays {
    type Value = Vec<u8>;
    type Decoder<'a> = byte_array::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<Vec<u8>> {
        let lengths: Vec<_> = (0..len).map(|_| random.below(20)).collect();
        lengths.into_iter().map(|len| random.bytes(len)).collect()
    }
    fn encode(&self, values: &[Vec<u8>], out: &mut Vec<u8>) {
        byte_array::encode(values, out).unwrap();
    }
    fn decode_naively(&self, mut bytes: &[u8], len: usize) -> Vec<Vec<u8>> {
        let value = |_| {
            let len = u32::from_le_bytes(bytes.split_off(..4).unwrap().try_into().unwrap());
            bytes.split_off(..len as usize).unwrap().to_vec()
        };
        (0..len).map(value).collect()
    }
    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(byte_array::Decoder::new(bytes))
    }
    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Vec<u8>>> {
        let mut values = vec![Vec::new(); len];
        Ok(decoder.read_with(&mut values, |input, place| input[place].to_vec()).map(|()| values)?)
    }
    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

#[test]
fn fixed_widths() {
    sit(&Fixed::<4>, 2);
    sit(&Fixed::<8>, 2);
    sit(&Fixed::<12>, 2);
    sit(&Fixed::<3>, 2);
}

#[test]
fn numbers_are_little_endian() {
    let mut bytes = Vec::new();
    fixed::encode(&[-2_i32], &mut bytes);
    fixed::encode(&[1.5_f32], &mut bytes);
    assert_eq!(bytes, [0xFE, 0xFF, 0xFF, 0xFF, 0, 0, 0xC0, 0x3F]);
}

#[test]
fn booleans() {
    sit(&Booleans, 4);
    decodes(&Booleans, &[0xB5], &[true, false, true, false, true, true, false, true]);
}

#[test]
fn byte_arrays() {
    sit(&ByteArrays, 2);
    decodes(&ByteArrays, b"\x02\0\0\0hi\0\0\0\0", &[b"hi".to_vec(), vec![]]);
}

#[test]
fn any_values_round_trip() {
    check(|values: Vec<bool>| round_trips(&Booleans, &values));
    check(|values: Vec<[u8; 12]>| round_trips(&Fixed::<12>, &values));
    lamella_exam::check_sized(50, 20, |values: Vec<Vec<u8>>| round_trips(&ByteArrays, &values));
}

//! ALP against a naive twin, bit for bit, and the examples of AlpEncoding.md.

use bytemuck::cast_slice;
use lamella_alp::{Decoder, Error, encode};
use lamella_bit_packing::{BitWidth, pack};
use lamella_exam::{Codec, Outcome, Random, check_sized, decodes, naive, round_trips, sit};

/// Values are compared as their bits, so that NaNs and the sign of zero count.
macro_rules! codec {
    ($name:ident, $float:ty, $integer:ty, $bits:ty) => {
        #[derive(Debug)]
        struct $name;

        impl Codec for $name {
            type Value = $bits;
            type Decoder<'a> = Decoder<&'a [u8]>;

            fn generate(&self, random: &mut Random, len: usize) -> Vec<$bits> {
                let width = random.below(<$bits>::BITS as usize);
                let places = random.below(8);
                let odd = [1, 10, 1000][random.below(3)];
                let value = |_| match (random.one_in(odd), random.one_in(2)) {
                    (true, true) => random.any::<$bits>(),
                    (true, false) => random.any::<$float>().to_bits(),
                    (false, _) => {
                        let digits = random.bits(width as u32) as $float - 1000.0;
                        (digits / 10u32.pow(places as u32) as $float).to_bits()
                    }
                };
                (0..len).map(value).collect()
            }

            fn encode(&self, values: &[$bits], out: &mut Vec<u8>) {
                encode::<$float>(cast_slice(values), out);
            }

            fn decode_naively(&self, page: &[u8], len: usize) -> Vec<$bits> {
                let power = |exponent: i64| format!("1e{exponent}").parse::<$float>().unwrap();
                let bytes = &mut &page[..];
                let size = size_of::<$float>();
                assert_eq!(naive::take(bytes, 3), [0, 0, 10]);
                assert_eq!(naive::integer(bytes, 4), len as u64);
                let offsets = naive::packed(bytes, 32, len.div_ceil(1024));
                let mut values = Vec::new();
                for offset in offsets {
                    assert_eq!(7 + offset as usize, page.len() - bytes.len());
                    let [exponent, factor, exceptions, frame, width] =
                        [1, 1, 2, size, 1].map(|size| naive::integer(bytes, size));
                    let up = power(factor as i64);
                    let down = power(-(exponent as i64));
                    let start = values.len();
                    for delta in naive::packed(bytes, width as usize, (len - start).min(1024)) {
                        let integer = frame.wrapping_add(delta) as $integer;
                        values.push((integer as $float * up * down).to_bits());
                    }
                    for position in naive::packed(bytes, 16, exceptions as usize) {
                        values[start + position as usize] = naive::integer(bytes, size) as $bits;
                    }
                }
                assert!(bytes.is_empty());
                values
            }

            fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
                Ok(Decoder::new(bytes)?)
            }

            fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<$bits>> {
                let mut out: Vec<$float> = vec![0.0; len];
                decoder.read(&mut out)?;
                Ok(cast_slice(&out).to_vec())
            }

            fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
                Ok(decoder.skip(len)?)
            }
        }
    };
}

codec!(Floats, f32, i32, u32);
codec!(Doubles, f64, i64, u64);

/// The spec's worked example, as a page.
fn worked_example() -> Vec<u8> {
    let mut page = vec![0, 0, 10, 4, 0, 0, 0, 4, 0, 0, 0, 4, 3, 1, 0];
    page.extend(3335i64.to_le_bytes());
    page.push(15);
    pack(&[11665u64, 11665, 21665, 0], BitWidth::of(21665), &mut page);
    page.extend([1, 0].into_iter().chain(f64::NAN.to_le_bytes()));
    page
}

#[test]
fn floats() {
    sit(&Floats, 25);
}

#[test]
fn doubles() {
    sit(&Doubles, 25);
}

#[test]
fn the_specs_worked_example() {
    let page = worked_example();
    let values = [1500.0, f64::NAN, 2500.0, 333.5];
    assert_eq!(page.len(), 7 + 4 + 31);
    decodes(&Doubles, &page, cast_slice(&values));
    let mut out = Vec::new();
    encode(&values, &mut out);
    assert_eq!(out.len(), page.len());
}

#[test]
fn the_specs_frame_of_reference() {
    let mut out = Vec::new();
    encode(&[123f32, 456.0, 789.0, 12.0], &mut out);
    assert_eq!(out[13..20], [0, 0, 12, 0, 0, 0, 10]);
    assert_eq!(naive::packed(&mut &out[20..], 10, 4), [111, 444, 777, 0]);
}

#[test]
fn vectors_of_eight_with_exceptions_out_of_order() {
    let mut page = vec![0, 0, 3, 9, 0, 0, 0, 8, 0, 0, 0, 29, 0, 0, 0];
    page.extend([0, 0, 2, 0, 7, 0, 0, 0, 0, 5, 0, 1, 0]);
    page.extend(cast_slice::<f32, u8>(&[-0.0, f32::INFINITY]));
    page.extend([0, 0, 0, 0, 2, 0, 0, 0, 1, 1]);
    let values = [7.0, f32::INFINITY, 7.0, 7.0, 7.0, -0.0, 7.0, 7.0, 3.0];
    decodes(&Floats, &page, cast_slice(&values));
}

#[test]
fn bad_fields_are_named() {
    let read = |at: usize, byte| {
        let mut page = worked_example();
        page[at] = byte;
        Decoder::new(page)?.read(&mut [0f64; 4])
    };
    assert_eq!(read(0, 1), Err(Error::Unsupported { mode: 1, integers: 0 }));
    for (at, byte, field) in [
        (2, 16, "log2 of the vector size"),
        (11, 19, "exponent"),
        (12, 5, "factor"),
        (13, 5, "number of exceptions"),
        (23, 65, "bit width"),
        (32, 4, "exception position"),
    ] {
        assert_eq!(read(at, byte), Err(Error::OutOfRange { field, value: byte.into() }));
    }
}

#[test]
fn any_bits_come_back_among_prices() {
    check_sized(40, 1200, |values: Vec<Result<i16, u64>>| {
        let double = |value: &Result<i16, u64>| match *value {
            Ok(cents) => (f64::from(cents) / 100.0).to_bits(),
            Err(bits) => bits,
        };
        let float = |value: &Result<i16, u64>| match *value {
            Ok(cents) => (f32::from(cents) / 100.0).to_bits(),
            Err(bits) => bits as u32,
        };
        round_trips(&Doubles, &Vec::from_iter(values.iter().map(double)));
        round_trips(&Floats, &Vec::from_iter(values.iter().map(float)));
    });
}

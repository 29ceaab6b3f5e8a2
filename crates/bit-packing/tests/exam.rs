//! Both bit orders against `bitvec`, and the examples of Encodings.md.

use std::fmt::Debug;
use std::marker::PhantomData;

use bitvec::prelude::*;
use lamella_bit_packing::{BitWidth, Error, Word, msb, pack, unpack};
use lamella_exam::{Codec, Outcome, Random, check, decodes, round_trips, sit};

#[derive(Debug)]
struct Lsb<T>(BitWidth, PhantomData<T>);

impl<T: Word + Debug> Codec for Lsb<T> {
    type Value = T;
    type Decoder<'a> = (&'a [u8], usize);

    fn generate(&self, random: &mut Random, len: usize) -> Vec<T> {
        (0..len).map(|_| T::truncate(random.bits(self.0.get()))).collect()
    }

    fn encode(&self, values: &[T], out: &mut Vec<u8>) {
        pack(values, self.0, out);
    }

    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<T> {
        assert_eq!(bytes.len(), self.0.bytes_for(len));
        let bits = bytes.view_bits::<Lsb0>();
        let width = self.0.get() as usize;
        assert!(bits[len * width..].not_any());
        let value = |i: usize| if width == 0 { 0 } else { bits[i * width..][..width].load_le() };
        (0..len).map(value).map(T::truncate).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok((bytes, 0))
    }

    fn read(&self, (bytes, next): &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<T>> {
        let mut out = vec![T::truncate(u64::MAX); len];
        unpack(bytes, self.0, *next, &mut out)?;
        *next += len;
        Ok(out)
    }

    fn skip(&self, (_, next): &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        *next += len;
        Ok(())
    }
}

#[derive(Debug)]
struct Msb(BitWidth);

impl Codec for Msb {
    type Value = u8;
    type Decoder<'a> = msb::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<u8> {
        Lsb(self.0, PhantomData).generate(random, len)
    }

    fn encode(&self, values: &[u8], out: &mut Vec<u8>) {
        msb::encode(values, self.0, out);
    }

    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<u8> {
        let width = self.0.get() as usize;
        let push_bit = |value: u8, at: usize| value << 1 | bytes[at / 8] >> (7 - at % 8) & 1;
        (0..len).map(|i| (i * width..(i + 1) * width).fold(0, push_bit)).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(msb::Decoder::new(bytes, self.0))
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<u8>> {
        let mut out = vec![0xFF; len];
        decoder.read(&mut out)?;
        Ok(out)
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

fn widths(most: u32) -> impl Iterator<Item = BitWidth> {
    (0..=most).filter_map(BitWidth::new)
}

#[test]
fn every_width_of_every_type() {
    for width in widths(8) {
        sit(&Lsb::<u8>(width, PhantomData), 2);
    }
    for width in widths(16) {
        sit(&Lsb::<u16>(width, PhantomData), 0);
    }
    for width in widths(32) {
        sit(&Lsb::<u32>(width, PhantomData), 0);
    }
    for width in widths(64) {
        sit(&Lsb::<u64>(width, PhantomData), 0);
    }
}

#[test]
fn every_width_most_significant_bit_first() {
    for width in widths(8) {
        sit(&Msb(width), 0);
    }
}

#[test]
fn the_specs_example_in_both_orders() {
    fn check(codec: &impl Codec<Value = u8>, bytes: [u8; 3]) {
        let values = [0, 1, 2, 3, 4, 5, 6, 7];
        let mut out = Vec::new();
        codec.encode(&values, &mut out);
        assert_eq!(out, bytes);
        decodes(codec, &bytes, &values);
    }
    check(&Lsb(BitWidth::of(7), PhantomData), [0b10001000, 0b11000110, 0b11111010]);
    check(&Msb(BitWidth::of(7)), [0b00000101, 0b00111001, 0b01110111]);
}

#[test]
fn thirty_legacy_levels_of_two_bits_take_eight_bytes() {
    let mut out = Vec::new();
    msb::encode(&[3; 30], BitWidth::of(3), &mut out);
    assert_eq!(out, [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xF0]);
}

#[test]
fn bits_above_the_width_are_dropped() {
    let mut out = Vec::new();
    pack(&[0xF1u32, 0xF2], BitWidth::of(15), &mut out);
    pack(&[0xF3u64, 0xF4], BitWidth::of(15), &mut out);
    assert_eq!(out, [0x21, 0x43]);
}

#[test]
fn impossible_requests_are_errors() {
    let width = BitWidth::of(511);
    assert_eq!(BitWidth::new(65), None);
    assert_eq!(unpack(&[0; 9], width, 0, &mut [0u8]), Err(Error::TooWide { width, bits: 8 }));
    assert_eq!(unpack(&[0; 9], width, usize::MAX, &mut [0u16]), Err(Error::Truncated));
}

#[test]
fn any_values_round_trip_at_any_width() {
    check(|(values, bits): (Vec<u64>, u8)| {
        let width = BitWidth::new(u32::from(bits) % 65).unwrap();
        let values = Vec::from_iter(values.iter().map(|value| value & width.max_value()));
        round_trips(&Lsb::<u64>(width, PhantomData), &values);
    });
}

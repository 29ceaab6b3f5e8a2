use std::fmt::Debug;
use std::marker::PhantomData;

use integer_encoding::VarInt;
use lamella_bit_packing::{BitWidth, Word, pack};
use lamella_delta_encodings::Error;
use lamella_delta_encodings::binary_packed::{Decoder, Value, encode};
use lamella_exam::{Codec, Outcome, Random, check_sized, decodes, naive, round_trips, sit};

#[derive(Debug)]
struct Integers<T>(PhantomData<T>);

const INT32: Integers<u32> = Integers(PhantomData);
const INT64: Integers<u64> = Integers(PhantomData);

/// Takes a stream off the front of `bytes`, and checks that no miniblock has over `bits` bits.
pub fn take_integers(bytes: &mut &[u8], bits: u32) -> Vec<u64> {
    let [block, miniblocks, count] = [(); 3].map(|()| naive::uleb128(bytes) as usize);
    let mut last = naive::zigzag(bytes) as u64;
    let mut values = vec![last];
    while values.len() < count {
        let min_delta = naive::zigzag(bytes) as u64;
        for &width in naive::take(bytes, miniblocks) {
            assert!(u32::from(width) <= if values.len() < count { bits } else { 0 });
            for delta in naive::packed(bytes, width.into(), block / miniblocks) {
                last = last.wrapping_add(min_delta).wrapping_add(delta);
                values.push(last);
            }
        }
    }
    values.truncate(count);
    values
}

impl<T: Value + Word + Debug> Codec for Integers<T> {
    type Value = T;
    type Decoder<'a> = Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<T> {
        let mut last = random.bits(64);
        let step = random.bits(64);
        let mut width = 0;
        let next = |_| {
            if random.one_in(100) {
                width = random.below(T::BITS as usize + 1) as u32;
            }
            last = last.wrapping_add(step).wrapping_add(random.bits(width));
            T::truncate(last)
        };
        (0..len).map(next).collect()
    }

    fn encode(&self, values: &[T], out: &mut Vec<u8>) {
        encode(values, out);
    }

    fn decode_naively(&self, mut bytes: &[u8], _: usize) -> Vec<T> {
        assert_eq!(Decoder::new(bytes).unwrap().encoded_len(), Ok(bytes.len()));
        let values = take_integers(&mut bytes, T::BITS);
        assert!(bytes.is_empty());
        values.into_iter().map(T::truncate).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(Decoder::new(bytes)?)
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<T>> {
        let mut out = vec![T::truncate(0); len];
        decoder.read(&mut out)?;
        Ok(out)
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

/// Examines reading `bytes` as both sizes of integer.
fn holds(bytes: &[u8], values: &[i64]) {
    decodes(&INT32, bytes, &values.iter().map(|&value| value as u32).collect::<Vec<_>>());
    decodes(&INT64, bytes, &values.iter().map(|&value| value as u64).collect::<Vec<_>>());
}

/// Encodes as another writer might: any shape, differences in 64 bits, and junk wherever allowed.
pub fn foreign(values: &[i64], block: usize, miniblocks: usize) -> Vec<u8> {
    let mut out = [block, miniblocks, values.len()].map(VarInt::encode_var_vec).concat();
    out.extend(values[0].encode_var_vec());
    let deltas: Vec<i64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    for deltas in deltas.chunks(block) {
        let least = *deltas.iter().min().unwrap();
        let mut widths = vec![0xEE; miniblocks];
        let mut bodies = Vec::new();
        for (deltas, byte) in deltas.chunks(block / miniblocks).zip(&mut widths) {
            let mut deltas: Vec<u64> = deltas.iter().map(|delta| (delta - least) as u64).collect();
            let width = BitWidth::of(*deltas.iter().max().unwrap());
            deltas.resize(block / miniblocks, u64::MAX);
            pack(&deltas, width, &mut bodies);
            *byte = width.get() as u8;
        }
        out.extend([least.encode_var_vec(), widths, bodies].concat());
    }
    out
}

#[test]
fn of_32_bits() {
    sit(&INT32, 30);
}

#[test]
fn of_64_bits() {
    sit(&INT64, 30);
}

#[test]
fn the_specs_examples() {
    holds(&[8, 1, 5, 2, 2, 0], &[1, 2, 3, 4, 5]);
    holds(&[8, 1, 8, 14, 3, 2, 0b11000000, 0b00111111], &[7, 5, 3, 1, 2, 3, 4, 5]);
}

#[test]
fn a_single_value_is_a_zigzag_with_no_block() {
    for (value, zigzag) in [(0, 0), (-1, 1), (1, 2), (-2, 3)] {
        let mut out = Vec::new();
        encode(&[value as i32], &mut out);
        assert_eq!(out, [0x80, 1, 4, 1, zigzag]);
        holds(&out, &[value]);
    }
}

#[test]
fn int32_in_miniblocks_of_33_bits() {
    let extremes = [i32::MIN, i32::MAX, i32::MIN, 0, 7].map(i64::from);
    let values = [extremes.repeat(60), (0..400).collect(), extremes.repeat(9)].concat();
    let bytes = foreign(&values, 2048, 8);
    assert_eq!(bytes[15], 33);
    holds(&bytes, &values);
}

#[test]
fn blocks_of_any_shape_with_junk_in_their_unused_parts() {
    let mut random = Random::new(0);
    let values: Vec<i64> = (0..2500).map(|i| random.bits(i / 100) as i64).collect();
    for (block, miniblocks) in [(8, 1), (48, 2), (128, 1), (128, 4), (1024, 4), (2048, 8)] {
        let bytes = foreign(&values, block, miniblocks);
        holds(&bytes, &values);
        let followed = [&bytes[..], b"more"].concat();
        assert_eq!(Decoder::new(followed).unwrap().encoded_len(), Ok(bytes.len()));
    }
}

#[test]
fn bad_input_is_named() {
    let read = |bytes: &[u8]| Decoder::new(bytes)?.read(&mut [0i64; 2]);
    assert_eq!(read(&[8, 0, 2, 0]), Err(Error::BlockShape { values: 8, miniblocks: 0 }));
    assert_eq!(read(&[8, 2, 2, 0]), Err(Error::BlockShape { values: 8, miniblocks: 2 }));
    assert_eq!(read(&[8, 1, 2, 0, 0, 65]), Err(Error::Width(65)));
    assert_eq!(read(&[8, 1, 1, 0]), Err(Error::Truncated));
    assert_eq!(read(&[]), Err(Error::Truncated));
}

#[test]
fn any_integers_come_back() {
    check_sized(40, 600, |values: Vec<u32>| round_trips(&INT32, &values));
    check_sized(40, 600, |values: Vec<u64>| round_trips(&INT64, &values));
}

#[test]
fn any_integers_are_read_from_blocks_of_any_shape() {
    check_sized(40, 300, |(first, rest, eighths, miniblocks): (i32, Vec<i32>, u8, u8)| {
        let values: Vec<i64> = [first].into_iter().chain(rest).map(i64::from).collect();
        let miniblocks = usize::from(miniblocks % 5) + 1;
        let miniblock_len = 8 * (usize::from(eighths % 9) + 1);
        holds(&foreign(&values, miniblocks * miniblock_len, miniblocks), &values);
    });
}

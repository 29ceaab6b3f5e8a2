use lamella_delta_encodings::{Error, binary_packed, byte_array, length_byte_array};
use lamella_exam::{Codec, Outcome, Random, check_sized, decodes, naive, round_trips, sit};

use crate::integers::{foreign, take_integers};

#[derive(Debug)]
struct Lengths;

#[derive(Debug)]
struct Prefixes;

fn cut(mut joined: &[u8], lengths: &[u32]) -> Vec<Vec<u8>> {
    let values = lengths.iter().map(|&len| naive::take(&mut joined, len as usize).into()).collect();
    assert!(joined.is_empty());
    values
}

impl Codec for Lengths {
    type Value = Vec<u8>;
    type Decoder<'a> = length_byte_array::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<Vec<u8>> {
        let longest = [2, 32, 33, 64, 65, 128, 129, 255, 256, 600][random.below(10)];
        let mut value = Vec::new();
        let next = |_| {
            value.truncate(random.below(2 * value.len() + 1));
            let suffix = random.below(longest / 2 + 1);
            value.extend(random.bytes(suffix));
            value.truncate(longest);
            value.clone()
        };
        (0..len).map(next).collect()
    }

    fn encode(&self, values: &[Vec<u8>], out: &mut Vec<u8>) {
        length_byte_array::encode(values, out);
    }

    fn decode_naively(&self, mut bytes: &[u8], _: usize) -> Vec<Vec<u8>> {
        let lengths: Vec<_> = take_integers(&mut bytes, 32).iter().map(|&len| len as u32).collect();
        cut(bytes, &lengths)
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(length_byte_array::Decoder::new(bytes)?)
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Vec<u8>>> {
        let mut lengths = vec![0; len];
        let joined = decoder.read(&mut lengths)?;
        Ok(cut(&decoder.input()[joined], &lengths))
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

impl Codec for Prefixes {
    type Value = Vec<u8>;
    type Decoder<'a> = byte_array::Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<Vec<u8>> {
        Lengths.generate(random, len)
    }

    fn encode(&self, values: &[Vec<u8>], out: &mut Vec<u8>) {
        byte_array::encode(values.iter().map(Vec::as_slice), out);
    }

    fn decode_naively(&self, mut bytes: &[u8], len: usize) -> Vec<Vec<u8>> {
        let prefixes = take_integers(&mut bytes, 32);
        let mut value = Vec::new();
        let next = |(prefix, suffix): (u64, Vec<u8>)| {
            let unshared = value.split_off(prefix as usize);
            assert!(suffix.is_empty() || unshared.first() != suffix.first());
            value.extend(suffix);
            value.clone()
        };
        prefixes.into_iter().zip(Lengths.decode_naively(bytes, len)).map(next).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(byte_array::Decoder::new(bytes)?)
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Vec<u8>>> {
        let mut values = Vec::new();
        let mut lengths = vec![0; len];
        while values.len() < len {
            // Sometimes there is room for just the next value, and sometimes for many.
            let mut bytes = vec![0; decoder.peek_len()? + values.len() % 5 * 2000];
            let (count, size) = decoder.read(&mut lengths[values.len()..], &mut bytes)?;
            values.extend(cut(&bytes[..size], &lengths[values.len()..][..count]));
            assert_eq!(decoder.previous(), values[values.len() - 1]);
        }
        Ok(values)
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

fn stream(lengths: &[&[i32]], bytes: &str) -> Vec<u8> {
    let mut out = Vec::new();
    for lengths in lengths {
        binary_packed::encode(lengths, &mut out);
    }
    [out, bytes.into()].concat()
}

#[test]
fn by_length() {
    sit(&Lengths, 3);
}

#[test]
fn by_prefix() {
    sit(&Prefixes, 40);
}

#[test]
fn the_specs_examples() {
    fn check(codec: &impl Codec<Value = Vec<u8>>, values: [&str; 4], bytes: &[u8]) {
        let values = values.map(Vec::from);
        let mut out = Vec::new();
        codec.encode(&values, &mut out);
        assert_eq!(out, bytes);
        decodes(codec, bytes, &values);
    }
    let bytes = stream(&[&[5, 5, 6, 6]], "HelloWorldFoobarABCDEF");
    check(&Lengths, ["Hello", "World", "Foobar", "ABCDEF"], &bytes);
    let bytes = stream(&[&[0, 2, 0, 3], &[4, 2, 6, 5]], "axislebabbleyhood");
    check(&Prefixes, ["axis", "axle", "babble", "babyhood"], &bytes);
}

#[test]
fn the_bytes_start_after_the_last_used_miniblock() {
    let bytes = [foreign(&[0, 1, 0], 128, 4), foreign(&[2, 1, 4], 256, 8), b"abcdefg".into()];
    decodes(&Prefixes, &bytes.concat(), &["ab", "ac", "defg"].map(Vec::from));
}

#[test]
fn a_first_value_may_borrow_from_the_page_before() {
    let bytes = stream(&[&[3, 4], &[2, 1]], "ony");
    let mut decoder = byte_array::Decoder::new(&bytes[..]).unwrap();
    assert_eq!(decoder.peek_len(), Err(Error::Prefix { prefix: 3, previous: 0 }));
    let mut decoder = decoder.with_previous(b"baby".into());
    decoder.skip(1).unwrap();
    assert_eq!(decoder.previous(), b"babon");
    assert_eq!(Prefixes.read(&mut decoder, 1).unwrap(), [b"baboy"]);
}

#[test]
fn a_page_of_nulls_may_have_no_bytes() {
    assert_eq!(length_byte_array::Decoder::new([]).unwrap().remaining(), 0);
    assert_eq!(byte_array::Decoder::new([]).unwrap().remaining(), 0);
}

#[test]
fn impossible_lengths_are_errors() {
    for lengths in [[2, 2], [4, -1]] {
        let mut decoder = length_byte_array::Decoder::new(stream(&[&lengths], "abc")).unwrap();
        assert_eq!(decoder.read(&mut [0; 2]), Err(Error::Length));
    }
    let mut decoder = byte_array::Decoder::new(stream(&[&[0, 3], &[2, 1]], "abc")).unwrap();
    let read = decoder.read(&mut [0; 2], &mut [0; 100]);
    assert_eq!(read, Err(Error::Prefix { prefix: 3, previous: 2 }));
}

#[test]
fn any_byte_arrays_come_back() {
    // Each value keeps some bytes of the one before, and adds its own.
    check_sized(60, 80, |changes: Vec<(u8, Vec<u8>)>| {
        let mut value = Vec::new();
        let mut values = Vec::new();
        for (kept, suffix) in changes {
            value.truncate(kept.into());
            value.extend(suffix);
            values.push(value.clone());
        }
        round_trips(&Lengths, &values);
        round_trips(&Prefixes, &values);
    });
}

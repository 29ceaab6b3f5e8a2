//! Byte stream split against a naive twin, and the example of Encodings.md.

use lamella_byte_stream_split::{Decoder, Error, encode};
use lamella_exam::{Codec, Outcome, Random, check_sized, decodes, round_trips, sit};

/// Values of `width` bytes.
#[derive(Debug)]
struct Split {
    width: usize,
}

impl Codec for Split {
    type Value = Vec<u8>;
    type Decoder<'a> = Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<Vec<u8>> {
        (0..len).map(|_| random.bytes(self.width)).collect()
    }

    fn encode(&self, values: &[Vec<u8>], out: &mut Vec<u8>) {
        encode(&values.concat(), self.width, out);
    }

    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<Vec<u8>> {
        (0..len).map(|i| (0..self.width).map(|k| bytes[k * len + i]).collect()).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(Decoder::new(bytes, self.width)?)
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Vec<u8>>> {
        let mut out = vec![0; len * self.width];
        decoder.read(&mut out)?;
        Ok(out.chunks(self.width).map(Vec::from).collect())
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

#[test]
fn values_of_many_widths() {
    for width in (1..=9).chain([12, 16, 21]) {
        sit(&Split { width }, 1);
    }
}

#[test]
fn the_specs_example() {
    let values = [[0xAA, 0xBB, 0xCC, 0xDD], [0x00, 0x11, 0x22, 0x33], [0xA3, 0xB4, 0xC5, 0xD6]];
    let streams = [0xAA, 0x00, 0xA3, 0xBB, 0x11, 0xB4, 0xCC, 0x22, 0xC5, 0xDD, 0x33, 0xD6];
    let mut out = Vec::new();
    encode(values.as_flattened(), 4, &mut out);
    assert_eq!(out, streams);
    decodes(&Split { width: 4 }, &streams, &values.map(Vec::from));
}

#[test]
fn the_stride_comes_from_the_input_and_not_from_the_batch() {
    let mut decoder = Decoder::new([1, 2, 3, 10, 20, 30], 2).unwrap();
    let mut value = [0; 2];
    decoder.read(&mut value).unwrap();
    assert_eq!((value, decoder.remaining()), ([1, 10], 2));
    assert_eq!(decoder.read(&mut [0; 6]), Err(Error::Truncated));
}

#[test]
fn parts_of_values_are_errors() {
    assert_eq!(Decoder::new([0; 7], 4).err(), Some(Error::Ragged { len: 7, width: 4 }));
    assert_eq!(Decoder::new([0; 7], 0).err(), Some(Error::Ragged { len: 7, width: 0 }));
    let mut decoder = Decoder::new([0; 8], 4).unwrap();
    assert_eq!(decoder.read(&mut [0; 3]), Err(Error::Ragged { len: 3, width: 4 }));
}

#[test]
fn any_bytes_come_back_at_any_width() {
    check_sized(100, 1000, |(bytes, width): (Vec<u8>, u8)| {
        let width = usize::from(width % 20) + 1;
        let values: Vec<_> = bytes.chunks_exact(width).map(Vec::from).collect();
        round_trips(&Split { width }, &values);
    });
}

//! The exam itself.

use std::error::Error;
use std::fmt::Debug;
use std::iter::successors;

use lamella_kernels::at_every_level;

use crate::property::{fails, shrink};
use crate::random::Random;

/// What a decoder's call came to.
pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// A codec, with any settings that it has, as the exam sees it.
pub trait Codec: Debug {
    /// One decoded value.
    type Value: Clone + Debug + PartialEq;
    /// The decoder under test.
    type Decoder<'a>;

    /// Makes up `len` values of the kinds that exercise this codec.
    fn generate(&self, random: &mut Random, len: usize) -> Vec<Self::Value>;
    /// Appends `values` to `out` with the encoder under test.
    fn encode(&self, values: &[Self::Value], out: &mut Vec<u8>);
    /// The naive twin: decodes `len` values from valid bytes, one at a time.
    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<Self::Value>;
    /// Makes a decoder.
    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>>;
    /// Reads exactly `len` values.
    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<Self::Value>>;
    /// Steps over exactly `len` values.
    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()>;
}

/// Examines `codec` on each edge length and on `rounds` random ones.
///
/// # Panics
/// If it fails. The message gives the fewest values found on which it does.
pub fn sit<C: Codec>(codec: &C, rounds: u64) {
    const EDGE_LENGTHS: [usize; 6] = [0, 1, 8, 65, 129, 1025];
    for seed in 0..EDGE_LENGTHS.len() as u64 + rounds {
        let mut random = Random::new(seed);
        let len = EDGE_LENGTHS.get(seed as usize).copied().unwrap_or_else(|| random.below(3000));
        let values = codec.generate(&mut random, len);
        if fails(|| round_trips(codec, &values)) {
            let shorter = |values: &Vec<C::Value>| with_stretches_removed(values.clone());
            let fewest = shrink(values, shorter, |values| round_trips(codec, values));
            panic!("{codec:?} fails with seed {seed}; the fewest values are {fewest:?}");
        }
    }
}

/// Examines the encoder and the decoder on `values`. It suits a property for [`check`](crate::check).
pub fn round_trips<C: Codec>(codec: &C, values: &[C::Value]) {
    let encode = || {
        let mut out = vec![0xA5];
        codec.encode(values, &mut out);
        assert_eq!(out.remove(0), 0xA5, "{codec:?} overwrote what was there");
        out
    };
    let bytes = encode();
    assert_eq!(codec.decode_naively(&bytes, values.len()), values, "{codec:?}");
    at_every_level(|| assert_eq!(encode(), bytes, "{codec:?}"));
    decodes(codec, &bytes, values);
}

/// `values` without one half, then without one quarter, and so on down to one value.
fn with_stretches_removed<T: Clone>(values: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let len = values.len();
    let sizes = successors(Some(len / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
    let stretches = sizes.flat_map(move |size| {
        (0..len).step_by(size).map(move |start| start..len.min(start + size))
    });
    stretches.map(move |stretch| [&values[..stretch.start], &values[stretch.end..]].concat())
}

/// Examines the decoder alone, on `bytes` that hold `values`: a spec's example, or another writer's
/// habit.
pub fn decodes<C: Codec>(codec: &C, bytes: &[u8], values: &[C::Value]) {
    let mut random = Random::new(bytes.len() as u64);
    let read_all = |bytes: &[u8]| codec.read(&mut codec.open(bytes)?, values.len());
    at_every_level(|| {
        assert_eq!(read_all(bytes).unwrap(), values, "{codec:?}");
        for longest in [7, 100, 1500] {
            read_in_pieces(codec, bytes, values, &mut random, longest).unwrap();
        }
        // Every cut of a short input, and a sample from a long one.
        for cut in (0..bytes.len()).rev().step_by(1 + bytes.len().saturating_sub(48) / 4) {
            if let Ok(read) = read_all(&bytes[..cut]) {
                assert_eq!(read, values, "{codec:?} invented values from {cut} bytes");
            }
        }
        for reach in [4, 12, 40, bytes.len()].into_iter().filter(|_| !bytes.is_empty()) {
            let mut damaged = bytes.to_vec();
            damaged[random.below(reach.min(bytes.len()))] = random.bits(8) as u8;
            if let Ok(mut decoder) = codec.open(&damaged) {
                // Any outcome will do but a panic, even from a decoder that has already failed.
                let _ = codec.read(&mut decoder, values.len() / 2);
                let _ = codec.skip(&mut decoder, values.len() / 4);
                let _ = codec.read(&mut decoder, values.len());
            }
        }
    });
}

fn read_in_pieces<C: Codec>(
    codec: &C,
    bytes: &[u8],
    mut values: &[C::Value],
    random: &mut Random,
    longest: usize,
) -> Outcome<()> {
    let mut decoder = codec.open(bytes)?;
    while !values.is_empty() {
        let (piece, rest) = values.split_at(random.below(longest + 1).min(values.len()));
        if random.one_in(3) {
            codec.skip(&mut decoder, piece.len())?;
        } else {
            let read = codec.read(&mut decoder, piece.len())?;
            assert_eq!(read, piece, "{codec:?}, {} values before the end", values.len());
        }
        values = rest;
    }
    Ok(())
}

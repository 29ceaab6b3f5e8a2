//! The hybrid against a naive twin, the spec's examples, and the habits of real writers.

use std::fmt::Debug;
use std::iter::repeat_n;
use std::marker::PhantomData;

use lamella_exam::{Codec, Outcome, Random, check_sized, decodes, naive, round_trips, sit};
use lamella_rle_hybrid::{BitWidth, Decoder, Error, Run, Value, encode, encode_bits};

/// Which of the decoder's ways to read is examined.
#[derive(Clone, Copy, Debug)]
enum Way {
    Slices,
    Runs,
    Bitmaps,
}

#[derive(Debug)]
struct Hybrid<T>(BitWidth, Way, PhantomData<T>);

fn hybrid<T>(width: u32, way: Way) -> Hybrid<T> {
    Hybrid(BitWidth::new(width).unwrap(), way, PhantomData)
}

impl<T: Value + Debug> Codec for Hybrid<T> {
    type Value = T;
    type Decoder<'a> = Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<T> {
        let longest = [12, 70, 700][random.below(3)];
        let mut values = Vec::new();
        while values.len() < len {
            let run = 1 + random.below(longest);
            let repeats = random.one_in(2);
            let mut value = || T::truncate(random.bits(self.0.get()));
            match repeats {
                true => values.extend(repeat_n(value(), run)),
                false => values.extend((0..run).map(|_| value())),
            }
        }
        values.truncate(len);
        values
    }

    fn encode(&self, values: &[T], out: &mut Vec<u8>) {
        let Way::Bitmaps = self.1 else { return encode(values, self.0, out) };
        let at = values.len() % 11;
        let mut bitmap = vec![0xFF; (at + values.len()).div_ceil(8)];
        for (bit, &value) in (at..).zip(values) {
            bitmap[bit / 8] ^= u8::from(value.into() == 0) << (bit % 8);
        }
        encode_bits(&bitmap, at, values.len(), out);
    }

    fn decode_naively(&self, mut bytes: &[u8], len: usize) -> Vec<T> {
        let bytes = &mut bytes;
        let width = self.0.get() as usize;
        let mut values = Vec::new();
        while values.len() < len {
            let header = naive::uleb128(bytes) as usize;
            assert!(header > 1, "a run is never empty");
            match header % 2 {
                0 => values.extend(repeat_n(naive::integer(bytes, width.div_ceil(8)), header / 2)),
                _ => values.extend(naive::packed(bytes, width, header / 2 * 8)),
            }
        }
        assert!(bytes.is_empty() && values.len() < len + 8);
        values[..len].iter().map(|&value| T::truncate(value)).collect()
    }

    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(Decoder::new(bytes, self.0))
    }

    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<T>> {
        let mut out = vec![T::truncate(u64::MAX); len];
        match self.1 {
            Way::Slices => decoder.read(&mut out)?,
            Way::Runs => read_runs(decoder, &mut out)?,
            Way::Bitmaps => {
                // Ones on both sides show whether the bits around the range survive.
                let range = len % 67..len % 67 + len;
                let mut words = vec![u64::MAX; range.end / 64 + 2];
                for at in range.clone() {
                    words[at / 64] ^= 1 << (at % 64);
                }
                decoder.read_bits(&mut words, range.start, len)?;
                let bit = |at: usize| words[at / 64] >> (at % 64) & 1;
                assert!((0..range.start).chain(range.end..64 * words.len()).all(|at| bit(at) == 1));
                out = range.map(bit).map(T::truncate).collect();
            }
        }
        Ok(out)
    }

    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

fn read_runs<T: Value>(decoder: &mut Decoder<&[u8]>, mut out: &mut [T]) -> Outcome<()> {
    let width = decoder.width();
    while !out.is_empty() {
        let run = match decoder.take_repeat(20, out.len())? {
            Some((value, len)) => Run::Repeat { value, len },
            None => decoder.next_run(out.len())?,
        };
        let (Run::Repeat { len, .. } | Run::Packed { len, .. }) = run;
        let room = out.split_off_mut(..len).unwrap();
        match run {
            Run::Repeat { value, .. } => room.fill(T::truncate(value.into())),
            Run::Packed { bytes, first, .. } => {
                lamella_bit_packing::unpack(bytes, width, first, room).unwrap();
            }
        }
    }
    Ok(())
}

/// Examines every way to read `bytes` at `width`.
fn holds(width: u32, bytes: &[u8], values: &[u8]) {
    decodes(&hybrid(width, Way::Slices), bytes, values);
    let wide: Vec<u32> = values.iter().map(|&value| value.into()).collect();
    decodes(&hybrid(width, Way::Slices), bytes, &wide);
    decodes(&hybrid(width, Way::Runs), bytes, &wide);
    if width <= 1 {
        decodes(&hybrid(width, Way::Bitmaps), bytes, values);
    }
}

#[test]
fn levels_of_every_width() {
    for width in 0..=8 {
        sit(&hybrid::<u8>(width, Way::Slices), 6);
    }
}

#[test]
fn indexes_of_every_width() {
    for width in 0..=32 {
        sit(&hybrid::<u32>(width, Way::Slices), 3);
    }
}

#[test]
fn whole_runs() {
    for width in [0, 1, 7, 20] {
        sit(&hybrid::<u32>(width, Way::Runs), 3);
    }
}

#[test]
fn bitmaps() {
    sit(&hybrid::<u8>(1, Way::Bitmaps), 30);
}

#[test]
fn the_specs_examples() {
    let examples: [(u32, &[u8], &[u8]); 3] = [
        (1, &[0x06, 0x01], &[1, 1, 1]),
        (1, &[0x03, 0xB5], &[1, 0, 1, 0, 1, 1, 0, 1]),
        (3, &[0x03, 0b10001000, 0b11000110, 0b11111010], &[0, 1, 2, 3, 4, 5, 6, 7]),
    ];
    for (width, bytes, values) in examples {
        holds(width, bytes, values);
        let mut out = Vec::new();
        hybrid(width, Way::Slices).encode(values, &mut out);
        assert_eq!(out, bytes);
    }
}

#[test]
fn many_short_runs_and_empty_ones() {
    let mut random = Random::new(1);
    let mut bytes = Vec::new();
    let mut values = Vec::new();
    for _ in 0..300 {
        let len = random.below(64);
        let value = random.bits(1) as u8;
        let groups = random.below(9);
        let packed = random.bytes(groups);
        bytes.extend([2 * len as u8, value, 2 * groups as u8 + 1].iter().chain(&packed));
        values.extend(repeat_n(value, len));
        values.extend(naive::packed(&mut &packed[..], 1, 8 * groups).iter().map(|&bit| bit as u8));
    }
    holds(1, &bytes, &values);
}

#[test]
fn a_last_run_cut_short_of_its_groups() {
    let bytes = [0x05, 0x21, 0x03];
    holds(4, &bytes, &[1, 2, 3]);
    assert_eq!(Decoder::new(bytes, BitWidth::of(15)).skip(5), Err(Error::Truncated));
}

#[test]
fn a_last_run_with_more_values_than_wanted_or_an_unused_one_after_it() {
    holds(2, &[0xFE, 0xFF, 0xFF, 0xFF, 0x0F, 0x03], &[3; 5]);
    holds(2, &[0x04, 0x03, 0x41, 0xFF], &[3; 2]);
}

#[test]
fn width_zero_is_written_with_a_header_and_read_without() {
    let mut out = Vec::new();
    encode(&[0u32; 10], BitWidth::ZERO, &mut out);
    assert_eq!(out, [20]);
    for bytes in [&[20][..], &[0x05], &[]] {
        holds(0, bytes, &[0; 10]);
    }
}

#[test]
fn a_width_wider_than_the_values_need() {
    decodes(&hybrid::<u32>(32, Way::Slices), &[0x04, 1, 0, 0, 0, 0x03, 2, 0, 0, 0], &[1, 1, 2]);
}

#[test]
fn bad_input_is_named() {
    let width = BitWidth::ONE;
    let too_large = Err(Error::RepeatTooLarge { value: 2, width });
    let bytes = [0x10, 2].repeat(100);
    assert_eq!(Decoder::new(&bytes, width).read(&mut [0u8; 400]), too_large);
    assert_eq!(Decoder::new(&bytes, width).read_bits(&mut [0; 7], 0, 400), too_large);
    assert_eq!(Decoder::new([0; 400], width).read(&mut [0u32; 64]), Err(Error::Truncated));

    let width = BitWidth::of(u64::MAX);
    assert_eq!(Decoder::new(&bytes, width).skip(1), Err(Error::TooWide { width, bits: 32 }));
}

#[test]
fn any_runs_round_trip_at_any_width() {
    check_sized(100, 30, |(runs, bits): (Vec<(u32, u8)>, u8)| {
        let codec = hybrid::<u32>(u32::from(bits) % 33, Way::Slices);
        let mask = codec.0.max_value() as u32;
        // Half the runs are of one value, so that both kinds of run are written.
        let run = |&(value, len): &(u32, u8)| {
            repeat_n(value & mask, len.saturating_sub(127).max(1).into())
        };
        round_trips(&codec, &Vec::from_iter(runs.iter().flat_map(run)));
    });
}

#[test]
fn picked_values_are_those_at_their_positions() {
    let mut random = Random::new(2);
    for width in 0..=32 {
        let codec = hybrid::<u32>(width, Way::Slices);
        let values = codec.generate(&mut random, 3000);
        let mut bytes = Vec::new();
        codec.encode(&values, &mut bytes);

        let mut decoder = Decoder::new(&bytes, codec.0);
        for step in values.chunks(1 + random.below(1500)) {
            let rarity = 1 + random.below(80);
            let positions = (0..step.len() as u32).filter(|_| random.one_in(rarity));
            let mut picked: Vec<_> = positions.collect();
            let expected: Vec<_> = picked.iter().map(|&at| step[at as usize]).collect();
            decoder.pick(step.len(), &mut picked).unwrap();
            assert_eq!(picked, expected, "width {width}");
        }
    }
    let cut_short = Decoder::new([0x05, 0x21, 0x03], BitWidth::of(15)).pick(5, &mut [0]);
    assert_eq!(cut_short, Err(Error::Truncated));
}

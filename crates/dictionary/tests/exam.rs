//! The shared exam, and the edges of the width byte.

use lamella_dictionary::{Decoder, Error, IndexSet, Interner, NumberInterner, encode};
use lamella_exam::{Codec, Outcome, Random, decodes, naive, sit};
use lamella_kernels::{Bitmap, at_every_level};

/// A dictionary of this many entries, in which entry `i` is `10 * i`.
#[derive(Debug)]
struct Tens(u64);

impl Codec for Tens {
    type Value = u64;
    type Decoder<'a> = Decoder<&'a [u8]>;

    fn generate(&self, random: &mut Random, len: usize) -> Vec<u64> {
        let run = || vec![random.bits(32) % self.0 * 10; if random.one_in(50) { 100 } else { 1 }];
        std::iter::repeat_with(run).flatten().take(len).collect()
    }
    fn encode(&self, values: &[u64], out: &mut Vec<u8>) {
        encode(&values.iter().map(|value| (value / 10) as u32).collect::<Vec<_>>(), out);
    }
    fn decode_naively(&self, bytes: &[u8], len: usize) -> Vec<u64> {
        let width = usize::from(bytes[0]);
        let mut runs = &bytes[1..];
        let mut indexes = Vec::new();
        while indexes.len() < len {
            let header = naive::uleb128(&mut runs) as usize;
            indexes.extend(match header % 2 {
                0 => vec![naive::integer(&mut runs, width.div_ceil(8)); header / 2],
                _ => naive::packed(&mut runs, width, header / 2 * 8),
            });
        }
        indexes[..len].iter().map(|index| index * 10).collect()
    }
    fn open<'a>(&self, bytes: &'a [u8]) -> Outcome<Self::Decoder<'a>> {
        Ok(Decoder::new(bytes)?)
    }
    fn read(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<Vec<u64>> {
        let dictionary = (0..self.0).map(|index| index * 10).collect::<Vec<_>>();
        let mut values = vec![1; len];
        Ok(decoder.read(&dictionary, &mut values).map(|()| values)?)
    }
    fn skip(&self, decoder: &mut Self::Decoder<'_>, len: usize) -> Outcome<()> {
        Ok(decoder.skip(len)?)
    }
}

#[test]
fn dictionaries_of_several_sizes() {
    [1, 2, 16, 300].into_iter().for_each(|entries| sit(&Tens(entries), 2));
}

#[test]
fn any_width_up_to_32_is_read() {
    decodes(&Tens(1), &[0, 0x06], &[0, 0, 0]);
    decodes(&Tens(2), &[1, 0x06, 0x01, 0x03, 0xB5], &[10, 10, 10, 10, 0, 10, 0, 10, 10, 0, 10]);
    decodes(&Tens(2), &[32, 0x02, 1, 0, 0, 0], &[10]);
    assert!(matches!(Decoder::new([33]), Err(Error::BitWidth(33))));
}

#[test]
fn an_index_past_the_end_is_an_error_in_short_and_long_runs() {
    for len in [1, 100] {
        let decoder = || Decoder::new([8, 0xC8, 0x01, 2]).unwrap();
        assert!(matches!(
            decoder().read(&[5, 6], &mut vec![0; len]),
            Err(Error::OutOfRange { index: 2, entries: 2 })
        ));
        assert!(decoder().read_indexes(2, &mut vec![0; len]).is_err());
        let set = IndexSet::new(Bitmap::from_iter([true, false]).bits());
        assert!(decoder().mark(&set, len, &mut Bitmap::default(), &mut [0; 8]).is_err());
    }
}

#[test]
fn indexes_are_marked_by_every_form_of_set() {
    let shapes: [fn(u64, u64) -> bool; 6] = [
        |_, _| true,
        |_, _| false,
        |index, entries| index > entries / 3,
        |index, entries| index < entries / 3 || index > entries / 2,
        |index, entries| index == entries / 2,
        |index, _| index % 3 == 0,
    ];
    at_every_level(|| {
        let mut random = Random::new(5);
        for entries in [1, 2, 9, 32, 33, 256, 257, 5000] {
            let values = Tens(entries).generate(&mut random, 3000);
            let mut bytes = Vec::new();
            Tens(entries).encode(&values, &mut bytes);
            for has in shapes {
                let members: Bitmap = (0..entries).map(|index| has(index, entries)).collect();
                let set = IndexSet::new(members.bits());
                let mut marks = Bitmap::default();
                let mut decoder = Decoder::new(&bytes).unwrap();
                for count in [1, 1500, 0, 1499] {
                    decoder.mark(&set, count, &mut marks, &mut [0; 100]).unwrap();
                }
                assert!(marks.bits().iter().eq(values.iter().map(|it| has(it / 10, entries))));
            }
        }
    });
}

#[test]
fn floats_are_interned_by_their_bits() {
    let mut interner = Interner::default();
    let indexes =
        [0.0, -0.0, f64::NAN, f64::NAN, 0.0].map(|value| interner.intern(&value.to_le_bytes()));
    assert_eq!((indexes, interner.entries().len()), ([0, 1, 2, 2, 0], 3));
}

#[test]
fn numbers_get_the_same_indexes_whatever_bounds_are_given() {
    let values = [-2, 5, -2, i32::MIN, 5, 0].map(|value| value as u32);
    for bounds in [None, Some((-2i32 as u32, 5)), Some((0, 1)), Some((0, u32::MAX))] {
        let mut interner = NumberInterner::default();
        let mut indexes = Vec::new();
        for values in values.chunks(3) {
            interner.intern_all(values, bounds, &mut indexes);
        }
        assert_eq!((indexes, interner.entries().len()), (vec![0, 1, 0, 2, 1, 3], 4));
    }
}

#[test]
fn a_value_is_told_from_its_prefixes_at_every_length() {
    let mut interner = Interner::default();
    let zeros = [0; 300];
    for len in (0..300).chain(0..300) {
        assert_eq!(interner.intern(&zeros[..len]), len as u32);
        assert_eq!(interner.intern_within(&zeros, 0..len), len as u32);
    }
}

/// The indexes that numbering `values` by first appearance gives.
fn first_appearances<T: PartialEq>(values: &[T]) -> Vec<u32> {
    let mut distinct = Vec::new();
    let mut indexes = Vec::new();
    for value in values {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
        indexes.push(distinct.iter().position(|&known| known == value).unwrap() as u32);
    }
    indexes
}

#[test]
fn any_numbers_are_numbered_by_first_appearance() {
    lamella_exam::check_sized(50, 1000, |values: Vec<u8>| {
        let values: Vec<_> = values.into_iter().map(|value| u64::from(value) << 50).collect();
        let mut indexes = Vec::new();
        NumberInterner::default().intern_all(&values, None, &mut indexes);
        assert_eq!(indexes, first_appearances(&values));
    });
}

#[test]
fn any_views_are_numbered_by_their_values() {
    lamella_exam::check_sized(20, 2000, |(lengths, share_views): (Vec<u8>, bool)| {
        // Each value is a run of ones, so its length is all that tells it apart.
        let ones = [1; 32];
        let lengths: Vec<_> = lengths.into_iter().map(|len| usize::from(len % 32)).collect();
        let view = |(position, &len): (usize, &usize)| {
            let mut bytes = [0; 16];
            bytes[0] = len as u8;
            if len <= 12 {
                bytes[4..4 + len].fill(1);
            } else if !share_views {
                bytes[8..].copy_from_slice(&(position as u64).to_le_bytes());
            }
            u128::from_le_bytes(bytes)
        };
        let views: Vec<_> = lengths.iter().enumerate().map(view).collect();
        let mut indexes = Vec::new();
        Interner::default().intern_views(&views, |view| &ones[..view as u8 as usize], &mut indexes);
        assert_eq!(indexes, first_appearances(&lengths));
    });
}

#[test]
fn values_in_runs_are_numbered_by_first_appearance() {
    let mut random = Random::new(3);
    for gap in [0, 4] {
        let mut bytes = Vec::new();
        let mut ranges = Vec::new();
        for _ in 0..200 {
            // Values that differ only in their last byte, which may lie beyond a view's twelve.
            let mut value = vec![0; [0, 1, 12, 13, 40][random.below(5)]];
            if let Some(last) = value.last_mut() {
                *last = random.bits(1) as u8;
            }
            for _ in 0..[1, 3, 150][random.below(3)] {
                bytes.extend(std::iter::repeat_n(0, gap));
                ranges.push(bytes.len()..bytes.len() + value.len());
                bytes.extend(&value);
            }
        }
        let values: Vec<_> = ranges.iter().map(|range| &bytes[range.clone()]).collect();
        let mut indexes = Vec::new();
        Interner::default().intern_ranges(&bytes, &ranges, &mut indexes);
        assert_eq!(indexes, first_appearances(&values));
    }
}

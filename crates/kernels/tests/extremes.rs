//! The extremes against those of the standard library, at every vector level.

use lamella_kernels::{at_every_level, byte_extremes, extremes, float_extremes};
use quickcheck::{Arbitrary, Gen};

fn cases(mut case: impl FnMut(&mut Gen, usize)) {
    at_every_level(|| {
        let mut random = Gen::from_size_and_seed(100, 3);
        for len in [0, 1, 2, 5, 70, 300] {
            for _ in 0..60 {
                case(&mut random, len);
            }
        }
    });
}

fn ends<T: Copy + Ord>(values: impl Iterator<Item = T> + Clone) -> Option<[T; 2]> {
    Some([values.clone().min()?, values.max()?])
}

#[test]
fn integers() {
    cases(|random, len| {
        let values: Vec<_> = (0..len).map(|_| i32::arbitrary(random)).collect();
        let bytes = bytemuck::cast_slice(&values);
        assert_eq!(extremes(bytes, i32::from_le_bytes), ends(values.iter().copied()));
    });
}

#[test]
fn floats_set_their_nans_aside() {
    cases(|random, len| {
        let kinds = [f64::NAN, -f64::NAN, -0.0, 0.0, 1.5, -2.5, f64::INFINITY, f64::NEG_INFINITY];
        let kinds = &kinds[..1 + usize::arbitrary(random) % kinds.len()];
        let mut values: Vec<_> = (0..len).map(|_| *random.choose(kinds).unwrap()).collect();
        let found = float_extremes(8, bytemuck::cast_slice(&values));
        let nans = values.iter().filter(|value| value.is_nan()).count();
        values.retain(|value| !value.is_nan() || nans == len);
        values.sort_by(f64::total_cmp);
        let expected = values.first().zip(values.last());
        assert_eq!(found, expected.map(|(min, max)| ([min.to_bits(), max.to_bits()], nans)));
    });
}

#[test]
fn strings_that_differ_late_or_only_in_length() {
    cases(|random, len| {
        let shared = *random.choose(&[0, 10, 28, 31, 32, 50]).unwrap();
        let mut value = || {
            let own = (0..u8::arbitrary(random) % 6).map(|_| *random.choose(&[0, 1, 255]).unwrap());
            Vec::from_iter(std::iter::repeat_n(7, shared).chain(own))
        };
        let values: Vec<Vec<u8>> = (0..len).map(|_| value()).collect();
        let padded: Vec<_> = values.iter().map(|value| [value, &[9; 40][..]].concat()).collect();
        for holders in [&values, &padded] {
            let found = byte_extremes(len, false, |at| (&holders[at][..], values[at].len()));
            assert_eq!(found, ends(values.iter().map(Vec::as_slice)));
        }
    });
}

#[test]
fn big_endian_integers() {
    cases(|random, len| {
        let values: Vec<_> = (0..len).map(|_| i64::arbitrary(random)).collect();
        let bytes: Vec<_> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
        let found = byte_extremes(len, true, |at| (&bytes[at * 8..], 8));
        let number = |bytes: &[u8]| i64::from_be_bytes(bytes.try_into().unwrap());
        assert_eq!(found.map(|both| both.map(number)), ends(values.into_iter()));
    });
}

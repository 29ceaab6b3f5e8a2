//! The mask, gather and spacing kernels against naive twins, at every vector level.

use lamella_kernels::*;
use quickcheck::{Arbitrary, Gen};

const WIDTHS: [usize; 9] = [1, 2, 3, 4, 8, 12, 16, 32, 36];

fn cases(mut case: impl FnMut(&mut Gen, usize)) {
    at_every_level(|| {
        let mut random = Gen::from_size_and_seed(100, 7);
        for len in [0, 1, 15, 63, 64, 65, 128, 200, 511, 2500] {
            for _ in 0..3 {
                case(&mut random, len);
            }
        }
    });
}

fn bytes(random: &mut Gen, len: usize) -> Vec<u8> {
    (0..len).map(|_| u8::arbitrary(random)).collect()
}

/// Random bits of a random density, and a bitmap that holds them from bit 3 on.
fn mask(random: &mut Gen, len: usize) -> (Vec<bool>, Bitmap) {
    let share = *random.choose(&[0, 8, 128, 250, 256]).unwrap();
    let flags: Vec<_> = bytes(random, len).iter().map(|&byte| u32::from(byte) < share).collect();
    let shifted = [true; 3].iter().chain(&flags).chain(&[true; 2]).copied().collect();
    (flags, shifted)
}

fn inner(bitmap: &Bitmap) -> Bits<'_> {
    bitmap.bits().slice(3..bitmap.len() - 2)
}

fn flags(bitmap: &Bitmap) -> Vec<bool> {
    bitmap.bits().iter().collect()
}

#[test]
fn bits_are_counted_and_found() {
    cases(|random, len| {
        let (flags, bitmap) = mask(random, len);
        let ones: Vec<_> = (0..len).filter(|&at| flags[at]).collect();
        let bits = inner(&bitmap);
        assert_eq!(bits.count_ones(), ones.len());
        let mut positions = vec![0; ones.len() + POSITIONS_SLACK];
        let count = bits.positions(&mut positions);
        assert!(positions[..count].iter().map(|&at| at as usize).eq(ones.iter().copied()));
        assert_eq!(
            (bits.first_one(), bits.last_one()),
            (ones.first().copied(), ones.last().copied())
        );
        assert_eq!(bits.leading_ones(), flags.iter().take_while(|&&flag| flag).count());
        for n in 0..=ones.len() {
            assert_eq!(bits.nth_one(n), ones.get(n).copied());
        }
        let mut unpacked = vec![9; len];
        bits_to_bytes(bits, &mut unpacked);
        assert!(unpacked.iter().zip(&flags).all(|(&byte, &flag)| byte == u8::from(flag)));
    });
}

#[test]
fn bitmaps_append_at_any_position() {
    cases(|random, len| {
        let (values, bits) = mask(random, len);
        let (keep, selection) = mask(random, len);
        let levels = bytes(random, len);
        let mut out = Bitmap::default();
        let mut expected = Vec::new();
        out.push_ones(len / 3);
        expected.resize(len / 3, true);
        out.extend_selected(inner(&bits), inner(&selection));
        expected.extend((0..len).filter(|&at| keep[at]).map(|at| values[at]));
        out.extend_scattered(inner(&bits), inner(&selection));
        let mut dense = values.iter();
        expected.extend(keep.iter().map(|&kept| kept && *dense.next().unwrap()));
        compare(&levels, 40..=200, &mut out);
        expected.extend(levels.iter().map(|level| (40..=200).contains(level)));
        test_each(&levels, |level| level % 3 == 0, &mut out);
        expected.extend(levels.iter().map(|level| level % 3 == 0));
        out.invert();
        for flag in expected.iter_mut() {
            *flag = !*flag;
        }
        let aligned = Bitmap::from_iter(values.clone());
        let mask = Bitmap::from_iter(keep.clone());
        out.extend_selected(aligned.bits(), mask.bits());
        expected.extend((0..len).filter(|&at| keep[at]).map(|at| values[at]));
        out.extend(inner(&bits));
        expected.extend(&values);
        out.extend_repeated(inner(&bits), inner(&selection), true);
        let begun = |at: usize| keep[..=at].iter().filter(|&&start| start).count();
        expected.extend((0..len).map(|at| begun(at) == 0 || values[begun(at) - 1]));
        out.push_ones(len);
        out.grow(70);
        expected.extend((0..len + 70).map(|at| at < len));
        assert_eq!(flags(&out), expected);
    });
}

#[test]
fn compress_and_expand_follow_the_mask() {
    cases(|random, len| {
        for (width, slack) in
            WIDTHS.into_iter().flat_map(|width| [(width, 0), (width, SPACING_SLACK)])
        {
            let (keep, bitmap) = mask(random, len);
            let spaced = bytes(random, len * width);
            let kept = spaced.chunks(width).zip(&keep).filter(|(_, keep)| **keep);
            let expected: Vec<u8> = kept.flat_map(|(value, _)| value.to_vec()).collect();
            let mut dense = vec![9; expected.len() + slack];
            let count = compress(width, &spaced, inner(&bitmap), &mut dense);
            assert_eq!(dense[..count * width], expected);

            let mut again = vec![9; spaced.len()];
            expand(width, &dense, inner(&bitmap), &mut again);
            let zeroed =
                spaced.iter().enumerate().map(|(at, &byte)| byte * u8::from(keep[at / width]));
            assert_eq!(again, zeroed.collect::<Vec<_>>());
        }
    });
}

#[test]
fn gather_looks_up_and_checks_bounds() {
    cases(|random, len| {
        for width in WIDTHS {
            let entries = *random.choose(&[1, 3, 8, 16, 32, 33, 200]).unwrap();
            let table = bytes(random, entries * width);
            let mut indexes: Vec<_> =
                (0..len).map(|_| u32::arbitrary(random) % entries as u32).collect();
            let mut out = vec![9; len * width];
            gather(width, &table, &indexes, &mut out).unwrap();
            let expected =
                indexes.iter().flat_map(|&index| &table[index as usize * width..][..width]);
            assert!(out.iter().eq(expected));

            fill(&table[..width], &mut out);
            assert_eq!(out, table[..width].repeat(len));
            if let Some(last) = indexes.last_mut() {
                *last = entries as u32;
                assert_eq!(
                    gather(width, &table, &indexes, &mut out),
                    Err(OutOfRange(entries as u32))
                );
            }
        }
    });
}

#[test]
fn resize_extends_the_sign() {
    cases(|random, len| {
        for (from, to) in [(1, 4), (4, 8), (7, 16), (8, 16), (16, 16), (20, 32)] {
            let mut values = bytes(random, len * from);
            let sign = |value: &[u8]| vec![if value[from - 1] > 127 { 255 } else { 0 }; to - from];
            let expected: Vec<_> =
                values.chunks(from).flat_map(|value| [value, &sign(value)].concat()).collect();
            for endian in [Endian::Little, Endian::Big] {
                let mut out = vec![9; len * to];
                resize(endian, from, &values, to, &mut out).unwrap();
                assert_eq!(out, expected);
                values.chunks_mut(from).for_each(<[u8]>::reverse);
            }
        }
    });
    assert_eq!(resize(Endian::Big, 2, &[0xFF, 0x80], 1, &mut [0]), Some(()));
    assert_eq!(resize(Endian::Big, 2, &[0x00, 0x80], 1, &mut [0]), None);
}

#[test]
fn ranks_count_the_bits_before() {
    cases(|random, len| {
        let (counted, counted_bits) = mask(random, len);
        let (at, at_bits) = mask(random, len);
        let before = |end: usize| counted[..end].iter().filter(|&&bit| bit).count() as i32;
        let expected: Vec<_> = (0..=len).filter(|&end| end == len || at[end]).map(before).collect();
        assert_eq!(ranks(inner(&counted_bits), inner(&at_bits)), expected);
    });
}

#[test]
fn expanding_undoes_compressing_but_for_the_gaps() {
    lamella_exam::check_sized(100, 300, |slots: Vec<(u64, bool)>| {
        let spaced = Vec::from_iter(slots.iter().flat_map(|(value, _)| value.to_le_bytes()));
        let mask: Bitmap = slots.iter().map(|&(_, is_kept)| is_kept).collect();
        let kept = slots.iter().map(|&(value, is_kept)| if is_kept { value } else { 0 });
        let expected = Vec::from_iter(kept.flat_map(u64::to_le_bytes));
        at_every_level(|| {
            let mut dense = vec![0xFF; spaced.len() + SPACING_SLACK];
            let mut restored = vec![0xFF; spaced.len()];
            compress(8, &spaced, mask.bits(), &mut dense);
            expand(8, &dense, mask.bits(), &mut restored);
            assert_eq!(restored, expected);
        });
    });
}

//! The Snappy decoder against the `snap` crate's, on sound and damaged blocks, at every vector level.

use integer_encoding::VarInt;
use lamella_compression::{Codec, Decompressor, SNAPPY_FRAGMENT, SnappyFragments};
use lamella_exam::check_sized;
use lamella_kernels::at_every_level;
use quickcheck::{Arbitrary, Gen};

fn below(bound: usize, random: &mut Gen) -> usize {
    // Whole integers from quickcheck lean toward their extremes.
    usize::from(u16::from_le_bytes(Arbitrary::arbitrary(random))) % bound
}

/// A block with every form of element, including those that no compressor chooses, and its length.
fn block(elements: usize, random: &mut Gen) -> (Vec<u8>, usize) {
    let mut body = Vec::new();
    let mut written = 0;
    for _ in 0..elements {
        let kind = if written == 0 { 0 } else { below(4, random) };
        let longest = *random.choose(&[4, 8, 34, 64]).unwrap();
        let mut len = 1 + below(longest, random);
        let reach = *random.choose(&[9, 70, 2047, 65_535]).unwrap();
        let offset =
            1 + below(written.clamp(1, if kind == 1 { reach.min(2047) } else { reach }), random);
        match kind {
            0 if len <= 60 => body.push((len as u8 - 1) << 2),
            0 => {
                let extra = 1 + below(4, random);
                len = 1 + below(if extra == 1 { 256 } else { 700 }, random);
                body.push((59 + extra as u8) << 2);
                body.extend(&(len - 1).to_le_bytes()[..extra]);
            }
            1 => {
                len = 4 + len % 8;
                body.extend([((offset >> 8 << 5) | (len - 4) << 2 | 1) as u8, offset as u8]);
            }
            _ => {
                body.push(((len - 1) << 2 | kind) as u8);
                body.extend(&offset.to_le_bytes()[..2 * kind - 2]);
            }
        }
        if kind == 0 {
            body.extend((0..len).map(|_| below(256, random) as u8));
        }
        written += len;
    }
    ([written.encode_var_vec(), body].concat(), written)
}

/// Checks that both decoders give the same bytes or both refuse, and says which.
fn agree(block: &[u8], len: usize) -> bool {
    let mut expected = vec![0; len];
    let sound = snap::raw::Decoder::new().decompress(block, &mut expected) == Ok(len);
    at_every_level(|| {
        let mut output = vec![0xaa; len];
        let outcome = Decompressor::default().decompress(Codec::Snappy, block, &mut output);
        assert_eq!(outcome.is_ok(), sound, "{outcome:?}");
        assert!(!sound || output == expected, "other bytes");
    });
    sound
}

#[test]
fn every_form_of_element_decodes() {
    let mut random = Gen::from_size_and_seed(0, 1);
    for elements in (1..300).chain([20_000]) {
        let (block, len) = block(elements, &mut random);
        assert!(agree(&block, len));
    }
}

#[test]
fn damage_is_judged_as_snap_judges_it() {
    let (block, len) = block(120, &mut Gen::from_size_and_seed(0, 2));
    for at in 0..block.len() {
        assert!(!agree(&block[..at], len));
        for byte in [0, 1, 2, 0xfc, 0xff, block[at] ^ 4, block[at] ^ 0x80] {
            let mut damaged = block.clone();
            damaged[at] = byte;
            agree(&damaged, len);
        }
    }
}

#[test]
fn a_block_of_one_literal_is_found_in_place() {
    let snappy = lamella_compression::Codec::Snappy;
    for len in [1, 60, 61, 256] {
        let bytes: Vec<u8> = (0..=255).take(len).collect();
        let block = snap::raw::Encoder::new().compress_vec(&bytes).unwrap();
        assert_eq!(block[snappy.verbatim_from(&block, len).unwrap()..], bytes);
        assert_eq!(snappy.verbatim_from(&block, len + 1), None);
        assert_eq!(snappy.verbatim_from(&block[..block.len() - 1], len), None);
    }
    assert_eq!(snappy.verbatim_from(&[2, 0, b'a', 0, b'b'], 2), None);
}

/// Bytes that take the decoder through each of its loops, and are long enough for all of them.
fn varied_page(steps: &[u16], words: &[Vec<u8>]) -> Vec<u8> {
    let mut page = Vec::new();
    let mut number = 1_u64 << 40;
    for (index, &step) in steps.iter().cycle().take(4000).enumerate() {
        number += if index % 500 < 250 { 1 } else { step.into() };
        page.extend(number.to_le_bytes());
    }
    let mut state = steps.len();
    while !words.is_empty() && page.len() < 150_000 {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        let word = &words[(state >> 16) % words.len()];
        page.extend(word.repeat(1 + usize::from(word.len() < 3) * ((state >> 8) % 20)));
        page.push(b' ');
    }
    page
}

#[test]
fn any_mix_of_numbers_and_text_comes_back_whole_and_by_fragments() {
    check_sized(25, 70, |(steps, words): (Vec<u16>, Vec<Vec<u8>>)| {
        let page = varied_page(&steps, &words);
        let block = snap::raw::Encoder::new().compress_vec(&page).unwrap();
        assert!(agree(&block, page.len()));
        let mut fragments = SnappyFragments::new(&block, page.len()).unwrap();
        for expected in page.chunks(2 * SNAPPY_FRAGMENT) {
            let mut output = vec![0; expected.len()];
            let rest = &block[fragments.position()..];
            assert!(fragments.decompress_next(rest, &mut output) && output == expected);
        }
    });
}

#[test]
fn damage_to_a_long_block_is_judged_as_snap_judges_it() {
    let mut random = Gen::from_size_and_seed(40, 3);
    let page = varied_page(&[3, 700, 0, 40], &Vec::arbitrary(&mut random));
    let compressed = (snap::raw::Encoder::new().compress_vec(&page).unwrap(), page.len());
    for (block, len) in [compressed, block(6000, &mut random)] {
        for _ in 0..400 {
            let mut damaged = block.clone();
            damaged[below(block.len(), &mut random)] ^= 1 << below(8, &mut random);
            agree(&damaged, len);
        }
    }
}

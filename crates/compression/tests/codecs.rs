//! Every codec both ways, and the framings that real writers use.

use lamella_compression::{Codec, Compression, Compressor, Decompressor, Error};
use quickcheck::{Arbitrary, Gen};

const WRITABLE: [&str; 9] =
    ["none", "snappy", "gzip:1", "gzip", "brotli", "brotli:5", "zstd:-3", "zstd", "lz4_raw"];
const TEXT: &[u8] = b"a lamella is one strip of a parquet floor, one strip of a parquet floor";

fn compress(setting: &str, input: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    Compressor::default().compress(setting.parse().unwrap(), input, &mut output).unwrap();
    output
}

fn decompress(codec: Codec, input: &[u8], len: usize) -> Result<Vec<u8>, Error> {
    let mut output = vec![0; len];
    Decompressor::default().decompress(codec, input, &mut output).map(|()| output)
}

fn each_writable() -> impl Iterator<Item = (&'static str, Codec)> {
    WRITABLE.into_iter().map(|setting| (setting, setting.parse::<Compression>().unwrap().codec()))
}

/// One block of Hadoop's framing.
fn hadoop_block(len: usize, pieces: &[&[u8]]) -> Vec<u8> {
    let mut block = (len as u32).to_be_bytes().to_vec();
    for piece in pieces {
        block.extend((piece.len() as u32).to_be_bytes());
        block.extend(*piece);
    }
    block
}

#[test]
fn pages_round_trip_through_reused_contexts() {
    let mut random = Gen::from_size_and_seed(300, 24);
    let mut compressor = Compressor::default();
    let mut decompressor = Decompressor::default();
    for repeats in 0..30 {
        let page = Vec::<u8>::arbitrary(&mut random).repeat(repeats);
        for (setting, codec) in each_writable() {
            let mut stored = b"kept".to_vec();
            compressor.compress(setting.parse().unwrap(), &page, &mut stored).unwrap();
            let stored = stored.strip_prefix(b"kept").unwrap();
            let mut restored = vec![0xff; page.len()];
            // A failure must leave the context fit for the next page.
            let _ = decompressor.decompress(codec, &stored[..stored.len() / 2], &mut restored);
            decompressor.decompress(codec, stored, &mut restored).unwrap();
            assert_eq!(restored, page, "{setting}");
        }
    }
}

#[test]
fn a_wrong_size_or_cut_input_is_an_error() {
    for (setting, codec) in each_writable() {
        let stored = compress(setting, TEXT);
        assert!(decompress(codec, &stored, TEXT.len() - 1).is_err(), "{setting}");
        assert!(decompress(codec, &stored, TEXT.len() + 1).is_err(), "{setting}");
        for len in 0..stored.len() {
            assert!(decompress(codec, &stored[..len], TEXT.len()).is_err(), "{setting} at {len}");
        }
    }
}

#[test]
fn flipped_bits_never_panic_and_gzip_notices_them() {
    for (setting, _) in each_writable() {
        let stored = compress(setting, TEXT);
        for bit in 0..stored.len() * 8 {
            let mut damaged = stored.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            for codec in Codec::ALL {
                let restored = decompress(codec, &damaged, TEXT.len());
                assert!(codec != Codec::Gzip || restored.ok().is_none_or(|bytes| bytes == TEXT));
            }
        }
    }
}

#[test]
fn the_best_real_ratios_are_believed_and_absurd_ones_are_not() {
    let zeros = vec![0; 1 << 20];
    for (setting, codec) in each_writable() {
        assert!(codec.could_expand_to(&compress(setting, &zeros), zeros.len()), "{setting}");
    }
    for codec in Codec::ALL {
        assert!(codec.could_expand_to(&[], 0));
        assert!(!codec.could_expand_to(&[0; 100], i32::MAX as usize));
    }
}

#[test]
fn an_empty_page_never_reaches_the_codec() {
    for codec in Codec::ALL {
        assert_eq!(decompress(codec, &[], 0), Ok(vec![]));
    }
    assert_eq!(decompress(Codec::Zstd, &compress("zstd", &[]), 0), Ok(vec![]));
}

#[test]
fn several_gzip_members_or_zstd_frames_make_one_page() {
    for (setting, codec) in [("gzip", Codec::Gzip), ("zstd", Codec::Zstd)] {
        let parts = [&TEXT[..20], &[], &TEXT[20..], &[]].map(|part| compress(setting, part));
        assert_eq!(decompress(codec, &parts.concat(), TEXT.len()).unwrap(), TEXT);
    }
}

#[test]
fn zstd_frames_need_no_content_size_and_gzip_may_be_zlib() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.include_contentsize(false).unwrap();
    std::io::Write::write_all(&mut encoder, TEXT).unwrap();
    let streamed = encoder.finish().unwrap();
    assert!(matches!(zstd::zstd_safe::get_frame_content_size(&streamed), Ok(None)));
    assert_eq!(decompress(Codec::Zstd, &streamed, TEXT.len()).unwrap(), TEXT);

    let zlib = sirocco::compress(sirocco::Format::Zlib, Default::default(), TEXT);
    assert_eq!(decompress(Codec::Gzip, &zlib, TEXT.len()).unwrap(), TEXT);
}

#[test]
fn legacy_lz4_reads_in_all_three_framings() {
    let [head, tail, bare] = [&TEXT[..20], &TEXT[20..], TEXT].map(|part| compress("lz4", part));
    let two_blocks = [hadoop_block(20, &[&head]), hadoop_block(TEXT.len() - 20, &[&tail])].concat();
    let two_pieces = hadoop_block(TEXT.len(), &[&head, &tail]);
    let mut frame = lz4::EncoderBuilder::new().build(Vec::new()).unwrap();
    std::io::Write::write_all(&mut frame, TEXT).unwrap();

    for stored in [two_blocks, two_pieces, frame.finish().0, bare] {
        assert_eq!(decompress(Codec::Lz4, &stored, TEXT.len()).unwrap(), TEXT);
        assert!(decompress(Codec::Lz4, &stored, TEXT.len() - 1).is_err());
        assert!(decompress(Codec::Lz4, &stored, TEXT.len() + 1).is_err());
        assert!(decompress(Codec::Lz4, &stored[..stored.len() - 1], TEXT.len()).is_err());
    }
}

#[test]
fn lzo_reads_framed_and_bare() {
    // Four literals, a match of eight bytes from four back, the end mark.
    let bare = [17 + 4, b'a', b'b', b'c', b'd', 0b1110_1100, 0, 0x11, 0, 0];
    assert_eq!(decompress(Codec::Lzo, &bare, 12).unwrap(), b"abcd".repeat(3));
    let framed = hadoop_block(24, &[&bare, &bare]);
    assert_eq!(decompress(Codec::Lzo, &framed, 24).unwrap(), b"abcd".repeat(6));
}

#[test]
fn settings_parse_as_people_type_them() {
    let shown = |text: &str| match text.parse::<Compression>() {
        Ok(compression) => compression.to_string(),
        Err(error) => error.to_string(),
    };
    assert_eq!(shown("ZSTD"), "zstd:1");
    assert_eq!(shown("gzip: 9"), "gzip:9");
    assert_eq!(shown("lz4"), "lz4_raw");
    assert_eq!(shown("uncompressed"), "none");
    assert_eq!(shown("zstd:23"), "ZSTD takes a level from -7 to 22");
    assert_eq!(shown("snappy:1"), "SNAPPY takes no level");
    assert!(shown("lzo").contains("not written"));
    assert!(shown("zip").contains("unknown codec"));
    for codec in Codec::ALL {
        assert_eq!(Codec::from_id(codec.id()), Some(codec));
    }
}

#[test]
fn lzo_has_long_lengths_and_far_copies() {
    // 18 + 255 + 27 literals; a copy of 33 + 80 * 255 + 7 from 300 back, and one literal; two bytes
    // from 2 back; nine bytes from 16384 + 16 back; the end mark.
    let start = Vec::from_iter((0..300).map(|number| (number % 251) as u8));
    let mut block = [&[0, 0, 27], &start[..], &[32], &[0; 80], &[7]].concat();
    block.extend((299_u16 << 2 | 1).to_le_bytes());
    block.extend([b'x', 1 << 2, 0, 0x17, 16 << 2, 0, 0x11, 0, 0]);
    let mut expected = Vec::from_iter(start.iter().copied().cycle().take(300 + 20_440));
    expected.push(b'x');
    expected.extend_from_within(expected.len() - 2..);
    let far = expected.len() - 16_400;
    expected.extend_from_within(far..far + 9);
    assert_eq!(decompress(Codec::Lzo, &block, expected.len()).unwrap(), expected);
    for len in 0..block.len() {
        assert!(decompress(Codec::Lzo, &block[..len], expected.len()).is_err());
    }
}

#[test]
fn any_page_round_trips_through_any_codec() {
    lamella_exam::check_sized(30, 200, |(bytes, repeats): (Vec<u8>, u8)| {
        let page = bytes.repeat(usize::from(repeats % 16));
        for (setting, codec) in each_writable() {
            assert_eq!(decompress(codec, &compress(setting, &page), page.len()).unwrap(), page);
        }
    });
}

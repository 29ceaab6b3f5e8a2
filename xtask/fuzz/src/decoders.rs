//! Each decoder alone. An input is the decoder's number, a width, two bytes of count, and its data.

use lamella::metadata::thrift::FileMetaData;
use lamella_bit_packing::{BitWidth, msb};
use lamella_bloom_filter::BloomFilter;
use lamella_compression::{Codec, Decompressor};
use lamella_delta_encodings::{binary_packed, byte_array, length_byte_array};
use lamella_page_header::{Content, PageHeader, PageLayout};
use lamella_page_index::{ColumnIndex, OffsetIndex};
use lamella_spans::Spans;
use lamella_thrift_compact::{Skimmer, Thrift};
use lamella_variant::{Builder, Metadata, Variant};

/// The data, and what a page's header or a schema would say of it.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub bytes: &'a [u8],
    pub width: u8,
    pub count: usize,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Every decoder, by its number.
pub const ALL: [fn(Input) -> Outcome; 16] = [
    plain,
    hybrid,
    bit_packed,
    dictionary,
    deltas,
    delta_lengths,
    delta_prefixes,
    split,
    alp,
    decompress,
    page_header,
    thrift,
    bloom_filter,
    offset_index,
    column_index,
    variant,
];

/// Reads `count` values into slices of `$zero`, with a skip between them.
macro_rules! read_and_skip {
    ($decoder:expr, $zero:expr, $count:expr) => {{
        let mut decoder = $decoder;
        let mut out = vec![$zero; $count / 3];
        _ = decoder.read(&mut out);
        _ = decoder.skip($count % 3 + out.len());
        _ = decoder.read(&mut out);
    }};
}

fn spans() -> Spans {
    Spans::new(3..20)
}

fn bit_width(width: u8) -> BitWidth {
    BitWidth::new(u32::from(width) % 65).unwrap()
}

fn plain(Input { bytes, width, count }: Input) -> Outcome {
    read_and_skip!(lamella_plain::boolean::Decoder::new(bytes), false, count);
    read_and_skip!(lamella_plain::byte_array::Decoder::new(bytes), 0..0, count);
    _ = lamella_plain::fixed::Decoder::new(bytes, width.into()).take(count);
    _ = lamella_plain::describe::fixed(bytes, width.into(), count, &mut spans());
    Ok(lamella_plain::describe::byte_arrays(bytes, count, &mut spans())?)
}

fn hybrid(Input { bytes, width, count }: Input) -> Outcome {
    let new = |width| lamella_rle_hybrid::Decoder::new(bytes, bit_width(width));
    read_and_skip!(new(width), 0_u8, count);
    read_and_skip!(new(width), 0_u32, count);
    let at = usize::from(width);
    _ = new(1).read_bits(&mut vec![0; (at + count).div_ceil(64)], at, count);
    Ok(lamella_rle_hybrid::describe(bytes, bit_width(width), count, &mut spans())?)
}

fn bit_packed(Input { bytes, width, count }: Input) -> Outcome {
    read_and_skip!(msb::Decoder::new(bytes, bit_width(width)), 0, count);
    Ok(msb::describe(bytes, bit_width(width), count, &mut spans())?)
}

fn dictionary(Input { bytes, width, count }: Input) -> Outcome {
    let mut decoder = lamella_dictionary::Decoder::new(bytes)?;
    let entries = usize::from(width);
    let mut indexes = vec![0; count / 3];
    decoder.read_indexes(entries, &mut indexes)?;
    assert!(indexes.iter().all(|&index| (index as usize) < entries));
    decoder.read(&vec![0_u32; entries], &mut indexes)?;
    decoder.read(&vec![0_u64; entries], &mut vec![0; count / 3])?;
    Ok(lamella_dictionary::describe(bytes, count, &mut spans())?)
}

fn deltas(Input { bytes, count, .. }: Input) -> Outcome {
    read_and_skip!(binary_packed::Decoder::new(bytes)?, 0_i32, count);
    read_and_skip!(binary_packed::Decoder::new(bytes)?, 0_i64, count);
    Ok(binary_packed::describe(bytes, &mut spans()).map(drop)?)
}

fn delta_lengths(Input { bytes, count, .. }: Input) -> Outcome {
    read_and_skip!(length_byte_array::Decoder::new(bytes)?, 0, count);
    Ok(length_byte_array::describe(bytes, &mut spans())?)
}

fn delta_prefixes(Input { bytes, width, count }: Input) -> Outcome {
    let mut decoder = byte_array::Decoder::new(bytes)?;
    let mut lengths = vec![0; count / 3];
    let mut out = vec![0; usize::from(width) * 64];
    _ = decoder.read(&mut lengths, &mut out);
    _ = decoder.skip(count / 3);
    _ = decoder.read(&mut lengths, &mut out);
    Ok(byte_array::describe(bytes, &mut spans())?)
}

fn split(Input { bytes, width, count }: Input) -> Outcome {
    let width = usize::from(width % 33);
    let mut decoder = lamella_byte_stream_split::Decoder::new(bytes, width)?;
    decoder.skip(count / 3)?;
    decoder.read(&mut vec![0; count / 2 * width])?;
    Ok(lamella_byte_stream_split::describe(bytes, width, &mut spans())?)
}

fn alp(Input { bytes, count, .. }: Input) -> Outcome {
    read_and_skip!(lamella_alp::Decoder::new(bytes)?, 0_f32, count);
    read_and_skip!(lamella_alp::Decoder::new(bytes)?, 0_f64, count);
    _ = lamella_alp::describe::<f32>(bytes, &mut spans());
    Ok(lamella_alp::describe::<f64>(bytes, &mut spans())?)
}

fn decompress(Input { bytes, width, count }: Input) -> Outcome {
    let codec = Codec::ALL[usize::from(width) % Codec::ALL.len()];
    Ok(Decompressor::default().decompress(codec, bytes, &mut vec![0; count])?)
}

fn page_header(Input { bytes, width, .. }: Input) -> Outcome {
    let (header, len) = PageHeader::parse(bytes)?;
    if let Content::Data(layout) = PageLayout::of(&header)?.content {
        layout.sections(&bytes[len..], width >> 4, width & 15)?;
    }
    Ok(())
}

fn thrift(Input { bytes, .. }: Input) -> Outcome {
    let mut reader = lamella_thrift_compact::Reader::new(bytes);
    let mut skimmer = Skimmer::default();
    while skimmer.skip_struct(&mut reader).is_ok() {}
    _ = lamella_thrift_compact::describe::<FileMetaData>(bytes);
    FileMetaData::parse(bytes)?.0.to_bytes();
    Ok(())
}

fn bloom_filter(Input { bytes, width, .. }: Input) -> Outcome {
    let filter = BloomFilter::parse(bytes)?;
    filter.may_contain(&[width]);
    filter.false_positive_rate();
    Ok(())
}

fn offset_index(Input { bytes, count, .. }: Input) -> Outcome {
    let (index, _) = OffsetIndex::parse(bytes)?;
    let end = index
        .page_locations
        .last()
        .map_or(0, |last| last.offset.wrapping_add(last.compressed_page_size.into()) as u64);
    Ok(index.pages(0..end, count as u64).map(drop)?)
}

fn column_index(Input { bytes, width, count }: Input) -> Outcome {
    let (index, _) = ColumnIndex::parse(bytes)?;
    let page = lamella_page_index::Page { bytes: 0..1, rows: 0..count as u64 };
    Ok(index.pages(&vec![page; index.null_pages.len()], width % 2 == 0).map(drop)?)
}

fn variant(Input { bytes, .. }: Input) -> Outcome {
    let (metadata, value) = Metadata::parse(bytes)?;
    let value = Variant::with_metadata(metadata, value)?;
    _ = (value.validate(), value.to_json());
    Ok(Builder::default().build(|slot| slot.set(&value)).map(drop)?)
}

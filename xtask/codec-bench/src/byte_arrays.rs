//! `DELTA_LENGTH_BYTE_ARRAY` and `DELTA_BYTE_ARRAY`.
//!
//! arrow-rs's plain decoders make a counted reference for each value, so wherever bytes are copied the
//! rival is its much quicker reader of Arrow arrays. Both sides then make offsets and joined bytes.

use std::hint::black_box;

use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use bytes::Bytes;
use fastrand::Rng;
use lamella_delta_encodings::{byte_array, length_byte_array};
use parquet::arrow::array_reader::make_byte_array_reader;
use parquet::basic::Encoding;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::encodings::decoding::get_decoder;

use crate::race::{Table, Times, race};
use crate::{BATCH, PAGE, PAGES, peer};

#[derive(Clone, Copy, Debug)]
enum Strings {
    SortedKeys,
    Words,
    Urls,
}

/// Takes each batch: where its values end, and their bytes.
type Sink<'a> = &'a mut dyn FnMut(&[u32], &[u8]);

pub fn rows(table: &mut Table) -> Result<()> {
    let cases = [Strings::SortedKeys, Strings::Words, Strings::Urls];
    let encoding = Encoding::DELTA_LENGTH_BYTE_ARRAY;
    table.row("Delta length byte array, in place", cases, in_place)?;
    table
        .row("Delta length byte array, copied", cases, |case| decode(case, encoding, by_length))?;
    table.row("Encode delta length byte array", cases, |case| {
        peer::race_encoders::<ByteArrayType>(&case.values(), encoding, |values, out| {
            length_byte_array::encode(values.iter().map(ByteArray::data), out);
        })
    })?;
    let encoding = Encoding::DELTA_BYTE_ARRAY;
    table.row("Delta byte array", cases, |case| decode(case, encoding, by_prefix))?;
    table.row("Encode delta byte array", cases, |case| {
        peer::race_encoders::<ByteArrayType>(&case.values(), encoding, |values, out| {
            byte_array::encode(values.iter().map(ByteArray::data), out);
        })
    })
}

impl Strings {
    fn values(self) -> Vec<ByteArray> {
        let mut rng = Rng::with_seed(1);
        let value = |index: usize| {
            let word: String = (0..rng.usize(3..30)).map(|_| rng.lowercase()).collect();
            match self {
                Self::SortedKeys => format!("key-{:09}", 7 * index + rng.usize(..7)),
                Self::Words => word,
                Self::Urls => format!("https://example.com/catalogue/items/{index:08}/{word}"),
            }
        };
        (0..PAGE * PAGES).map(value).map(|value| value.into_bytes().into()).collect()
    }
}

/// Neither side copies the bytes: each only finds and checks where the values lie.
fn in_place(strings: Strings) -> Result<Times> {
    let encoding = Encoding::DELTA_LENGTH_BYTE_ARRAY;
    let pages = peer::pages::<ByteArrayType>(&strings.values(), encoding)?;
    let mut theirs = get_decoder::<ByteArrayType>(peer::column::<ByteArrayType>()?, encoding)?;
    let mut lengths = [0; BATCH];
    let mut values = vec![ByteArray::new(); BATCH];
    let ours = |page: &Bytes| {
        let mut decoder = length_byte_array::Decoder::new(page)?;
        while decoder.remaining() > 0 {
            black_box(decoder.read(black_box(&mut lengths[..BATCH.min(decoder.remaining())]))?);
        }
        Ok(())
    };
    race(&pages, ours, |page| {
        theirs.set_data(page.clone(), PAGE)?;
        while theirs.get(black_box(&mut values))? > 0 {}
        Ok(())
    })
}

fn to_ends(lengths: &mut [u32]) -> &[u32] {
    let mut end = 0;
    for length in &mut *lengths {
        end += *length;
        *length = end;
    }
    lengths
}

fn by_length(page: &Bytes, room: &mut [u8], sink: Sink<'_>) -> Result<()> {
    let mut decoder = length_byte_array::Decoder::new(page)?;
    let mut lengths = [0; BATCH];
    while decoder.remaining() > 0 {
        let lengths = &mut lengths[..BATCH.min(decoder.remaining())];
        let joined = &page[decoder.read(lengths)?];
        room[..joined.len()].copy_from_slice(joined);
        sink(to_ends(lengths), &room[..joined.len()]);
    }
    Ok(())
}

fn by_prefix(page: &Bytes, room: &mut [u8], sink: Sink<'_>) -> Result<()> {
    let mut decoder = byte_array::Decoder::new(page)?;
    let mut lengths = [0; BATCH];
    while decoder.remaining() > 0 {
        let (count, size) = decoder.read(&mut lengths[..BATCH.min(decoder.remaining())], room)?;
        sink(to_ends(&mut lengths[..count]), &room[..size]);
    }
    Ok(())
}

fn decode(
    strings: Strings,
    encoding: Encoding,
    ours: fn(&Bytes, &mut [u8], Sink<'_>) -> Result<()>,
) -> Result<Times> {
    let pages = peer::pages::<ByteArrayType>(&strings.values(), encoding)?;
    let column = peer::column::<ByteArrayType>()?;
    let theirs = |page: &Bytes, sink: Sink<'_>| {
        let page = peer::only_page(page.clone(), encoding);
        let mut reader = make_byte_array_reader(page, column.clone(), None, BATCH, None)?;
        for _ in 0..PAGE.div_ceil(BATCH) {
            let array = reader.next_batch(BATCH)?;
            let array = array.as_binary::<i32>();
            sink(bytemuck::cast_slice(&array.value_offsets()[1..]), array.value_data());
        }
        anyhow::Ok(())
    };
    let mut room = vec![0; 128 * BATCH];
    let mut a = Vec::new();
    let mut b = Vec::new();
    ours(&pages[0], &mut room, &mut |ends, bytes| a.push((ends.to_vec(), bytes.to_vec())))?;
    theirs(&pages[0], &mut |ends, bytes| b.push((ends.to_vec(), bytes.to_vec())))?;
    ensure!(a == b, "the decoders disagree");

    fn discard(ends: &[u32], bytes: &[u8]) {
        black_box((ends, bytes));
    }
    race(&pages, |page| ours(page, &mut room, &mut discard), |page| theirs(page, &mut discard))
}

//! The RLE and bit-packing hybrid.

use std::hint::black_box;
use std::iter::{repeat_n, repeat_with};

use anyhow::{Result, ensure};
use bytes::Bytes;
use fastrand::Rng;
use lamella_rle_hybrid::{BitWidth, Decoder, Value, encode};
use parquet::encodings::rle::{RleDecoder, RleEncoder};
use parquet::util::bit_util::BitPacking;

use crate::race::{Table, Times, race, race_decoders};
use crate::{BATCH, PAGE, PAGES};

/// Stretches of one value or of random values: their share of repeats, and their least and greatest
/// lengths, between which the logarithm is uniform.
#[derive(Clone, Copy)]
struct Shape(f64, f64, f64);

const SHAPES: [(&str, Shape); 4] = [
    ("long packed runs", Shape(0.0, 512.0, 4096.0)),
    ("long repeats", Shape(1.0, 512.0, 4096.0)),
    ("short runs", Shape(0.5, 8.0, 32.0)),
    ("mixed runs", Shape(0.5, 1.0, 512.0)),
];

pub fn rows(table: &mut Table) -> Result<()> {
    for (name, shape) in SHAPES {
        table.row(&format!("Hybrid, widths 1 to 32, {name}"), 1..=32, |width| {
            decode::<u32>(&shape.values(width), width)
        })?;
    }
    let levels = (1..=3).flat_map(|width| (0..SHAPES.len()).map(move |shape| (width, shape)));
    table.row("Hybrid, levels of widths 1 to 3, all shapes", levels, |(width, shape)| {
        decode::<u8>(&SHAPES[shape].1.values(width), width)
    })?;
    table.row("Hybrid to a bitmap, 0.1% to 50% nulls", [0.001, 0.01, 0.05, 0.2, 0.5], bitmap)?;
    for (name, shape) in SHAPES {
        table.row(&format!("Encode hybrid, {name}"), [1, 2, 4, 7, 12, 17, 24], |width| {
            encoders(&shape.values(width), width)
        })?;
    }
    Ok(())
}

impl Shape {
    fn values(self, width: u8) -> Vec<u64> {
        let Self(repeats, least, most) = self;
        let mut rng = Rng::with_seed(width.into());
        let mut values = Vec::new();
        while values.len() < PAGE * PAGES {
            let len = (least * (most / least).powf(rng.f64())) as usize;
            match rng.f64() < repeats {
                true => values.extend(repeat_n(rng.u64(..1 << width), len)),
                false => values.extend(repeat_with(|| rng.u64(..1 << width)).take(len)),
            }
        }
        values.truncate(PAGE * PAGES);
        values
    }
}

fn their_page(values: &[u64], width: u8) -> Bytes {
    let mut encoder = RleEncoder::new(width, RleEncoder::max_buffer_size(width, values.len()));
    encoder.put_batch(values);
    encoder.consume().into()
}

fn their_decoder<T: BitPacking + Clone>(
    page: Bytes,
    width: u8,
) -> Result<impl FnMut(&mut [T]) -> Result<()>> {
    let mut decoder = RleDecoder::new(width);
    decoder.set_data(page)?;
    Ok(move |out: &mut [T]| Ok(decoder.get_batch(out).map(drop)?))
}

fn bit_width(width: u8) -> BitWidth {
    BitWidth::of((1 << width) - 1)
}

fn decode<T: Value + BitPacking>(values: &[u64], width: u8) -> Result<Times> {
    let pages: Vec<_> = values.chunks(PAGE).map(|values| their_page(values, width)).collect();
    let values: Vec<T> = values.iter().map(|&value| T::truncate(value)).collect();
    let ours = |page| {
        let mut decoder = Decoder::new(page, bit_width(width));
        Ok(move |out: &mut [T]| Ok(decoder.read(out)?))
    };
    race_decoders(&values, &pages, ours, |page| their_decoder(page, width))
}

/// arrow-rs's decoder to bitmaps is private, so it decodes to bytes.
fn bitmap(nulls: f64) -> Result<Times> {
    let mut rng = Rng::with_seed(1);
    let values: Vec<_> = (0..PAGE * PAGES).map(|_| u64::from(rng.f64() >= nulls)).collect();
    let pages: Vec<_> = values.chunks(PAGE).map(|values| their_page(values, 1)).collect();
    let mut words = [0; PAGE.div_ceil(64)];
    Decoder::new(&pages[0], BitWidth::ONE).read_bits(&mut words, 0, PAGE)?;
    ensure!((0..PAGE).all(|at| words[at / 64] >> (at % 64) & 1 == values[at]), "wrong bits");

    let lens = || (0..PAGE).step_by(BATCH).map(|done| BATCH.min(PAGE - done));
    let mut bytes = [0u8; BATCH];
    let ours = |page: &Bytes| {
        let mut decoder = Decoder::new(page.clone(), BitWidth::ONE);
        lens().try_for_each(|len| Ok(decoder.read_bits(black_box(&mut [0; BATCH / 64]), 0, len)?))
    };
    race(&pages, ours, |page| {
        let mut read = their_decoder(page.clone(), 1)?;
        lens().try_for_each(|len| read(black_box(&mut bytes[..len])))
    })
}

fn encoders(values: &[u64], width: u8) -> Result<Times> {
    let narrow: Vec<u32> = values.iter().map(|&value| value as u32).collect();
    let pages: Vec<_> = narrow.chunks(PAGE).zip(values.chunks(PAGE)).collect();
    let mut out = Vec::new();
    let mut encoder = RleEncoder::new(width, 0);
    encode(pages[0].0, bit_width(width), &mut out);
    let mut decoded = vec![0u32; PAGE];
    their_decoder(out.clone().into(), width)?(&mut decoded)?;
    ensure!(decoded == pages[0].0, "arrow-rs reads other values from our page");

    let ours = |page: &(&[u32], _)| {
        out.clear();
        encode(page.0, bit_width(width), black_box(&mut out));
        Ok(())
    };
    race(&pages, ours, |page| {
        encoder.clear();
        encoder.put_batch(page.1);
        black_box(encoder.flush_buffer());
        Ok(())
    })
}

//! The levels of the open page.

use std::ops::Range;

use bytemuck::cast_slice;
use lamella_kernels::{Bitmap, compare};
use lamella_levels::Shredded;
use lamella_rle_hybrid::{self as hybrid, BitWidth};

use crate::{Error, Leaf, PageVersion};

#[derive(Debug, Default)]
pub(crate) struct Levels {
    max_definition: u8,
    max_repetition: u8,
    pub rows: usize,
    /// The definition levels of a column that is merely optional.
    present: Bitmap,
    /// The levels of any deeper column.
    nested: Shredded,
}

impl Levels {
    pub fn new(max_definition: u8, max_repetition: u8) -> Self {
        Self { max_definition, max_repetition, ..Self::default() }
    }

    fn is_nested(&self) -> bool {
        self.max_definition > 1 || self.max_repetition > 0
    }

    pub fn entries(&self) -> usize {
        if self.is_nested() { self.nested.definition.len() } else { self.rows }
    }

    pub fn append(&mut self, leaf: &Leaf, rows: Range<usize>) -> Result<(), Error> {
        self.rows += rows.len();
        if self.is_nested() {
            self.nested.append(rows, &leaf.layers())?;
        } else if self.max_definition == 1 {
            match leaf.present(rows.clone()) {
                Some(present) => self.present.extend(present),
                None => self.present.push_ones(rows.len()),
            }
        }
        Ok(())
    }

    /// Appends both kinds of level for a page of `values`, and returns where each kind ends.
    pub fn encode(&mut self, values: usize, version: PageVersion, out: &mut Vec<u8>) -> [usize; 2] {
        let mut section = |max: u8, encode: &mut dyn FnMut(BitWidth, &mut Vec<u8>)| {
            let start = out.len();
            match version {
                _ if max == 0 => {}
                PageVersion::V2 => encode(BitWidth::of(max.into()), out),
                PageVersion::V1 => {
                    out.extend([0; 4]);
                    encode(BitWidth::of(max.into()), out);
                    let len = (out.len() - start - 4) as u32;
                    out[start..start + 4].copy_from_slice(&len.to_le_bytes());
                }
            }
            out.len()
        };
        let entries = self.entries();
        let max = self.max_definition;
        let repetition = section(self.max_repetition, &mut |width, out| {
            if width > BitWidth::ONE {
                return hybrid::encode(&self.nested.repetition, width, out);
            }
            compare(&self.nested.repetition, 1..=1, self.present.clear());
            encode_bitmap(&mut self.present, out);
        });
        let definition = section(max, &mut |width, out| match self.is_nested() {
            _ if values == entries => hybrid::encode_repeat(max.into(), entries, width, out),
            true => hybrid::encode(&self.nested.definition, width, out),
            false => encode_bitmap(&mut self.present, out),
        });
        [repetition, definition]
    }

    /// How often each repetition level occurs, then each definition level. What the page's other
    /// counts imply is left out.
    pub fn histograms(&self, values: usize) -> [Vec<i64>; 2] {
        let histogram = |levels: &[u8], max: u8, known: usize, count: usize| {
            let mut counts = vec![0; usize::from(max) + 1];
            counts[known] = count;
            let mut left = levels.len() - count;
            let mut found = Bitmap::default();
            let mut others =
                (0..=max).rev().filter(|&level| usize::from(level) != known).peekable();
            while let Some(level) = others.next().filter(|_| left > 0) {
                let count = &mut counts[usize::from(level)];
                *count = others.peek().map_or(left, |_| {
                    compare(levels, level..=level, found.clear());
                    found.bits().count_ones()
                });
                left -= *count;
            }
            counts.into_iter().map(|count| count as i64).collect()
        };
        let Shredded { definition, repetition } = &self.nested;
        let deepest = self.max_definition;
        let most_repeated = self.max_repetition;
        [
            (most_repeated > 0).then(|| histogram(repetition, most_repeated, 0, self.rows)),
            (deepest > 1).then(|| histogram(definition, deepest, deepest.into(), values)),
        ]
        .map(Option::unwrap_or_default)
    }

    pub fn clear(&mut self) {
        self.rows = 0;
        self.present.clear();
        self.nested.definition.clear();
        self.nested.repetition.clear();
    }
}

fn encode_bitmap(bitmap: &mut Bitmap, out: &mut Vec<u8>) {
    let (words, len) = bitmap.grow(0);
    hybrid::encode_bits(cast_slice(words), 0, len, out);
}

//! The repetition and definition levels of the open page.

use std::ops::Range;

use bytemuck::cast_slice;
use lamella_kernels::{Bitmap, compare};
use lamella_levels::Shredded;
use lamella_rle_hybrid::{self as hybrid, BitWidth};

use crate::error::Error;
use crate::leaves::Leaf;
use crate::settings::PageVersion;

#[derive(Debug, Default)]
pub(crate) struct PageLevels {
    max_definition: u8,
    max_repetition: u8,
    pub rows: usize,
    /// The definition levels of a column that is merely optional.
    present: Bitmap,
    /// The levels of any deeper column.
    nested: Shredded,
}

/// Where in a page's body each kind of level ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelEnds {
    pub repetition: usize,
    pub definition: usize,
}

/// How often each level occurs. A histogram that a page's other counts imply is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Histograms {
    pub repetition: Vec<i64>,
    pub definition: Vec<i64>,
}

impl PageLevels {
    pub fn new(max_definition: u8, max_repetition: u8) -> Self {
        Self { max_definition, max_repetition, ..Self::default() }
    }

    fn is_nested(&self) -> bool {
        self.max_definition > 1 || self.max_repetition > 0
    }

    /// How many values, nulls and empty lists the page has.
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

    /// Appends both kinds of level for a page that has this many `values`.
    pub fn encode(&mut self, values: usize, version: PageVersion, out: &mut Vec<u8>) -> LevelEnds {
        if self.max_repetition > 0 {
            framed(version, out, |out| self.encode_repetition(out));
        }
        let repetition = out.len();
        if self.max_definition > 0 {
            framed(version, out, |out| self.encode_definition(values, out));
        }
        LevelEnds { repetition, definition: out.len() }
    }

    fn encode_repetition(&mut self, out: &mut Vec<u8>) {
        if self.max_repetition > 1 {
            let width = BitWidth::of(self.max_repetition.into());
            return hybrid::encode(&self.nested.repetition, width, out);
        }
        // Levels of one bit are quicker to encode from a bitmap. A nested column has no other use
        // for `present`.
        compare(&self.nested.repetition, 1..=1, self.present.clear());
        encode_bitmap(&mut self.present, out);
    }

    fn encode_definition(&mut self, values: usize, out: &mut Vec<u8>) {
        let width = BitWidth::of(self.max_definition.into());
        if values == self.entries() {
            hybrid::encode_repeat(self.max_definition.into(), values, width, out);
        } else if self.is_nested() {
            hybrid::encode(&self.nested.definition, width, out);
        } else {
            encode_bitmap(&mut self.present, out);
        }
    }

    /// The histograms of a page that has this many `values`.
    pub fn histograms(&self, values: usize) -> Histograms {
        let mut histograms = Histograms::default();
        let Shredded { definition, repetition } = &self.nested;
        if self.max_repetition > 0 {
            histograms.repetition = histogram(repetition, self.max_repetition, 0, self.rows);
        }
        if self.max_definition > 1 {
            let max = self.max_definition;
            histograms.definition = histogram(definition, max, max, values);
        }
        histograms
    }

    pub fn clear(&mut self) {
        self.rows = 0;
        self.present.clear();
        self.nested.definition.clear();
        self.nested.repetition.clear();
    }
}

/// Appends what `encode` writes. In a version 1 page it follows its length, in four bytes.
fn framed(version: PageVersion, out: &mut Vec<u8>, encode: impl FnOnce(&mut Vec<u8>)) {
    if version == PageVersion::V2 {
        return encode(out);
    }
    let start = out.len();
    out.extend([0; 4]);
    encode(out);
    let len = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&len.to_le_bytes());
}

fn encode_bitmap(bitmap: &mut Bitmap, out: &mut Vec<u8>) {
    let (words, len) = bitmap.grow(0);
    hybrid::encode_bits(cast_slice(words), 0, len, out);
}

/// How often each level up to `max` occurs, given that `known_level` occurs `known_count` times.
fn histogram(levels: &[u8], max: u8, known_level: u8, known_count: usize) -> Vec<i64> {
    let mut counts = vec![0; usize::from(max) + 1];
    counts[usize::from(known_level)] = known_count as i64;
    let mut uncounted = levels.len() - known_count;
    let mut matches = Bitmap::default();
    let mut other_levels = (0..=max).rev().filter(|&level| level != known_level).peekable();
    while uncounted > 0
        && let Some(level) = other_levels.next()
    {
        let count = if other_levels.peek().is_none() {
            uncounted
        } else {
            compare(levels, level..=level, matches.clear());
            matches.bits().count_ones()
        };
        counts[usize::from(level)] = count as i64;
        uncounted -= count;
    }
    counts
}

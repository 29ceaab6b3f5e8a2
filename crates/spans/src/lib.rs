#![doc = include_str!("../README.md")]

use std::mem;
use std::ops::Range;

/// A named stretch of encoded data: a field, or a run or block with parts of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What the encoding calls it.
    pub name: &'static str,
    /// The number that it states.
    pub number: Option<i64>,
    /// Where it lies.
    pub bits: Range<usize>,
    /// The values that it holds. Empty for a field.
    pub values: Range<usize>,
    /// What it is made of.
    pub parts: Vec<Part>,
}

/// The parts of some encoded data, and the places of the values wanted.
#[derive(Clone, Debug, Default)]
pub struct Spans {
    /// In the order of their bytes.
    pub parts: Vec<Part>,
    /// For each value wanted, the bits that it is made from.
    pub values: Vec<Vec<Range<usize>>>,
    wanted: Range<usize>,
    /// The byte from which offsets are counted at present. [`Spans::within`] moves it.
    origin: usize,
}

impl Spans {
    /// Starts an empty description, in which the places of the values numbered `wanted` are kept.
    pub fn new(wanted: Range<usize>) -> Self {
        Self { values: vec![Vec::new(); wanted.len()], wanted, ..Self::default() }
    }

    /// The values wanted.
    pub fn wanted(&self) -> Range<usize> {
        self.wanted.clone()
    }

    /// Those of `values` that are wanted.
    pub fn among(&self, values: Range<usize>) -> Range<usize> {
        values.start.max(self.wanted.start)..values.end.min(self.wanted.end)
    }

    /// Adds a field that lies at `bytes`.
    pub fn field(&mut self, name: &'static str, bytes: Range<usize>) {
        self.push(name, None, bytes, 0..0, Vec::new());
    }

    /// Adds a field that states `number`.
    pub fn number(&mut self, name: &'static str, bytes: Range<usize>, number: i64) {
        self.push(name, Some(number), bytes, 0..0, Vec::new());
    }

    /// Adds a part that holds `values` and what `describe` adds, if any of them is wanted.
    pub fn group(
        &mut self,
        name: &'static str,
        bytes: Range<usize>,
        values: Range<usize>,
        describe: impl FnOnce(&mut Self),
    ) {
        if !self.among(values.clone()).is_empty() {
            let outer = mem::take(&mut self.parts);
            describe(self);
            let inner = mem::replace(&mut self.parts, outer);
            self.push(name, None, bytes, values, inner);
        }
    }

    /// Runs `describe`, which counts its bytes from `start`.
    pub fn within<T>(&mut self, start: usize, describe: impl FnOnce(&mut Self) -> T) -> T {
        self.origin += start;
        let result = describe(self);
        self.origin -= start;
        result
    }

    /// Notes that value number `index` is made from `bits`, among others.
    pub fn bits(&mut self, index: usize, bits: Range<usize>) {
        if self.wanted.contains(&index) && !bits.is_empty() {
            let origin = 8 * self.origin;
            self.values[index - self.wanted.start].push(origin + bits.start..origin + bits.end);
        }
    }

    /// Notes that value number `index` is made from `bytes`, among others.
    pub fn bytes(&mut self, index: usize, bytes: Range<usize>) {
        self.bits(index, 8 * bytes.start..8 * bytes.end);
    }

    /// Notes that `values` follow one another from byte `start`, in `width` bits each.
    pub fn packed(&mut self, values: Range<usize>, start: usize, width: usize) {
        for index in self.among(values.clone()) {
            let first = 8 * start + (index - values.start) * width;
            self.bits(index, first..first + width);
        }
    }

    fn push(
        &mut self,
        name: &'static str,
        number: Option<i64>,
        bytes: Range<usize>,
        values: Range<usize>,
        parts: Vec<Part>,
    ) {
        let bits = 8 * (self.origin + bytes.start)..8 * (self.origin + bytes.end);
        self.parts.push(Part { name, number, bits, values, parts });
    }
}

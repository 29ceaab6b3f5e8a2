//! The distinct byte strings of a dictionary, joined.

use std::ops::Range;

use super::index::next_index;

#[derive(Clone, Debug)]
pub(super) struct Entries {
    pub bytes: Vec<u8>,
    /// Where each entry starts, and where the last ends.
    starts: Vec<usize>,
}

impl Default for Entries {
    fn default() -> Self {
        Self { bytes: Vec::new(), starts: vec![0] }
    }
}

impl Entries {
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn range(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.range(index)]
    }

    /// Adds an entry, and returns its index.
    pub fn push(&mut self, value: &[u8]) -> u32 {
        let index = next_index(self.len());
        self.bytes.extend_from_slice(value);
        self.starts.push(self.bytes.len());
        index
    }
}

use std::ops::Range;

use arrow_buffer::BooleanBuffer;
use lamella_kernels::Bits;

/// Some rows of a row group: a range, and perhaps a mask over it.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// If there is a mask, it begins and ends with a set bit.
    rows: Range<u64>,
    mask: Option<BooleanBuffer>,
    count: usize,
}

impl Selection {
    /// The `count` rows from `first` on.
    pub fn range(first: u64, count: usize) -> Self {
        Self { rows: first..first + count as u64, mask: None, count }
    }

    /// The rows from `first` on at which `mask` is set.
    pub fn masked(first: u64, mask: &BooleanBuffer) -> Self {
        Self::trimmed(first, mask, bits(mask).count_ones())
    }

    fn trimmed(first: u64, mask: &BooleanBuffer, count: usize) -> Self {
        let Some((start, last)) = bits(mask).nth_one(0).zip(bits(mask).last_one()) else {
            return Self::default();
        };
        let len = last + 1 - start;
        let mask = (count < len).then(|| mask.slice(start, len));
        Self { rows: first + start as u64..first + last as u64 + 1, mask, count }
    }

    /// The number of rows selected.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether no row is selected.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// From the first selected row to just after the last.
    pub fn span(&self) -> Range<u64> {
        self.rows.clone()
    }

    /// A bit for each row of the [`span`](Self::span), unless all are selected.
    pub fn mask(&self) -> Option<Bits<'_>> {
        self.mask.as_ref().map(bits)
    }

    /// Takes out the selected rows among the first `rows` of the span.
    pub(crate) fn take_span(&mut self, rows: usize) -> Self {
        let first = self.rows.start;
        if rows as u64 >= self.rows.end - first {
            return std::mem::take(self);
        }
        let Some(mask) = &self.mask else {
            *self = Self::range(first + rows as u64, self.count - rows);
            return Self::range(first, rows);
        };
        let taken = Self::masked(first, &mask.slice(0, rows));
        *self = Self::trimmed(
            first + rows as u64,
            &mask.slice(rows, mask.len() - rows),
            self.count - taken.count,
        );
        taken
    }
}

pub(crate) fn bits(buffer: &BooleanBuffer) -> Bits<'_> {
    Bits::new(buffer.values(), buffer.offset()..buffer.offset() + buffer.len())
}

use std::ops::Range;

use arrow_buffer::BooleanBuffer;
use lamella_kernels::Bits;

/// Some rows of a row group: a range, and perhaps a mask over it.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// From the first selected row to just after the last.
    rows: Range<u64>,
    /// A bit for each row from this one on, unless all of `rows` are selected.
    mask: Option<(u64, BooleanBuffer)>,
    count: usize,
}

/// Rows taken off the front of a [`Selection`].
pub(crate) struct TakenRows {
    /// From the first of them to just after the last.
    pub(crate) span: Range<u64>,
    pub(crate) count: usize,
}

impl TakenRows {
    /// The rows of the span, selected or not.
    pub(crate) fn len(&self) -> usize {
        (self.span.end - self.span.start) as usize
    }
}

impl Selection {
    /// The `count` rows from `first` on.
    pub fn range(first: u64, count: usize) -> Self {
        Self { rows: first..first + count as u64, mask: None, count }
    }

    /// The rows from `first` on at which `mask` is set.
    pub fn masked(first: u64, mask: &BooleanBuffer) -> Self {
        let Some((start, last)) = Bits::from(mask).first_one().zip(Bits::from(mask).last_one())
        else {
            return Self::default();
        };
        let rows = first + start as u64..first + last as u64 + 1;
        let count = Bits::from(mask).count_ones();
        Self { rows, mask: (count <= last - start).then(|| (first, mask.clone())), count }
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
        self.bits_of(&self.rows)
    }

    /// A bit for each row in the span of `taken`, unless all of them are selected.
    #[inline]
    pub(crate) fn mask_of(&self, taken: &TakenRows) -> Option<Bits<'_>> {
        self.bits_of(&taken.span).filter(|_| taken.count < taken.len())
    }

    #[inline]
    pub(crate) fn bits_of(&self, rows: &Range<u64>) -> Option<Bits<'_>> {
        let (first, mask) = self.mask.as_ref()?;
        Some(Bits::from(mask).slice((rows.start - first) as usize..(rows.end - first) as usize))
    }

    /// The first selected row from `row` on, which is no earlier than the span.
    #[inline]
    pub(crate) fn next_from(&self, row: u64) -> Option<u64> {
        let rest = Some(row..self.rows.end).filter(|rest| !rest.is_empty())?;
        Some(row + self.bits_of(&rest).map_or(Some(0), Bits::first_one)? as u64)
    }

    /// Takes out the selected rows among the first `rows` of the span.
    #[inline]
    pub(crate) fn take_span(&mut self, rows: usize) -> TakenRows {
        let Range { start, end } = self.rows;
        let taken = match self.mask() {
            _ if rows as u64 >= end - start => TakenRows { span: start..end, count: self.count },
            None => TakenRows { span: start..start + rows as u64, count: rows },
            Some(mask) => {
                let first_rows = mask.slice(0..rows);
                let len = first_rows.last_one().map_or(0, |last| last + 1);
                TakenRows { span: start..start + len as u64, count: first_rows.count_ones() }
            }
        };
        self.rows.start = self.next_from(taken.span.end).unwrap_or(end);
        self.count -= taken.count;
        taken
    }
}

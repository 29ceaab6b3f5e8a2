use lamella_kernels::{Bitmap, Bits};

use crate::memory::Scratch;

/// Repetition levels of the open page that are decoded ahead, to find where rows end.
#[derive(Default)]
pub(super) struct Lookahead {
    pub(super) levels: Scratch,
    /// A bit for each level, set where a row starts.
    pub(super) starts: Bitmap,
    /// How many of the levels have been consumed.
    pub(super) used: usize,
    /// A bit for each entry at hand, set where its row is wanted.
    pub(super) keep: Bitmap,
}

impl Lookahead {
    pub(super) fn is_empty(&self) -> bool {
        self.used == self.starts.len()
    }

    pub(super) fn starts(&self) -> Bits<'_> {
        self.starts.bits().slice(self.used..self.starts.len())
    }
}

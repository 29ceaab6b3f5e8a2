//! Telling the source which bytes of a row group are about to be read.
//!
//! Too early, and a remote source fetches pages in which nothing matches. Too late, and it makes a
//! round trip for each window.

use std::ops::Range;

use lamella_column_reader::Selection;

use super::{PageMap, RowRanges};
use crate::plan::{Chunks, Plan, Split};

/// A scan that is down to so few row groups and rows is a look-up, and fetches everything at once.
const LOOK_UP: (usize, u64) = (2, 64 << 10);
/// More matches than this in a window are taken to touch every page between them.
const SCATTERED: usize = 64;

pub(crate) struct Announcer {
    pages: PageMap,
    /// The returned leaves and their chunks, until all that they could need has been announced.
    returned: Vec<(usize, Range<u64>)>,
    windows_matched: usize,
}

impl Announcer {
    pub(crate) fn new(pages: PageMap, returned: &Chunks) -> Self {
        Self { pages, returned: returned.ranges(), windows_matched: 0 }
    }

    pub(crate) fn pages(&self) -> &PageMap {
        &self.pages
    }

    /// Announces `rows` of the returned columns, which are all that can still be read.
    pub(crate) fn all(&mut self, plan: &Plan, rows: &RowRanges) {
        plan.meter.announce(self.pages.ranges(&std::mem::take(&mut self.returned), rows));
    }

    pub(crate) fn before_testing(&mut self, plan: &Plan, split: &Split, tested: &Chunks) {
        let mut chunks = tested.ranges();
        if plan.splits.len() <= LOOK_UP.0 && split.rows.count() <= LOOK_UP.1 {
            chunks.append(&mut self.returned);
        }
        plan.meter.announce(self.pages.ranges(&chunks, &split.rows));
    }

    /// The first two windows that match fetch their own pages. After that, more are likely to.
    pub(crate) fn before_reading(&mut self, plan: &Plan, split: &Split, rows: &Selection) {
        if self.returned.is_empty() {
            return;
        }
        self.windows_matched += 1;
        let span = rows.span();
        let matches = match rows.mask() {
            _ if self.windows_matched > 2 || rows.len() > SCATTERED * SCATTERED => {
                return self.all(plan, &split.rows.within(span.start..u64::MAX).collect());
            }
            Some(mask) if rows.len() <= SCATTERED => {
                let mut each = Vec::new();
                mask.for_each_one(|row| each.push(span.start + row as u64));
                each.into_iter().map(|row| row..row + 1).collect()
            }
            _ => RowRanges::from(span),
        };
        plan.meter.announce(self.pages.ranges(&self.returned, &matches));
    }
}

//! Telling the source which bytes of a row group are about to be read.
//!
//! If that is done too early, a remote source fetches pages in which nothing matches. If it is done
//! too late, the source makes a round trip for each window.

use lamella_column_reader::Selection;

use super::chunk_set::ChunkSet;
use super::context::Context;
use super::page_map::{ChunkRange, PageMap};
use crate::ranges::RangeSet;

/// A scan with no more row groups than this may be a look-up, which fetches everything at once.
const LOOK_UP_ROW_GROUPS: usize = 2;
/// The most rows that a row group of a look-up has left to test.
const LOOK_UP_ROWS: u64 = 64 << 10;
/// Up to this many matches in a window are fetched one by one. More touch every page between them.
const FEW_MATCHES: usize = 64;
/// A window with more matches than this suggests that the rest of the row group has matches too.
const MANY_MATCHES: usize = 4096;
/// Once more windows than this have had matches, the others are likely to as well.
const FEW_WINDOWS: usize = 2;

pub(super) struct Prefetcher {
    pub(super) pages: PageMap,
    /// The chunks of the returned columns, until all that they could need has been announced.
    returned: Vec<ChunkRange>,
    windows_matched: usize,
}

impl Prefetcher {
    pub(super) fn new(pages: PageMap, returned: &ChunkSet) -> Self {
        Self { pages, returned: returned.ranges(), windows_matched: 0 }
    }

    /// Announces `rows` of the returned columns, which are all that can still be read.
    pub(super) fn announce_rest(&mut self, context: &Context, rows: &RangeSet) {
        let returned = std::mem::take(&mut self.returned);
        context.bytes.prefetch(self.pages.bytes_for(&returned, rows));
    }

    /// Announces `rows` of the `tested` columns.
    pub(super) fn before_testing(&mut self, context: &Context, rows: &RangeSet, tested: &ChunkSet) {
        let mut chunks = tested.ranges();
        if context.plan.row_groups.len() <= LOOK_UP_ROW_GROUPS && rows.count() <= LOOK_UP_ROWS {
            chunks.append(&mut self.returned);
        }
        context.bytes.prefetch(self.pages.bytes_for(&chunks, rows));
    }

    /// Announces what the returned columns need for the `matches` of a window, out of all the
    /// `candidates` of the row group.
    pub(super) fn before_reading(
        &mut self,
        context: &Context,
        candidates: &RangeSet,
        matches: &Selection,
    ) {
        if self.returned.is_empty() {
            return;
        }
        self.windows_matched += 1;
        let span = matches.span();
        if self.windows_matched > FEW_WINDOWS || matches.len() > MANY_MATCHES {
            let rest = candidates.within(span.start..u64::MAX).collect();
            return self.announce_rest(context, &rest);
        }
        let rows = match matches.mask() {
            Some(mask) if matches.len() <= FEW_MATCHES && !self.pages.is_empty() => {
                let mut rows = Vec::new();
                mask.for_each_one(|position| rows.push(span.start + position as u64));
                rows.into_iter().map(|row| row..row + 1).collect()
            }
            _ => RangeSet::from(span),
        };
        context.bytes.prefetch(self.pages.bytes_for(&self.returned, &rows));
    }
}

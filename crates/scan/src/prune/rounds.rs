//! Asking the pruners that lie outside the footer.
//!
//! Their reads come in rounds, each announced whole, so that a remote file costs a round trip for
//! each round and not for each row group.

use std::ops::Range;

use super::pruning::Pruning;
use super::{bloom, page_index};
use crate::error::Result;
use crate::progress::MeteredSource;
use crate::report::Pruner;

/// For up to this many row groups, fetching every index at once beats another round trip.
const FEW_ROW_GROUPS: usize = 4;

/// Narrows `groups` by their Bloom filters, and then by their page indexes.
pub(crate) fn by_indexes(groups: &mut [Pruning<'_>], bytes: &MeteredSource) -> Result<()> {
    let mut undecided: Vec<_> = groups.iter_mut().filter(|it| it.plan.is_undecided()).collect();
    let Some(query) = undecided.first().map(|group| group.chunks.query) else { return Ok(()) };
    let are_few = undecided.len() <= FEW_ROW_GROUPS;
    let index_ranges = |groups: &[&mut Pruning<'_>]| -> Vec<Range<u64>> {
        if !query.uses(Pruner::PageIndex) {
            return Vec::new();
        }
        groups.iter().flat_map(|group| page_index::ranges(group, are_few)).collect()
    };
    if query.uses(Pruner::BloomFilter) {
        let fetched_along = if are_few { index_ranges(&undecided) } else { Vec::new() };
        bloom::prune(&mut undecided, fetched_along, bytes)?;
        undecided.retain(|group| group.plan.is_undecided());
    }
    if query.uses(Pruner::PageIndex) {
        bytes.prefetch(index_ranges(&undecided));
        for group in undecided {
            page_index::prune(group, bytes)?;
        }
    }
    Ok(())
}

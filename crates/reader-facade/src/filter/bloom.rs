//! Probing Bloom filters. A few values need only a header and 32 bytes each.

use std::ops::Range;

use bytes::Bytes;
use lamella_bloom_filter::{BLOCK_BYTES, BloomFilter, Layout, block_may_contain};
use lamella_column_reader::Fetch;
use lamella_predicate::{Condition, Doubt};

use super::prune::{Described, Group, stated_range};
use super::{Outcome, Pruner};
use crate::Result;
use crate::plan::{Plan, Split};

/// More than any header yet written.
const HEADER_BYTES: u64 = 64;
/// One read costs about as much as this many more bytes do.
const READ_COST: usize = 8 << 10;

/// The question for one filter.
struct Probe {
    header: Range<u64>,
    /// Guessed from the footer at first, then read from the header.
    layout: Option<Layout>,
    hashes: Vec<u64>,
    /// The row group and column of an encrypted filter, which has to be read whole.
    encrypted: Option<(usize, usize)>,
}

/// Asks the filters of `splits`. The first round also fetches `along`.
pub(super) fn prune(
    plan: &Plan,
    splits: &mut [(Group, &mut Split)],
    along: Vec<Range<u64>>,
) -> Result<()> {
    let of_split = |(group, split): &(Group, &mut Split)| {
        Vec::from_iter(
            split.predicate.conditions().into_iter().map(|condition| Probe::new(group, condition)),
        )
    };
    let mut probes: Vec<_> = splits.iter().map(of_split).collect();
    let likely = probes
        .iter()
        .flatten()
        .flatten()
        .flat_map(|probe| probe.reads().into_iter().chain([probe.header.clone()]));
    plan.meter.announce(likely.chain(along));

    for slot in probes.iter_mut().flatten() {
        if let Ok(probe @ Probe { encrypted: None, .. }) = slot {
            let room = plan.file.source().len() - probe.header.start;
            match Layout::parse(&plan.meter.fetch(probe.header.clone())?) {
                Ok(layout) if layout.bitset().end as u64 <= room => probe.layout = Some(layout),
                Ok(_) => *slot = Err(Outcome::unusable(lamella_bloom_filter::Error::Truncated)),
                Err(error) => *slot = Err(Outcome::unusable(error)),
            }
        }
    }
    // This is another round trip only where the footer did not give a filter's length.
    plan.meter.announce(probes.iter().flatten().flatten().flat_map(Probe::reads));

    for ((group, split), probes) in splits.iter_mut().zip(probes) {
        let predicate = split.predicate.clone();
        let mut probes = predicate.conditions().into_iter().zip(probes);
        let mut failure = Ok(());
        group.ask(Pruner::BloomFilter, split, |condition| {
            let Some((_, probe)) = probes.find(|(own, _)| std::ptr::eq(&***own, condition)) else {
                return Ok(None);
            };
            Ok((probe?.may_hit(plan).map_err(|error| failure = Err(error)) == Ok(false))
                .then_some(false))
        });
        failure?;
    }
    Ok(())
}

impl Probe {
    fn new(group: &Group, condition: &Condition) -> Result<Self, Outcome> {
        let Described { column, leaf, chunk, meta } = group.describe(condition)?;
        let offset = meta.bloom_filter_offset;
        let len = meta.bloom_filter_length;
        let start = stated_range(group.plan, offset, Some(1))
            .ok_or_else(|| Outcome::unusable(Doubt::Absent))?
            .start;
        let encrypted = chunk.crypto_metadata.as_ref().map(|_| (group.number, *column));
        let stated = stated_range(group.plan, offset, len);
        let whole = stated.clone().filter(|_| encrypted.is_some());
        let stated = stated.filter(|_| encrypted.is_none());
        Ok(Self {
            header: whole
                .unwrap_or(start..group.plan.file.source().len().min(start + HEADER_BYTES)),
            encrypted,
            layout: stated.and_then(|range| Layout::guess((range.end - range.start) as usize)),
            hashes: leaf.probes(meta, condition).map_err(Outcome::unusable)?,
        })
    }

    fn in_file(&self, range: Range<usize>) -> Range<u64> {
        self.header.start + range.start as u64..self.header.start + range.end as u64
    }

    fn reads_all(&self, layout: Layout) -> bool {
        layout.bitset().len() <= self.hashes.len() * READ_COST
    }

    fn reads(&self) -> Vec<Range<u64>> {
        match self.layout {
            Some(layout) if self.reads_all(layout) => vec![self.in_file(layout.bitset())],
            Some(layout) => {
                self.hashes.iter().map(|&hash| self.in_file(layout.block(hash))).collect()
            }
            None => Vec::new(),
        }
    }

    fn may_hit(&self, plan: &Plan) -> Result<bool> {
        if let Some((row_group, column)) = self.encrypted {
            let plain = plan.file.decrypt_bloom_filter(row_group, column, self.header.start)?;
            let may_hit = |filter: BloomFilter<&[u8]>| {
                self.hashes.iter().any(|&hash| filter.may_contain_hash(hash))
            };
            return Ok(BloomFilter::parse(&plain).map_or(true, may_hit));
        }
        let Some(layout) = self.layout else { return Ok(true) };
        let fetch = |range| plan.meter.fetch(self.in_file(range));
        let bitset: Option<Bytes> =
            self.reads_all(layout).then(|| fetch(layout.bitset())).transpose()?;
        for &hash in &self.hashes {
            let place = layout.block(hash);
            let block = match &bitset {
                Some(bitset) => bitset.slice(place.start - layout.bitset().start..),
                None => fetch(place)?,
            };
            if block.first_chunk::<BLOCK_BYTES>().is_none_or(|block| block_may_contain(block, hash))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

//! Probing Bloom filters. A few values need only a header and 32 bytes each.

use std::ops::Range;

use lamella_bloom_filter::{BLOCK_BYTES, BloomFilter, Layout, block_may_contain};
use lamella_column_reader::Fetch;
use lamella_predicate::{Condition, Doubt};

use super::answers::Unusable;
use super::pruning::{ChunkEntry, FilterChunks, Pruning};
use crate::error::Result;
use crate::progress::MeteredSource;
use crate::report::Pruner;

/// More than any header yet written.
const HEADER_BYTES: u64 = 64;
/// One read costs about as much as this many more bytes do.
const READ_COST: usize = 8 << 10;

/// One condition's question for one Bloom filter.
struct Probe {
    /// What is read first: the header or, of an encrypted filter of known length, all of it.
    first_read: Range<u64>,
    /// Guessed from the footer at first, and then read from the header.
    layout: Option<Layout>,
    hashes: Vec<u64>,
    /// The row group and column of an encrypted filter, which has to be read whole.
    encrypted: Option<(usize, usize)>,
}

/// The probe of each condition of one row group, from left to right.
type Probes = Vec<Result<Probe, Unusable>>;

/// Asks the Bloom filters of `groups`. The first round of reads also fetches `along`.
pub(super) fn prune(
    groups: &mut [&mut Pruning<'_>],
    along: Vec<Range<u64>>,
    bytes: &MeteredSource,
) -> Result<()> {
    let mut probes: Vec<Probes> = groups.iter().map(|group| probes_of(group)).collect();
    let mut first_round = along;
    for probe in probes.iter().flatten().flatten() {
        first_round.push(probe.first_read.clone());
        first_round.extend(probe.bitset_reads());
    }
    bytes.prefetch(first_round);

    for slot in probes.iter_mut().flatten() {
        if let Ok(probe) = slot
            && let Err(reason) = probe.read_header(bytes)?
        {
            *slot = Err(reason);
        }
    }
    // This is another round trip only where the footer did not give a filter's length.
    bytes.prefetch(probes.iter().flatten().flatten().flat_map(Probe::bitset_reads));

    for (group, probes) in groups.iter_mut().zip(probes) {
        ask(group, probes, bytes)?;
    }
    Ok(())
}

fn probes_of(group: &Pruning<'_>) -> Probes {
    let conditions = group.plan.predicate.conditions();
    conditions.into_iter().map(|condition| Probe::new(&group.chunks, condition)).collect()
}

fn ask(group: &mut Pruning<'_>, probes: Probes, bytes: &MeteredSource) -> Result<()> {
    let predicate = group.plan.predicate.clone();
    let mut remaining = predicate.conditions().into_iter().zip(probes);
    let mut failure = None;
    group.ask(Pruner::BloomFilter, |_, condition| {
        // Conditions are asked about in order, but those that no longer matter are passed over.
        let found = remaining.find(|(candidate, _)| std::ptr::eq(&***candidate, condition));
        let Some((_, probe)) = found else { return Ok(None) };
        match probe?.may_hit(bytes) {
            Ok(true) => Ok(None),
            Ok(false) => Ok(Some(false)),
            Err(error) => {
                failure = Some(error);
                Ok(None)
            }
        }
    });
    failure.map_or(Ok(()), Err)
}

impl Probe {
    fn new(chunks: &FilterChunks<'_>, condition: &Condition) -> Result<Self, Unusable> {
        let ChunkEntry { column, leaf, chunk, meta } = chunks.entry(condition)?;
        let file = &chunks.query.file;
        let first_byte = file.stated_range(meta.bloom_filter_offset, Some(1));
        let start = first_byte.ok_or(Doubt::Absent)?.start;
        let header = start..file.size().min(start + HEADER_BYTES);
        let whole = file.stated_range(meta.bloom_filter_offset, meta.bloom_filter_length);
        let hashes = leaf.probes(meta, condition)?;
        if chunk.crypto_metadata.is_some() {
            let encrypted = Some((chunks.row_group, *column));
            return Ok(Self {
                first_read: whole.unwrap_or(header),
                layout: None,
                hashes,
                encrypted,
            });
        }
        let layout = whole.and_then(|whole| Layout::guess((whole.end - whole.start) as usize));
        Ok(Self { first_read: header, layout, hashes, encrypted: None })
    }

    /// A failed read ends the scan, but a damaged header only makes the filter unusable.
    fn read_header(&mut self, bytes: &MeteredSource) -> Result<Result<(), Unusable>> {
        if self.encrypted.is_some() {
            return Ok(Ok(()));
        }
        let room = bytes.file.size() - self.first_read.start;
        Ok(match Layout::parse(&bytes.fetch(self.first_read.clone())?) {
            Ok(layout) if layout.bitset().end as u64 <= room => {
                self.layout = Some(layout);
                Ok(())
            }
            Ok(_) => Err(Unusable::damaged(lamella_bloom_filter::Error::Truncated)),
            Err(error) => Err(Unusable::damaged(error)),
        })
    }

    /// Where `range` of the filter is in the file.
    fn in_file(&self, range: Range<usize>) -> Range<u64> {
        let start = self.first_read.start;
        start + range.start as u64..start + range.end as u64
    }

    /// Whether one read of the bitset costs less than a read of each value's block.
    fn reads_whole_bitset(&self, layout: Layout) -> bool {
        layout.bitset().len() <= self.hashes.len() * READ_COST
    }

    fn bitset_reads(&self) -> Vec<Range<u64>> {
        let Some(layout) = self.layout else { return Vec::new() };
        if self.reads_whole_bitset(layout) {
            return vec![self.in_file(layout.bitset())];
        }
        self.hashes.iter().map(|&hash| self.in_file(layout.block(hash))).collect()
    }

    /// Whether the chunk may hold one of the values.
    fn may_hit(&self, bytes: &MeteredSource) -> Result<bool> {
        if let Some((row_group, column)) = self.encrypted {
            let start = self.first_read.start;
            let plain = bytes.file.decrypt_bloom_filter(bytes, row_group, column, start)?;
            let Ok(filter) = BloomFilter::parse(&plain) else { return Ok(true) };
            return Ok(self.hashes.iter().any(|&hash| filter.may_contain_hash(hash)));
        }
        let Some(layout) = self.layout else { return Ok(true) };
        let mut bitset = None;
        if self.reads_whole_bitset(layout) {
            bitset = Some(bytes.fetch(self.in_file(layout.bitset()))?);
        }
        for &hash in &self.hashes {
            let place = layout.block(hash);
            let block = match &bitset {
                Some(bitset) => bitset.slice(place.start - layout.bitset().start..),
                None => bytes.fetch(self.in_file(place))?,
            };
            let block = block.first_chunk::<BLOCK_BYTES>();
            if block.is_none_or(|block| block_may_contain(block, hash)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

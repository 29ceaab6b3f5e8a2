//! Choosing an encoding by trying each on a sample of a page.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use lamella_compression::{Codec, Compression};
use lamella_page_header::Encoding;
use lamella_rle_hybrid::BitWidth;
use lamella_schema::PhysicalType;

use super::growth::Growth;
use crate::dictionary::Dictionary;
use crate::error::Error;
use crate::settings::{Settings, encodings};
use crate::statistics::Bounds;
use crate::values::{ValueSlice, encode};
use crate::workspace::{PageBody, Workspace};

const MOST_SAMPLE_VALUES: usize = 8192;
const MOST_SAMPLE_BYTES: usize = 64 << 10;
/// In a smaller chunk, trials of the compressor would cost more than the chunk itself.
const LEAST_COMPRESSED_TRIAL: usize = 16 << 10;
/// What a byte costs in time, to compress and to decompress, as a share of a byte in the file.
const COMPRESSOR_TOLL: f64 = 0.01;

/// How a chunk's pages are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    /// If `is_aligned`, indexes are widened to a power of two of bits. No index then straddles a
    /// byte, so an entropy coder sees how often each occurs.
    Dictionary {
        is_aligned: bool,
    },
    Direct(Encoding),
}

impl Plan {
    /// The width at which to pack indexes that need `least` bits.
    pub fn index_width(least: BitWidth, is_aligned: bool) -> BitWidth {
        match BitWidth::new(least.get().next_power_of_two()) {
            Some(aligned) if is_aligned => aligned,
            _ => least,
        }
    }
}

/// A page on which encodings are tried.
pub(crate) struct Trial<'a> {
    values: ValueSlice<'a>,
    physical_type: PhysicalType,
    settings: &'a Settings,
    /// How many values the whole chunk is expected to have.
    expected: usize,
    /// How many values are encoded in each trial.
    sample: usize,
    compression: Compression,
    workspace: &'a mut Workspace,
}

impl<'a> Trial<'a> {
    /// `values` must not be empty.
    pub fn new(
        values: ValueSlice<'a>,
        physical_type: PhysicalType,
        expected: usize,
        settings: &'a Settings,
        workspace: &'a mut Workspace,
    ) -> Self {
        let width = values.plain_bytes().div_ceil(values.len());
        let most = MOST_SAMPLE_VALUES.min(MOST_SAMPLE_BYTES / width).max(8);
        let sample = (expected / 32).max(256).min(most).min(values.len());
        let is_small = expected.saturating_mul(width) < LEAST_COMPRESSED_TRIAL;
        let compression = if is_small { Compression::NONE } else { settings.compression };
        Self { values, physical_type, settings, expected, sample, compression, workspace }
    }

    /// The best plan. If it has a dictionary, that comes with it and holds the page's indexes.
    pub fn choose(
        mut self,
        wants_dictionary: Option<bool>,
        bounds: Option<&Bounds>,
    ) -> Result<(Plan, Option<Dictionary>), Error> {
        let is_hopeful = wants_dictionary.unwrap_or_else(|| self.has_repeats());
        let Some(mut dictionary) = Dictionary::new(self.physical_type).filter(|_| is_hopeful)
        else {
            let encoding = match self.direct_candidates()[..] {
                [only] => only,
                _ => self.best_direct()?.0,
            };
            return Ok((Plan::Direct(encoding), None));
        };
        dictionary.intern(self.values, bounds);
        let (is_aligned, cost) = self.dictionary_cost(&dictionary)?;
        if wants_dictionary.is_none() {
            let (encoding, direct_cost) = self.best_direct()?;
            // A dictionary is the fastest to read and to filter, so it wins a close call.
            if direct_cost < 0.98 * cost {
                return Ok((Plan::Direct(encoding), None));
            }
        }
        Ok((Plan::Dictionary { is_aligned }, Some(dictionary)))
    }

    /// Whether `dictionary`, which holds the page's indexes, now costs clearly more than doing
    /// without it. The page has added `new_entries` to it.
    pub fn has_outgrown(
        mut self,
        dictionary: &Dictionary,
        is_aligned: bool,
        new_entries: usize,
    ) -> Result<bool, Error> {
        let indexes = &dictionary.indexes[dictionary.indexes.len() - self.sample..];
        let width = Plan::index_width(dictionary.index_width(), is_aligned);
        let index_cost = self.index_cost(indexes, width)?;
        let (_, direct_cost) = self.best_direct()?;
        // An entry costs about what a value does, and new ones are likely to get rarer.
        let entry_cost = 0.5 * direct_cost * new_entries as f64 / self.values.len() as f64;
        Ok(direct_cost < 0.9 * (index_cost + entry_cost))
    }

    /// The encodings without a dictionary that may be chosen, quickest first.
    fn direct_candidates(&self) -> Vec<Encoding> {
        if let Some(asked) = self.settings.encoding {
            return vec![asked];
        }
        if self.settings.compatible {
            return vec![Encoding::Plain];
        }
        let is_float = matches!(self.physical_type, PhysicalType::Float | PhysicalType::Double);
        let is_candidate = |encoding: &Encoding| match encoding {
            // Split streams are no smaller by themselves, and some readers know them only for floats.
            Encoding::ByteStreamSplit => is_float && self.is_compressed(),
            Encoding::DeltaByteArray => self.physical_type == PhysicalType::ByteArray,
            Encoding::Alp => false,
            _ => true,
        };
        encodings(self.physical_type).iter().copied().filter(is_candidate).collect()
    }

    /// The best encoding without a dictionary, and its cost for each value.
    fn best_direct(&mut self) -> Result<(Encoding, f64), Error> {
        let sample = self.values.tail(self.sample);
        let mut best = Encoding::Plain;
        let mut least_cost = f64::INFINITY;
        for encoding in self.direct_candidates() {
            let cost = self.cost(|body| encode(sample, encoding, body))? / sample.len() as f64;
            // A later encoding is slower and must earn its place. Shared prefixes are much slower,
            // both to write and to read.
            let share = if encoding == Encoding::DeltaByteArray { 0.8 } else { 0.98 };
            if cost < share * least_cost {
                best = encoding;
                least_cost = cost;
            }
        }
        Ok((best, least_cost))
    }

    /// Whether to align the indexes, and the cost for each value of indexes and entries.
    fn dictionary_cost(&mut self, dictionary: &Dictionary) -> Result<(bool, f64), Error> {
        let indexes = &dictionary.indexes;
        let found = dictionary.len();
        let entry_bytes = dictionary.plain_bytes() as f64 / found as f64;
        let most_entries = self.settings.usual_dictionary_limit() as f64 / entry_bytes;
        // If the dictionary fills up, it serves only the values that come before that.
        let mut served = self.expected as f64;
        let growth = Growth::of(indexes, found);
        while growth.entries(served) > most_entries && served > 2.0 * indexes.len() as f64 {
            served /= 2.0;
        }
        let entries = growth.entries(served);

        let tried = found.min(self.sample / 2).max(1);
        let entry_cost = self.cost(|body| dictionary.encode_entries(tried, body))? / tried as f64;
        let sample = &indexes[indexes.len() - self.sample..];
        let least_width = BitWidth::of(entries as u64 - 1);
        let aligned_width = Plan::index_width(least_width, true);
        let mut index_cost = self.index_cost(sample, least_width)?;
        let mut is_aligned = false;
        if aligned_width != least_width && self.is_compressed() {
            let aligned_cost = self.index_cost(sample, aligned_width)?;
            if aligned_cost < 0.96 * index_cost {
                is_aligned = true;
                index_cost = aligned_cost;
            }
        }
        Ok((is_aligned, index_cost + entry_cost * entries / served))
    }

    /// The cost of each of `indexes` at `width`.
    fn index_cost(&mut self, indexes: &[u32], width: BitWidth) -> Result<f64, Error> {
        let cost = self.cost(|body| lamella_dictionary::encode_at(indexes, width, &mut body.bytes));
        Ok(cost? / indexes.len() as f64)
    }

    /// The compressed size of what `encode` writes, and the toll on its size before compression.
    fn cost(&mut self, encode: impl FnOnce(&mut PageBody)) -> Result<f64, Error> {
        encode(self.workspace.body.clear());
        let toll = COMPRESSOR_TOLL * self.workspace.body.bytes.len() as f64;
        Ok(self.workspace.compressed_size(self.compression)? as f64 + toll)
    }

    fn is_compressed(&self) -> bool {
        self.compression.codec() != Codec::Uncompressed
    }

    /// Whether a dictionary stands a chance, judged by a few scattered values.
    ///
    /// If there are at most `n` distinct values, then by the birthday problem several pairs among
    /// `4 * sqrt(n)` of them are equal.
    fn has_repeats(&self) -> bool {
        let len = self.values.len();
        let width = self.values.plain_bytes().div_ceil(len);
        let most_entries = self.settings.usual_dictionary_limit() / width;
        let probes = 4 * self.expected.min(most_entries).max(1).isqrt();
        let stride = len / probes;
        if stride < 2 {
            return true;
        }
        // One value from each stride, at a place that no cycle in the data keeps step with.
        let place = |probe: usize| {
            let jitter = probe.wrapping_mul(probe).wrapping_mul(0x9E37_79B1) >> 16;
            probe * stride + jitter % stride
        };
        let mut seen = HashSet::with_capacity_and_hasher(probes, FixedState::default());
        let repeats = (0..probes).filter(|&probe| !seen.insert(self.values.get(place(probe))));
        if repeats.take(4).count() == 4 {
            return true;
        }
        // Short runs of equal values lie between probes so far apart, so look at neighbours too.
        let places = (0..probes).step_by(8).map(|probe| place(probe).max(1));
        let in_runs = places.filter(|&at| self.values.get(at) == self.values.get(at - 1));
        in_runs.count() > probes / 16
    }
}

//! Choosing an encoding by trying each on a sample of a page.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use lamella_compression::{Codec, Compression};
use lamella_page_header::Encoding;
use lamella_rle_hybrid::BitWidth;
use lamella_schema::PhysicalType;

use crate::dictionary::Dictionary;
use crate::page::Body;
use crate::statistics::Bounds;
use crate::values::Slice;
use crate::{Error, Settings, Workspace, encodings};

const MOST_SAMPLE_VALUES: usize = 8192;
const MOST_SAMPLE_BYTES: usize = 64 << 10;
/// In a smaller chunk, trials of the compressor would cost more than the chunk itself.
const LEAST_COMPRESSED_TRIAL: usize = 16 << 10;
/// What a byte costs in time, to compress and to decompress, as a share of a byte in the file.
const COMPRESSOR_TOLL: f64 = 0.02;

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
    pub fn index_width(least: BitWidth, is_aligned: bool) -> BitWidth {
        let aligned = BitWidth::new(least.get().next_power_of_two());
        aligned.filter(|_| is_aligned).unwrap_or(least)
    }
}

/// A page on which encodings are tried.
pub(crate) struct Trial<'a> {
    values: Slice<'a>,
    physical_type: PhysicalType,
    settings: &'a Settings,
    /// How many values the whole chunk is expected to have.
    expected: usize,
    /// How many are encoded in each trial.
    sample: usize,
    compression: Compression,
    workspace: &'a mut Workspace,
}

impl<'a> Trial<'a> {
    /// `values` must not be empty.
    pub fn new(
        values: Slice<'a>,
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
            return Ok((Plan::Direct(self.direct()?.0), None));
        };
        dictionary.intern(self.values, bounds);
        let (is_aligned, cost) = self.dictionary(&dictionary)?;
        if wants_dictionary.is_none() {
            let (encoding, direct_cost) = self.direct()?;
            // A dictionary is the fastest to read and to filter, so it wins a close call.
            if direct_cost < 0.98 * cost {
                return Ok((Plan::Direct(encoding), None));
            }
        }
        Ok((Plan::Dictionary { is_aligned }, Some(dictionary)))
    }

    /// The best encoding without a dictionary, and its cost for each value.
    fn direct(&mut self) -> Result<(Encoding, f64), Error> {
        let sample = self.values.tail(self.sample);
        let settings = self.settings;
        let of = self.physical_type;
        let is_compressed = self.compression.codec() != Codec::Uncompressed;
        let is_candidate = |encoding| match (settings.encoding, encoding) {
            (Some(asked), _) => encoding == asked,
            _ if settings.compatible => encoding == Encoding::Plain,
            // It is no smaller by itself, and some readers know it only for floats.
            (_, Encoding::ByteStreamSplit) => {
                is_compressed && matches!(of, PhysicalType::Float | PhysicalType::Double)
            }
            (_, Encoding::DeltaByteArray) => of == PhysicalType::ByteArray,
            _ => encoding != Encoding::Alp,
        };
        let mut best = (Encoding::Plain, f64::INFINITY);
        for &encoding in encodings(of).iter().filter(|&&encoding| is_candidate(encoding)) {
            let cost = self.cost(|body| sample.encode(encoding, body))? / sample.len() as f64;
            // Later encodings are slower and must earn their place. Shared prefixes are much slower,
            // to write and to read.
            let share = if encoding == Encoding::DeltaByteArray { 0.8 } else { 0.98 };
            if cost < share * best.1 {
                best = (encoding, cost);
            }
        }
        Ok(best)
    }

    /// Whether to align the indexes, and the cost for each value of indexes and entries.
    fn dictionary(&mut self, dictionary: &Dictionary) -> Result<(bool, f64), Error> {
        let indexes = &dictionary.indexes;
        let found = dictionary.len();
        let entry_bytes = dictionary.plain_bytes() as f64 / found as f64;
        let room = self.settings.dictionary_bytes as f64 / entry_bytes;
        // If the dictionary fills up, it serves only the values that come before that.
        let mut served = self.expected as f64;
        let growth = Growth::of(indexes, found);
        while growth.entries(served) > room && served > 2.0 * indexes.len() as f64 {
            served /= 2.0;
        }
        let entries = growth.entries(served);

        let tried = found.min(self.sample / 2).max(1);
        let entry_cost = self.cost(|body| dictionary.encode_entries(tried, body))? / tried as f64;
        let sample = &indexes[indexes.len() - self.sample..];
        let least = BitWidth::of(entries as u64 - 1);
        let encode = |width| {
            move |body: &mut Body| lamella_dictionary::encode_at(sample, width, &mut body.bytes)
        };
        let packed = self.cost(encode(least))?;
        let aligned = match Plan::index_width(least, true) {
            width if width != least && self.compression.codec() != Codec::Uncompressed => {
                self.cost(encode(width))?
            }
            _ => packed,
        };
        let is_aligned = aligned < 0.96 * packed;
        let index_cost = if is_aligned { aligned } else { packed } / sample.len() as f64;
        Ok((is_aligned, index_cost + entry_cost * entries / served))
    }

    fn cost(&mut self, encode: impl FnOnce(&mut Body)) -> Result<f64, Error> {
        encode(self.workspace.body.clear());
        let len = self.workspace.body.bytes.len() as f64;
        Ok(self.workspace.trial(self.compression)? as f64 + COMPRESSOR_TOLL * len)
    }

    /// Whether a dictionary stands a chance. By the birthday problem, among four times the square
    /// root of a number of values some would be equal, were there no more distinct ones than that.
    fn has_repeats(&self) -> bool {
        let len = self.values.len();
        let most = self.settings.dictionary_bytes / self.values.plain_bytes().div_ceil(len);
        let probes = 4 * self.expected.min(most).max(1).isqrt();
        let Some(stride @ 2..) = len.checked_div(probes) else { return true };
        // One value from each stretch, at a place that no cycle in the data keeps step with.
        let place = |probe: usize| {
            probe * stride + (probe.wrapping_mul(probe).wrapping_mul(0x9E37_79B1) >> 16) % stride
        };
        let mut seen = HashSet::with_capacity_and_hasher(probes, FixedState::default());
        let repeats = (0..probes).filter(|&probe| !seen.insert(self.values.get(place(probe))));
        // Runs are too short for probes so far apart.
        let runs = (0..probes).step_by(8).map(|probe| place(probe).max(1));
        let runs = runs.filter(|&at| self.values.get(at) == self.values.get(at - 1));
        repeats.take(4).count() == 4 || runs.count() > probes / 16
    }
}

/// How a dictionary grows with the values that it has seen, judged from one page.
struct Growth {
    values: f64,
    entries: f64,
    /// New entries for each value, at the end of the page.
    rate: f64,
    /// How many entries are still to come.
    unseen: f64,
}

impl Growth {
    fn of(indexes: &[u32], entries: usize) -> Self {
        let mut counts = vec![0u8; entries];
        indexes.iter().for_each(|&it| counts[it as usize] = counts[it as usize].saturating_add(1));
        let occurring = |times| counts.iter().filter(|&&count| count == times).count() as f64;
        let once = occurring(1);
        let twice = occurring(2);
        let values = indexes.len() as f64;
        let entries = entries as f64;
        // Values in no order: Good and Turing give the rate, and Chao what is unseen.
        let scattered = (once / values, once * once / (2.0 * twice + 1.0));
        // Values that drift: what the second half of the page added, against the first half.
        let early = f64::from(lamella_kernels::max(&indexes[..indexes.len() / 2])) + 1.0;
        let late = entries - early;
        let drifting = (2.0 * late / values, late * late / (early - late).max(1e-3));
        let (rate, unseen) = if drifting.1 > scattered.1 { drifting } else { scattered };
        Self { values, entries, rate, unseen }
    }

    fn entries(&self, values: f64) -> f64 {
        let tries = (values - self.values).max(0.0) * self.rate;
        self.entries - self.unseen * (-tries / self.unseen.max(1e-9)).exp_m1()
    }
}

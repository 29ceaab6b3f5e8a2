//! Going through every value of a page.

use bytes::Bytes;
use lamella_bloom_filter::BloomFilter;
use lamella_column_reader::{EntryBuffers, StoredPage, StoredValues};

use super::tally::Tally;
use crate::Result;
use crate::chunk::Dictionary;
use crate::order::Order;

/// Memory that is reused from page to page.
#[derive(Default)]
pub(super) struct Buffers {
    pub entries: EntryBuffers,
    looked_up: Vec<u8>,
    /// For each entry of the dictionary, whether the page has used it.
    used: Vec<bool>,
}

/// What the values of one chunk are held against.
pub(super) struct Values<'a> {
    pub column: lamella_schema::Column<'a>,
    pub order: Order,
    pub filter: Option<BloomFilter<Bytes>>,
    pub dictionary: Option<Dictionary>,
    /// Whether the filter denies some entry of the dictionary. It may be one that no page uses.
    pub denies_entries: bool,
}

impl Values<'_> {
    pub fn set_dictionary(&mut self, dictionary: Dictionary) {
        let entries = dictionary.values();
        self.denies_entries = self.denied((0..entries.len()).map(|at| entries.get(at))).is_some();
        self.dictionary = Some(dictionary);
    }

    /// Reads `page`, which has `len` entries, to its end.
    pub fn tally(&self, page: &mut StoredPage, len: usize, buffers: &mut Buffers) -> Result<Tally> {
        let mut tally = Tally::default();
        let dictionary =
            self.dictionary.as_ref().map_or(StoredValues::Indexes(&[]), Dictionary::values);
        // Marks spare comparing an entry twice, but going through them must not outweigh the page.
        let marks = self.order != Order::Float && dictionary.len() <= len.saturating_mul(4);
        buffers.used.clear();
        while let Some(entries) = page.read(usize::MAX, &mut buffers.entries)? {
            tally.add_levels(&entries, self.column);
            let StoredValues::Indexes(indexes) = entries.values else {
                self.add(entries.values, &mut tally);
                tally.denied = tally.denied.or_else(|| {
                    self.denied((0..entries.values.len()).map(|at| entries.values.get(at)))
                });
                continue;
            };
            let indexes_as_values = indexes.iter().map(|&index| dictionary.get(index as usize));
            if self.denies_entries {
                tally.denied = tally.denied.or_else(|| self.denied(indexes_as_values.clone()));
            }
            match dictionary {
                StoredValues::Fixed { bytes, width, .. }
                    if matches!(width, 4 | 8) || !marks && width > 0 =>
                {
                    let looked_up = &mut buffers.looked_up;
                    looked_up.resize(looked_up.len().max(indexes.len() * width), 0);
                    let out = &mut looked_up[..indexes.len() * width];
                    lamella_kernels::gather(width, bytes, indexes, out)
                        .expect("the indexes are checked");
                    self.add(
                        StoredValues::Fixed { bytes: out, width, len: indexes.len() },
                        &mut tally,
                    );
                }
                _ if marks => {
                    buffers.used.resize(dictionary.len(), false);
                    indexes.iter().for_each(|&index| buffers.used[index as usize] = true);
                }
                _ => indexes_as_values.for_each(|value| tally.extremes.offer(self.order, value)),
            }
            if let StoredValues::Arrays { views, .. } = dictionary {
                tally.value_bytes +=
                    indexes.iter().map(|&index| length(&views[index as usize])).sum::<u64>();
            }
        }
        for (index, _) in buffers.used.iter().enumerate().filter(|(_, used)| **used) {
            tally.extremes.offer(self.order, dictionary.get(index));
        }
        if self.column.type_length() > 0 {
            tally.value_bytes = tally.values * self.column.type_length() as u64;
        }
        Ok(tally)
    }

    fn add(&self, values: StoredValues, tally: &mut Tally) {
        tally.nans += tally.extremes.offer_all(self.order, values);
        if let StoredValues::Arrays { views, .. } = values {
            tally.value_bytes += views.iter().map(length).sum::<u64>();
        }
    }

    /// The first of `values` that the Bloom filter says is absent.
    fn denied<'v>(&self, mut values: impl Iterator<Item = &'v [u8]>) -> Option<Vec<u8>> {
        let filter = self.filter.as_ref()?;
        values.find(|value| !filter.may_contain(value)).map(Into::into)
    }
}

fn length(view: &[u64; 2]) -> u64 {
    u64::from(view[0] as u32)
}

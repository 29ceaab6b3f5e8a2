//! Going through every value of a page.

use bytes::Bytes;
use lamella_bloom_filter::BloomFilter;
use lamella_column_reader::{EntryBuffers, StoredPage, StoredValues, Views};
use lamella_statistics::SortOrder;

use super::tally::Tally;
use crate::Result;
use crate::column::LeafColumn;
use crate::pages::Dictionary;

/// Memory that is reused from page to page.
#[derive(Default)]
pub(super) struct ValueBuffers {
    pub entries: EntryBuffers,
    looked_up: Vec<u8>,
    /// For each entry of the dictionary, whether the page has used it.
    used: Vec<bool>,
}

/// Tallies the values of one chunk, and holds them against its Bloom filter.
pub(super) struct ValueChecker<'a> {
    column: lamella_schema::Column<'a>,
    order: SortOrder,
    pub filter: Option<BloomFilter<Bytes>>,
    pub dictionary: Option<Dictionary>,
    /// Whether the filter denies some entry of the dictionary. It may be one that no page uses.
    denies_dictionary: bool,
}

impl<'a> ValueChecker<'a> {
    pub fn new(column: &LeafColumn<'a>) -> Self {
        Self {
            column: column.field,
            order: column.order,
            filter: None,
            dictionary: None,
            denies_dictionary: false,
        }
    }

    pub fn set_dictionary(&mut self, dictionary: Dictionary) {
        self.denies_dictionary = self.first_denied(each(dictionary.values())).is_some();
        self.dictionary = Some(dictionary);
    }

    /// Reads `page`, which has `len` entries, to its end.
    pub fn tally(
        &self,
        page: &mut StoredPage,
        len: usize,
        buffers: &mut ValueBuffers,
    ) -> Result<Tally> {
        let ValueBuffers { entries: entry_buffers, looked_up, used } = buffers;
        let mut tally = Tally::default();
        let dictionary =
            self.dictionary.as_ref().map_or(StoredValues::Indexes(&[]), Dictionary::values);
        // Marking the entries that are used spares comparing one twice. It cannot count NaNs, and
        // going through the marks of a large dictionary would outweigh a small page.
        let marks = self.order != SortOrder::Float && dictionary.len() <= len.saturating_mul(4);
        used.clear();

        while let Some(entries) = page.read(usize::MAX, entry_buffers)? {
            tally.add_levels(&entries, self.column);
            let StoredValues::Indexes(indexes) = entries.values else {
                self.add(entries.values, &mut tally);
                tally.denied = tally.denied.or_else(|| self.first_denied(each(entries.values)));
                continue;
            };
            let values = indexes.iter().map(|&index| dictionary.get(index as usize));
            if self.denies_dictionary {
                tally.denied = tally.denied.or_else(|| self.first_denied(values.clone()));
            }
            match dictionary {
                StoredValues::Fixed { bytes, width, .. }
                    if matches!(width, 4 | 8) || !marks && width > 0 =>
                {
                    self.add(look_up(bytes, width, indexes, looked_up), &mut tally);
                }
                _ if marks => {
                    used.resize(dictionary.len(), false);
                    for &index in indexes {
                        used[index as usize] = true;
                    }
                }
                _ => {
                    for value in values {
                        tally.extremes.offer(self.order, value);
                    }
                }
            }
            if let StoredValues::Arrays { views, .. } = dictionary {
                let lengths = indexes.iter().map(|&index| length(&views[index as usize]));
                tally.value_bytes += lengths.sum::<u64>();
            }
        }

        for (index, &is_used) in used.iter().enumerate() {
            if is_used {
                tally.extremes.offer(self.order, dictionary.get(index));
            }
        }
        if self.column.type_length() > 0 {
            tally.value_bytes = tally.values * self.column.type_length() as u64;
        }
        Ok(tally)
    }

    /// Adds the extremes, the NaNs and the lengths of `values` to `tally`.
    fn add(&self, values: StoredValues, tally: &mut Tally) {
        match values {
            StoredValues::Fixed { bytes, width, .. } => {
                tally.nans += tally.extremes.offer_fixed(self.order, width, bytes) as u64;
            }
            StoredValues::Arrays { views, buffers } => {
                let arrays = Views::new(views, buffers);
                tally.extremes.offer_arrays(
                    self.order,
                    views.len(),
                    #[inline(always)]
                    |position| arrays.onward(position),
                );
                tally.value_bytes += views.iter().map(length).sum::<u64>();
            }
            StoredValues::Indexes(_) => {}
        }
    }

    /// The first of `values` that the Bloom filter says is absent.
    fn first_denied<'v>(&self, mut values: impl Iterator<Item = &'v [u8]>) -> Option<Vec<u8>> {
        let filter = self.filter.as_ref()?;
        values.find(|value| !filter.may_contain(value)).map(Into::into)
    }
}

fn each(values: StoredValues<'_>) -> impl Iterator<Item = &[u8]> {
    (0..values.len()).map(move |position| values.get(position))
}

/// The entries at `indexes` of a `dictionary` of values that have `width` bytes, copied to `out`.
fn look_up<'a>(
    dictionary: &[u8],
    width: usize,
    indexes: &[u32],
    out: &'a mut Vec<u8>,
) -> StoredValues<'a> {
    let len = indexes.len() * width;
    out.resize(out.len().max(len), 0);
    lamella_kernels::gather(width, dictionary, indexes, &mut out[..len])
        .expect("the indexes are checked");
    StoredValues::Fixed { bytes: &out[..len], width, len: indexes.len() }
}

/// The length of the byte array that an Arrow view stands for.
fn length(view: &[u64; 2]) -> u64 {
    u64::from(view[0] as u32)
}

//! How the open chunk is encoded: when its dictionary starts, and when that is given up.

use std::ops::Range;

use arrow_array::cast::AsArray;
use lamella_page_header::Encoding;
use lamella_schema::PhysicalType;

use crate::choose::{LONG_VALUE_BYTES, Plan, Repeats, long_values_repeat};
use crate::dictionary::{Dictionary, KeyMap};
use crate::leaves::Leaf;
use crate::open_page::ValueSource;
use crate::settings::{Categories, Settings};

/// How large a dictionary of very long values may get before it has to show repeats.
const PROBATION_BYTES: usize = 8 << 20;

#[derive(Debug, Default)]
pub(crate) struct ChunkEncoding {
    /// `None` before the first values, and again when the dictionary has been given up.
    pub plan: Option<Plan>,
    /// How many values the page had from which the plan was made.
    pub measured: usize,
    /// How many entries the dictionary had when it was last tried against the other encodings.
    pub tried_entries: usize,
    /// How many pages in a row the dictionary has lost such a trial.
    pub lost_trials: usize,
    /// Kept to the end of the chunk, even once pages stop using it.
    pub dictionary: Option<Dictionary>,
    /// What looking ahead found, if the dictionary was started for long values.
    long_values: Option<Repeats>,
    /// The sum of the lengths of the byte arrays in the pages that use the dictionary.
    served_bytes: usize,
    /// The size of the categories that were taken in whole, which every chunk repeats.
    pub category_bytes: usize,
}

impl ChunkEncoding {
    /// The dictionary, while pages still use it.
    pub fn live_dictionary(&mut self) -> Option<&mut Dictionary> {
        match self.plan {
            Some(Plan::Dictionary { .. }) => self.dictionary.as_mut(),
            _ => None,
        }
    }

    pub fn value_source(&mut self) -> ValueSource<'_> {
        match (self.plan, &mut self.dictionary) {
            (Some(Plan::Dictionary { is_aligned }), Some(dictionary)) => {
                ValueSource::Indexes { dictionary, is_aligned }
            }
            (Some(Plan::Direct(encoding)), _) => ValueSource::Staged(encoding),
            _ => ValueSource::Staged(Encoding::Plain),
        }
    }

    /// Starts a dictionary with no trial, if the byte arrays from `first_row` of `leaf` call for
    /// one: they are categories, come in a small dictionary, or are long and repeat.
    pub fn start_early(&mut self, leaf: &Leaf, first_row: usize, settings: &Settings) {
        let is_called_for = match leaf.values.as_any_dictionary_opt() {
            _ if settings.categories != Categories::None => true,
            Some(array)
                if KeyMap::plain_bytes(array.values()) <= settings.usual_dictionary_limit() =>
            {
                true
            }
            _ => {
                let repeats = long_values_repeat(leaf, first_row);
                self.long_values = Some(repeats);
                repeats != Repeats::No
            }
        };
        if is_called_for {
            self.plan = Some(Plan::Dictionary { is_aligned: false });
            self.dictionary = Dictionary::new(PhysicalType::ByteArray);
        }
    }

    /// Interns the categories of `leaf` in their own order, ahead of `rows`.
    ///
    /// Unless all categories are kept, only those are taken that one of the next `chunk_rows` holds.
    pub fn adopt_categories(
        &mut self,
        leaf: &Leaf,
        rows: Range<usize>,
        chunk_rows: usize,
        settings: &Settings,
    ) {
        let Some(array) = leaf.values.as_any_dictionary_opt() else { return };
        let Some(dictionary) = self.live_dictionary() else { return };
        let bytes_before = dictionary.plain_bytes();
        let limit = match settings.categories {
            Categories::None => return,
            Categories::Ordered => usize::MAX,
            Categories::Used | Categories::All => settings.raised_dictionary_limit(),
        };
        let (key_map, interner) = dictionary.key_map(array.values());
        if settings.categories != Categories::Used && key_map.intern_all(interner, limit) {
            let added = dictionary.plain_bytes() - bytes_before;
            self.category_bytes += added;
            return;
        }

        let new_keys = |rows: Range<usize>| {
            let slots = leaf.slots(rows);
            key_map.new_keys(array.keys(), slots.clone(), leaf.present(slots))
        };
        let ahead = rows.start..leaf.rows().min(rows.start + chunk_rows).max(rows.end);
        let mut keys = new_keys(rows.clone());
        if !keys.is_empty() && ahead != rows {
            keys = new_keys(ahead);
        }
        for key in keys {
            if interner.bytes().len() > limit {
                break;
            }
            key_map.intern(key, interner);
        }
    }

    /// Notes a page with this many bytes of byte arrays, and gives up a dictionary that has grown
    /// past its limit.
    pub fn after_page(&mut self, string_bytes: usize, settings: &Settings) {
        let Some(dictionary) = self.live_dictionary() else { return };
        let size = dictionary.plain_bytes();
        let has_long_entries = size >= LONG_VALUE_BYTES * dictionary.len();
        self.served_bytes += string_bytes;
        let is_paying = has_long_entries && self.served_bytes >= size + size / 2;
        let limit = match (settings.categories, self.long_values) {
            (Categories::Ordered, _) => usize::MAX,
            (Categories::Used | Categories::All, _) | (_, Some(Repeats::Yes)) => {
                settings.raised_dictionary_limit()
            }
            _ if is_paying => settings.raised_dictionary_limit(),
            (_, Some(Repeats::Unknown)) => settings.dictionary_bytes.unwrap_or(PROBATION_BYTES),
            _ => settings.usual_dictionary_limit(),
        };
        if size > limit {
            self.plan = None;
        }
    }
}

//! From an entry of a dictionary to the entries of data pages that refer to it.

use std::ops::Range;

use lamella_column_reader::{Entries, StoredValues};
use serde::Serialize;

use crate::pages::{data_layout, is_dictionary};
use crate::{Inspector, Result};

/// The entries of a chunk that have one dictionary key.
#[derive(Clone, Debug, Default, Serialize)]
pub struct KeyUses {
    /// How many there are, in the pages before any that is damaged.
    pub total: u64,
    /// Those that were asked for.
    pub uses: Vec<KeyUse>,
    /// Why the search ended early.
    pub problem: Option<String>,
}

/// An entry that has the key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct KeyUse {
    /// Its page.
    pub page: u64,
    /// Its position in the page.
    pub entry: usize,
    /// Its row in the row group.
    pub row: u64,
}

/// Goes through a chunk's entries in order.
struct KeySearch {
    key: u32,
    wanted: Range<u64>,
    max_definition: u8,
    /// The position of the next entry in its page.
    entry: usize,
    rows_begun: u64,
    found: KeyUses,
}

impl Inspector {
    /// The entries that refer to entry `key` of the page numbered `dictionary_page`. Of these, the
    /// ones at the positions `wanted` are listed.
    pub fn key_uses(
        &self,
        row_group: usize,
        column: usize,
        dictionary_page: u64,
        key: u32,
        wanted: Range<u64>,
    ) -> Result<KeyUses> {
        let mut decoder = self.decoder(row_group, column)?;
        let mut search = KeySearch {
            key,
            wanted,
            max_definition: self.footer().schema().column(column).max_definition(),
            entry: 0,
            rows_begun: 0,
            found: KeyUses::default(),
        };
        let mut search_pages = || -> Result<()> {
            while let Some(page) = decoder.next_page()? {
                let number = page.position.number;
                if is_dictionary(&page) && number > dictionary_page {
                    break;
                }
                if data_layout(&page).is_some() {
                    search.entry = 0;
                    let has_the_dictionary = number > dictionary_page;
                    decoder.decode(&page, |entries| {
                        search.visit(entries, has_the_dictionary.then_some(number));
                    })?;
                }
            }
            Ok(())
        };
        let problem = search_pages().err().map(|error| error.cause());
        Ok(KeyUses { problem, ..search.found })
    }
}

impl KeySearch {
    /// `page` is the number of the entries' page, unless that has another dictionary.
    fn visit(&mut self, entries: &Entries, page: Option<u64>) {
        let mut keys = match entries.values {
            StoredValues::Indexes(keys) => keys.iter(),
            _ => [].iter(),
        };
        for position in 0..entries.len {
            let begins_row = entries.repetition.get(position).is_none_or(|&level| level == 0);
            let has_value =
                entries.definition.get(position).is_none_or(|&level| level == self.max_definition);
            self.rows_begun += u64::from(begins_row);
            if has_value
                && keys.next() == Some(&self.key)
                && let Some(page) = page
            {
                if self.wanted.contains(&self.found.total) {
                    let row = self.rows_begun.saturating_sub(1);
                    self.found.uses.push(KeyUse { page, entry: self.entry, row });
                }
                self.found.total += 1;
            }
            self.entry += 1;
        }
    }
}

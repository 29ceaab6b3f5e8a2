//! Settling conditions by a chunk's dictionary, where that holds every value of the chunk.

use lamella_file_metadata::ColumnMetaData;
use lamella_page_header::{Encoding, PageType};
use lamella_predicate::Condition;
use lamella_schema::PhysicalType;

use super::answers::Unusable;
use super::pruning::{ChunkEntry, Pruning};
use crate::error::Result;
use crate::report::Pruner;

/// Drops the conditions that dictionaries settle. `test_entries` says whether all the entries of a
/// condition's dictionary pass it, or none does.
pub(crate) fn by_dictionaries(
    group: &mut Pruning<'_>,
    mut test_entries: impl FnMut(&Condition) -> Result<Option<bool>>,
) -> Result<()> {
    let mut failure = None;
    group.ask(Pruner::Dictionary, |chunks, condition| {
        let ChunkEntry { leaf, meta, column, .. } = chunks.entry(condition)?;
        if !condition.needs_values() {
            return Err(Unusable::Because("it holds no nulls"));
        }
        check_all_pages_use_it(meta)?;
        let passes = match test_entries(condition) {
            Ok(Some(passes)) => passes,
            Ok(None) => return Ok(None),
            Err(error) => {
                failure = Some(error);
                return Ok(None);
            }
        };
        let may_hold_nulls = if chunks.query.uses(Pruner::Statistics) {
            leaf.chunk(meta, chunks.rows).may_hold_nulls
        } else {
            chunks.query.footer().schema().column(*column).max_definition() > 0
        };
        let nulls_agree = !may_hold_nulls || passes == condition.keeps_nulls();
        Ok(nulls_agree.then_some(passes))
    });
    failure.map_or(Ok(()), Err)
}

/// How many data pages refer to the dictionary. Writers give up on a dictionary at most once, so
/// these pages come first.
pub(crate) fn dictionary_encoded_pages(meta: &ColumnMetaData) -> Option<usize> {
    Some(DataPageCounts::of(meta)?.dictionary_encoded)
}

fn check_all_pages_use_it(meta: &ColumnMetaData) -> Result<(), Unusable> {
    match is_all_dictionary_encoded(meta) {
        Some(true) => Ok(()),
        Some(false) => Err(Unusable::Because("some pages have no dictionary")),
        None => Err(Unusable::Because("the footer does not say that all pages use it")),
    }
}

/// `None` if the footer does not tell.
fn is_all_dictionary_encoded(meta: &ColumnMetaData) -> Option<bool> {
    use Encoding::{BitPacked, PlainDictionary, Rle, RleDictionary};

    if let Some(counts) = DataPageCounts::of(meta) {
        return Some(counts.dictionary_encoded > 0 && counts.other == 0);
    }
    // For booleans, RLE may be the encoding of values and not only of levels.
    if meta.physical_type == PhysicalType::Boolean {
        return None;
    }
    // Beside RLE_DICTIONARY, a PLAIN in the list may be the dictionary's own page or a data page.
    if meta.encodings.contains(&RleDictionary) {
        return None;
    }
    let is_for_levels = |encoding: &Encoding| matches!(encoding, Rle | BitPacked);
    let mut for_values = meta.encodings.iter().filter(|encoding| !is_for_levels(encoding));
    Some(meta.encodings.contains(&PlainDictionary) && for_values.all(|it| *it == PlainDictionary))
}

#[derive(Default)]
struct DataPageCounts {
    dictionary_encoded: usize,
    other: usize,
}

impl DataPageCounts {
    fn of(meta: &ColumnMetaData) -> Option<Self> {
        let mut counts = Self::default();
        for stats in meta.encoding_stats.as_ref()? {
            if stats.page_type == PageType::DictionaryPage {
                continue;
            }
            let count = usize::try_from(stats.count).ok()?;
            match stats.encoding {
                Encoding::PlainDictionary | Encoding::RleDictionary => {
                    counts.dictionary_encoded += count;
                }
                _ => counts.other += count,
            }
        }
        Some(counts)
    }
}

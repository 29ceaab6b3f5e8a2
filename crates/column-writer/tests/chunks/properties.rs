//! What holds of any values, in any pages, given in any steps.

use arrow_array::types::Int32Type;
use arrow_array::{BinaryArray, BinaryViewArray, DictionaryArray, Int64Array, ListArray};
use lamella_bloom_filter::BloomFilter;
use lamella_column_writer::Settings;
use lamella_exam::{check, check_sized};

use crate::stored::{StoredChunk, uncompressed};

/// Rows and bytes in a page, the use and the limit of a dictionary, and the rows in a step.
type Choices = (u8, u8, Option<bool>, u8, u8);

fn settings((page_rows, page_bytes, dictionary, dictionary_bytes, _): Choices) -> Settings {
    Settings {
        page_rows: usize::from(page_rows % 32) + 1,
        page_bytes: usize::from(page_bytes) + 1,
        dictionary,
        dictionary_bytes: Some(dictionary_bytes.into()),
        bloom_filter: Some(0.01),
        ..uncompressed()
    }
}

fn step(choices: Choices) -> usize {
    usize::from(choices.4) + 1
}

#[test]
fn each_page_of_numbers_has_its_rows_and_states_their_bounds() {
    check(|(rows, choices): (Vec<Option<i8>>, Choices)| {
        let rows: Vec<_> = rows.into_iter().map(|row| row.map(|it| i64::from(it) << 40)).collect();
        let array = Int64Array::from(rows.clone());
        let chunk = StoredChunk::write(array, settings(choices), step(choices));
        let index = chunk.summary.column_index().unwrap_or_default();
        let mut rest = rows.as_slice();
        for (number, page) in chunk.data_pages().into_iter().enumerate() {
            let rows = rest.split_off(..page.definition.len()).unwrap();
            let stored = |value: &i64| value.to_le_bytes().to_vec();
            assert!(rows.len() <= settings(choices).page_rows);
            assert!(
                page.definition
                    .iter()
                    .map(|&level| level == 1)
                    .eq(rows.iter().map(Option::is_some))
            );
            assert_eq!(page.values, rows.iter().flatten().map(stored).collect::<Vec<_>>());
            assert_eq!(
                index.min_values[number],
                rows.iter().flatten().min().map_or(vec![], stored)
            );
            assert_eq!(
                index.max_values[number],
                rows.iter().flatten().max().map_or(vec![], stored)
            );
        }
        assert!(rest.is_empty());
    });
}

#[test]
fn byte_arrays_in_any_layout_are_stored_bounded_and_in_the_filter() {
    check_sized(100, 80, |(rows, choices): (Vec<Option<Vec<u8>>>, Choices)| {
        // Each value occurs twice, so that dictionaries have something to find.
        let rows: Vec<_> = rows.iter().chain(&rows).map(Option::as_deref).collect();
        let expected: Vec<_> = rows.iter().flatten().copied().collect();
        let offsets = BinaryArray::from(rows.clone());
        let keys = (0..rows.len() as i32).collect();
        let dictionary =
            DictionaryArray::<Int32Type>::new(keys, std::sync::Arc::new(offsets.clone()));
        for chunk in [
            StoredChunk::write(offsets, settings(choices), step(choices)),
            StoredChunk::write(
                BinaryViewArray::from(rows.clone()),
                settings(choices),
                step(choices),
            ),
            StoredChunk::write(dictionary, settings(choices), step(choices)),
        ] {
            let pages = chunk.data_pages();
            assert_eq!(pages.iter().flat_map(|page| &page.values).collect::<Vec<_>>(), expected);
            let filter = BloomFilter::parse(chunk.bloom_filter.as_ref().unwrap()).unwrap();
            let statistics = chunk.meta_data().statistics.unwrap_or_default();
            for value in &expected {
                assert!(filter.may_contain(value));
                assert!(
                    (statistics.min_value.unwrap()..=statistics.max_value.unwrap()).contains(value)
                );
            }
        }
    });
}

#[test]
fn lists_get_their_levels_and_pages_end_between_rows() {
    check_sized(200, 20, |(rows, choices): (Vec<Option<Vec<Option<i32>>>>, Choices)| {
        let mut expected = Vec::new();
        for row in &rows {
            match row.as_deref() {
                None => expected.push((0, 0)),
                Some([]) => expected.push((0, 1)),
                Some(elements) => {
                    for (position, element) in elements.iter().enumerate() {
                        expected.push((u8::from(position > 0), 2 + u8::from(element.is_some())));
                    }
                }
            }
        }
        let array = ListArray::from_iter_primitive::<Int32Type, _, _>(rows);
        let mut found = Vec::new();
        for page in StoredChunk::write(array, settings(choices), step(choices)).data_pages() {
            assert_eq!(page.repetition[0], 0);
            found.extend(page.repetition.into_iter().zip(page.definition));
        }
        assert_eq!(found, expected);
    });
}

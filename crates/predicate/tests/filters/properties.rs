//! Filters against naive twins, on random values in every layout.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::*;
use arrow_buffer::i256;
use lamella_exam::{at_every_level, check, check_sized};
use lamella_predicate::{Filter, col};

use crate::common::{batch, kept};

/// Checks `filter` and its negation on each of `batches`, which all hold `values`.
#[track_caller]
fn assert_agrees<T>(
    batches: &[RecordBatch],
    values: &[T],
    filter: Filter,
    twin: impl Fn(&T) -> bool,
) {
    let (passing, failing): (Vec<_>, Vec<_>) =
        (0..values.len()).partition(|&row| twin(&values[row]));
    for batch in batches {
        let data_type = batch.column(0).data_type();
        assert_eq!(kept(batch, &filter), passing, "{filter} on {data_type}");
        assert_eq!(kept(batch, &!filter.clone()), failing, "NOT {filter} on {data_type}");
    }
}

fn number_batches(values: &[i64]) -> Vec<RecordBatch> {
    let integers = Int64Array::from(values.to_vec());
    let keys = Int32Array::from_iter_values(0..values.len() as i32);
    vec![
        batch(Float64Array::from_iter_values(values.iter().map(|&value| value as f64))),
        batch(DictionaryArray::new(keys, Arc::new(integers.clone()))),
        batch(integers),
        batch(
            Decimal256Array::from_iter_values(values.iter().map(|&value| i256::from(value)))
                .with_precision_and_scale(40, 0)
                .unwrap(),
        ),
    ]
}

#[test]
fn lists_and_ranges_of_numbers_agree_with_a_naive_twin() {
    check_sized(40, 100, |(values, list, above): (Vec<i8>, Vec<i8>, Option<i8>)| {
        // Numbers that lie close together are looked up in a table, and others by their hashes.
        for spread in [1, 1_000_003] {
            let spread_out = |number: &i8| i64::from(*number) * spread;
            let values: Vec<i64> = values.iter().map(spread_out).collect();
            let list: Vec<i64> = list.iter().map(spread_out).collect();
            let above = above.as_ref().map(spread_out);
            let mut filter = col("x").is_in(list.clone());
            if let Some(above) = above {
                filter = filter.or(col("x").gt(above));
            }
            let twin = |value: &i64| list.contains(value) || above.is_some_and(|it| *value > it);
            let batches = number_batches(&values);
            at_every_level(|| assert_agrees(&batches, &values, filter.clone(), twin));
        }
    });
}

#[test]
fn a_list_may_hold_numbers_that_the_type_cannot() {
    check(|(values, list): (Vec<u8>, Vec<i16>)| {
        let list: Vec<i16> = list.iter().map(|number| number % 400).collect();
        let batches = [batch(UInt8Array::from(values.clone()))];
        let twin = |value: &u8| list.contains(&i16::from(*value));
        assert_agrees(&batches, &values, col("x").is_in(list.clone()), twin);
    });
}

fn text_batches(values: &[String]) -> Vec<RecordBatch> {
    // The first row is sliced off, so that no array starts at the start of its buffer.
    let padded = || ["aaab aaab aaab"].into_iter().chain(values.iter().map(String::as_str));
    let batches = [
        batch(StringViewArray::from_iter_values(padded())),
        batch(StringArray::from_iter_values(Vec::from_iter(padded()))),
        batch(padded().collect::<DictionaryArray<Int32Type>>()),
    ];
    batches.iter().map(|batch| batch.slice(1, values.len())).collect()
}

/// Text over a small alphabet, so that values share prefixes and patterns often match.
fn spell(choices: &[u8], alphabet: &[char]) -> String {
    choices.iter().map(|&choice| alphabet[usize::from(choice) % alphabet.len()]).collect()
}

fn spell_values(choices: &[Vec<u8>]) -> Vec<String> {
    choices.iter().map(|value| spell(value, &['a', 'a', 'a', 'b', 'я', '\0'])).collect()
}

fn naive_like(pattern: &[char], text: &[char]) -> bool {
    match pattern {
        [] => text.is_empty(),
        ['%', rest @ ..] => (0..=text.len()).any(|skip| naive_like(rest, &text[skip..])),
        [first, rest @ ..] => {
            text.first().is_some_and(|c| *first == '_' || c == first)
                && naive_like(rest, &text[1..])
        }
    }
}

#[test]
fn patterns_agree_with_a_naive_twin() {
    check_sized(300, 24, |(values, choices): (Vec<Vec<u8>>, Vec<u8>)| {
        let values = spell_values(&values);
        let batches = text_batches(&values);
        let choices = &choices[..choices.len() % 7];

        let pattern = spell(choices, &['a', 'a', 'b', 'я', '%', '%', '_']);
        let characters = |text: &str| Vec::from_iter(text.chars());
        let twin = |value: &String| naive_like(&characters(&pattern), &characters(value));
        assert_agrees(&batches, &values, col("x").like(&pattern), twin);
        assert_agrees(&batches, &values, col("x").ilike(pattern.to_uppercase()), twin);

        let inner = spell(choices, &['a', 'a', 'b', 'я']);
        let filter = col("x").like(format!("%{inner}%"));
        assert_agrees(&batches, &values, filter, |value| value.contains(&inner));
    });
}

#[test]
fn comparisons_and_lists_of_text_agree_with_a_naive_twin() {
    check_sized(200, 24, |(values, others): (Vec<Vec<u8>>, Vec<Vec<u8>>)| {
        let others = spell_values(&others);
        let values = [spell_values(&values), others.clone()].concat();
        let batches = text_batches(&values);
        assert_agrees(&batches, &values, col("x").is_in(&others), |value| others.contains(value));

        let [first, second, third, ..] = &others[..] else { return };
        let between = |value: &String| first <= value && value <= second;
        assert_agrees(&batches, &values, col("x").eq(first), |value| value == first);
        assert_agrees(&batches, &values, col("x").lt(first), |value| value < first);
        assert_agrees(&batches, &values, col("x").between(first, second), between);
        let filter = col("x").between(first, second).or(col("x").gt(third));
        assert_agrees(&batches, &values, filter, |value| between(value) || value > third);
    });
}

#[test]
fn a_list_of_many_thousands_finds_its_rows() {
    let values: Vec<i64> = (0..5_000).map(|row| row * 7_919).collect();
    let list: HashSet<i64> = (0..20_000).map(|item| item * 3 * 7_919).collect();
    let filter = col("x").is_in(list.iter().copied());
    assert_agrees(&number_batches(&values)[2..3], &values, filter, |value| list.contains(value));

    let url = |number: &i64| format!("https://example.org/{number}");
    let urls: Vec<String> = values.iter().map(url).collect();
    let list: HashSet<String> = list.iter().map(url).collect();
    assert_agrees(&text_batches(&urls), &urls, col("x").is_in(&list), |url| list.contains(url));
    assert_agrees(&text_batches(&urls), &urls, col("x").ilike("%ORG/79%"), |url| {
        url.contains("org/79")
    });
}

#[test]
fn ignoring_case_agrees_with_putting_both_sides_in_lower_case() {
    let lower =
        |text: &str| -> String { text.chars().filter_map(|it| it.to_lowercase().next()).collect() };
    check_sized(300, 24, |(values, choices): (Vec<Vec<u8>>, Vec<u8>)| {
        // The Kelvin sign and İ are rare, so that many tables have neither.
        let mut alphabet = ['a', 'A', 'k', 'K', 'i', 'I', 'Я'].repeat(20);
        alphabet.extend(['\u{212a}', 'İ']);
        let values: Vec<String> = values.iter().map(|value| spell(value, &alphabet)).collect();
        let inner = spell(&choices[..choices.len() % 4], &['a', 'K', 'i']);

        let batches = text_batches(&values);
        let contains = |value: &String| lower(value).contains(&lower(&inner));
        assert_agrees(&batches, &values, col("x").ilike(format!("%{inner}%")), contains);
        let ends_with = |value: &String| lower(value).ends_with(&lower(&inner));
        assert_agrees(&batches, &values, col("x").ilike(format!("%{inner}")), ends_with);
    });
}

#[test]
fn only_two_characters_outside_ascii_have_their_lower_case_in_it() {
    let becomes_ascii = |it: &char| it.to_lowercase().next().is_some_and(|lower| lower.is_ascii());
    assert_eq!(String::from_iter(('\u{80}'..=char::MAX).filter(becomes_ascii)), "İ\u{212a}");
}

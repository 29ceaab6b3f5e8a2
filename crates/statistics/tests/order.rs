//! Each order against the numbers that its bytes stand for.

use lamella_exam::check;
use lamella_schema::{LogicalType, Repetition, Schema, SchemaElement, TimeUnit};
use lamella_statistics::{Extremes, SortOrder};

/// Checks `order` on values of one width, which are given with the number that each stands for.
fn assert_sorts(order: SortOrder, values: Vec<(i128, Vec<u8>)>) {
    for pair in values.windows(2) {
        assert_eq!(order.compare(&pair[0].1, &pair[1].1), Some(pair[0].0.cmp(&pair[1].0)));
    }
    let Some((_, first)) = values.first() else { return };
    let page: Vec<u8> = values.iter().flat_map(|(_, bytes)| bytes.clone()).collect();
    let mut extremes = Extremes::default();
    extremes.offer_fixed(order, first.len(), &page);

    let ranks = extremes.get().unwrap().map(|bytes| order.rank(bytes));
    let numbers = values.iter().map(|&(number, _)| number);
    assert_eq!(ranks, [numbers.clone().min(), numbers.max()]);
}

#[test]
fn integers_sort_by_the_bits_that_count() {
    check(|values: Vec<i32>| {
        let meaning = |number: fn(i32) -> i128| {
            values.iter().map(|&value| (number(value), value.to_le_bytes().to_vec())).collect()
        };
        let order = |signed, bits| SortOrder::Integer { signed, bits };
        assert_sorts(order(true, 32), meaning(|value| value.into()));
        assert_sorts(order(false, 32), meaning(|value| (value as u32).into()));
        assert_sorts(order(true, 8), meaning(|value| (value as i8).into()));
        assert_sorts(order(false, 16), meaning(|value| (value as u16).into()));
    });
}

#[test]
fn twelve_byte_timestamps_sort_as_signed_numbers() {
    let root = SchemaElement { num_children: Some(1), ..Default::default() };
    let leaf = SchemaElement::fixed("at", Repetition::Required, 12)
        .annotated(LogicalType::timestamp(TimeUnit::Nanos, true));
    let schema = Schema::from_elements([root, leaf]).unwrap();
    let order = SortOrder::of(schema.column(0)).unwrap();
    check(|values: Vec<i128>| {
        let counts = values.iter().map(|value| value >> 32);
        assert_sorts(order, counts.map(|it| (it, it.to_le_bytes()[..12].to_vec())).collect());
    });
}

#[test]
fn int96_sorts_by_day_and_then_by_time() {
    const DAY: u64 = 86_400_000_000_000;
    check(|moments: Vec<(i8, u64)>| {
        let stored = moments.iter().map(|&(day, time)| {
            let julian_day = 2_440_588 + i32::from(day);
            let bytes = [&(time % DAY).to_le_bytes()[..], &julian_day.to_le_bytes()].concat();
            (i128::from(day) * i128::from(DAY) + i128::from(time % DAY), bytes)
        });
        assert_sorts(SortOrder::Int96, stored.collect());
    });
}

#[test]
fn decimals_sort_by_value_whatever_their_lengths() {
    check(|(short, long): (i16, i64)| {
        let compared = SortOrder::Decimal.compare(&short.to_be_bytes(), &long.to_be_bytes());
        assert_eq!(compared, Some(i64::from(short).cmp(&long)));
    });
    check(|values: Vec<i64>| {
        let stored = values.iter().map(|&value| (value.into(), value.to_be_bytes().to_vec()));
        assert_sorts(SortOrder::Decimal, stored.collect());
    });
}

#[test]
fn floats_have_a_partial_order_and_a_total_one() {
    check(|(left, right): (f32, f32)| {
        let [left_bytes, right_bytes] = [left, right].map(f32::to_le_bytes);
        let order = SortOrder::Float;
        assert_eq!(order.compare(&left_bytes, &right_bytes), left.partial_cmp(&right));
        assert_eq!(order.compare_bounds(&left_bytes, &right_bytes), left.total_cmp(&right));
        assert_eq!(order.is_nan(&left_bytes), left.is_nan());
    });
}

#[test]
fn nan_is_counted_and_is_no_extreme() {
    let page = [f64::NAN, 2.0, -1.0].map(f64::to_le_bytes);
    let mut extremes = Extremes::default();
    assert_eq!(extremes.offer_fixed(SortOrder::Float, 8, &page[0]), 1);
    assert_eq!(extremes.get(), None);
    assert_eq!(extremes.offer_fixed(SortOrder::Float, 8, page.as_flattened()), 1);
    assert_eq!(extremes.get(), Some([&page[2][..], &page[1]]));
}

//! The figures in BloomFilter.md, and the stored form.

use lamella_bloom_filter::{BloomFilter, Error, Layout, block_may_contain, hash};

fn filled(mut filter: BloomFilter, values: u64) -> BloomFilter {
    for value in 0..values {
        filter.insert(&value.to_le_bytes());
    }
    filter
}

fn of_blocks(blocks: usize) -> BloomFilter {
    BloomFilter::from_bitset(vec![0; blocks * 32]).unwrap()
}

#[test]
fn the_hash_is_xxh64_with_seed_zero() {
    assert_eq!(hash(b""), 0xef46_db37_51d8_e999);
}

#[test]
fn false_positives_are_as_frequent_as_the_spec_says() {
    for (values, rate) in [(26_214, 0.0126), (52_428, 0.18)] {
        let filter = filled(of_blocks(1024), values);
        let passed =
            (values..values + 100_000).filter(|absent| filter.may_contain(&absent.to_le_bytes()));
        for found in [passed.count() as f64 / 1e5, filter.false_positive_rate()] {
            assert!((found / rate - 1.0).abs() < 0.1, "{found} for {values} values");
        }
    }
}

#[test]
fn a_new_filter_is_the_least_power_of_two_that_meets_the_rate() {
    let bytes = |values, rate| BloomFilter::new(values, rate).bitset().len();
    assert_eq!(
        [bytes(26_214, 0.013), bytes(26_214, 0.012), bytes(0, 0.01)],
        [32 << 10, 64 << 10, 32]
    );
}

#[test]
fn shrinking_gives_the_filter_that_the_count_would_have() {
    let mut filter = filled(BloomFilter::new(1_000_000, 0.01), 1000);
    filter.shrink_to(0.01);
    assert_eq!(filter, filled(BloomFilter::new(1000, 0.01), 1000));
}

#[test]
fn one_stored_block_answers_for_a_value_at_any_block_count() {
    for blocks in [1, 3, 64, 1000] {
        let mut stored = Vec::new();
        filled(of_blocks(blocks), 50).write(&mut stored);
        let layout = Layout::parse(&stored).unwrap();
        assert_eq!(Layout::guess(stored.len()), Some(layout));
        for hash in (0..50u64).map(|value| hash(&value.to_le_bytes())) {
            assert!(block_may_contain(stored[layout.block(hash)].try_into().unwrap(), hash));
        }
    }
}

#[test]
fn damage_is_an_error() {
    let mut stored = Vec::new();
    of_blocks(1).write(&mut stored);
    assert_eq!(stored[..15], *b"\x15\x40\x1c\x1c\0\0\x1c\x1c\0\0\x1c\x1c\0\0\0");
    assert!((0..stored.len()).all(|len| BloomFilter::parse(&stored[..len]).is_err()));
    stored[1] = 0x3e;
    assert_eq!(BloomFilter::parse(&stored), Err(Error::Size(31)));
    stored[7] = 0x2c;
    assert_eq!(BloomFilter::parse(&stored), Err(Error::Unsupported));
}

#[test]
fn no_value_is_lost_by_shrinking_or_storing() {
    lamella_exam::check(|(values, blocks): (Vec<Vec<u8>>, u8)| {
        let mut filter = of_blocks(usize::from(blocks) + 1);
        for value in &values {
            filter.insert(value);
        }
        filter.shrink_to(0.05);
        let mut stored = Vec::new();
        filter.write(&mut stored);
        let parsed = BloomFilter::parse(&stored).unwrap();
        assert!(values.iter().all(|value| parsed.may_contain(value)));
    });
}

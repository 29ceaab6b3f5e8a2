//! A runner for properties: seeded, so that a failure repeats, and shrinking, so that it is small.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quickcheck::{Arbitrary, Gen};

/// Shrinking stops after this many tries, since a long input has very many smaller ones.
const MAX_SHRINK_TRIES: usize = 5_000;

/// Runs `property` on 200 inputs, whose collections have up to 100 items.
///
/// # Panics
/// If `property` panics. The message gives the smallest input found on which it does.
#[track_caller]
pub fn check<Input: Arbitrary + Debug>(property: impl Fn(Input)) {
    check_sized(200, 100, property);
}

/// Runs `property` on `cases` inputs, whose collections have up to `size` items.
///
/// The first case has the seed 0, or the value of the environment variable `LAMELLA_SEED`.
///
/// # Panics
/// If `property` panics. The message gives the smallest input found on which it does.
#[track_caller]
pub fn check_sized<Input: Arbitrary + Debug>(cases: u64, size: usize, property: impl Fn(Input)) {
    let first_seed: u64 = match std::env::var("LAMELLA_SEED") {
        Ok(seed) => seed.parse().expect("LAMELLA_SEED is a number"),
        Err(_) => 0,
    };
    for seed in first_seed..first_seed + cases {
        let input = Input::arbitrary(&mut Gen::from_size_and_seed(size, seed));
        if fails(|| property(input.clone())) {
            let smallest = shrink(input, Input::shrink, |input| property(input.clone()));
            panic!("the property fails with seed {seed}; the smallest input is {smallest:?}");
        }
    }
}

/// Whether `test` panics.
pub(crate) fn fails(test: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(test)).is_err()
}

/// Replaces an input on which `property` panics by one of its `smaller` forms, for as long as one of
/// those panics too.
pub(crate) fn shrink<Input, Smaller: Iterator<Item = Input>>(
    mut input: Input,
    smaller: impl Fn(&Input) -> Smaller,
    property: impl Fn(&Input),
) -> Input {
    let mut tries_left = MAX_SHRINK_TRIES;
    'shrinking: loop {
        for candidate in smaller(&input).take(tries_left) {
            tries_left -= 1;
            if fails(|| property(&candidate)) {
                input = candidate;
                continue 'shrinking;
            }
        }
        return input;
    }
}

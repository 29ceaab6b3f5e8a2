//! The runner finds a failure, and reports the smallest input that has it.

use lamella_exam::check;

#[test]
#[should_panic(expected = "the smallest input is [100]")]
fn a_failing_input_is_shrunk() {
    check(|values: Vec<u8>| assert!(values.iter().all(|&value| value < 100)));
}

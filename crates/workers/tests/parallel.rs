//! Order, bounds, panics and the use of threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;

use lamella_workers::{map_all, map_in_order, spawn};

#[test]
fn results_come_in_order_on_any_number_of_threads() {
    let expected: Vec<_> = (0..500).map(|number| number * 3).collect();
    for threads in [1, 2, 7] {
        let streamed = map_in_order(0..500, threads, 8, |number| number * 3);
        assert_eq!(streamed.collect::<Vec<_>>(), expected);

        let mut jobs_done = vec![0; threads];
        let listed = map_all(0..500, &mut jobs_done, |number, done| {
            *done += 1;
            number * 3
        });
        assert_eq!(listed, expected);
        assert_eq!(jobs_done.iter().sum::<usize>(), 500);
    }
}

#[test]
fn a_stream_stays_within_its_lead() {
    let drawn = Arc::new(AtomicUsize::new(0));
    let counter = drawn.clone();
    let inputs = (0..).inspect(move |_| _ = counter.fetch_add(1, SeqCst));
    for returned in map_in_order(inputs, 4, 3, |number: usize| number + 1).take(200) {
        assert!(drawn.load(SeqCst) <= returned + 3);
    }
}

#[test]
fn one_thread_means_the_callers() {
    let caller = thread::current().id();
    assert!(map_in_order(0..20, 1, 4, |_| thread::current().id()).all(|id| id == caller));
}

#[test]
fn jobs_that_wait_for_each_other_all_get_a_thread() {
    let barrier = Barrier::new(9);
    let leaders = map_all(0..9, &mut [(); 9], |_, ()| barrier.wait().is_leader());
    assert_eq!(leaders.iter().filter(|&&is_leader| is_leader).count(), 1);
}

#[test]
fn a_panic_reaches_the_caller_and_ends_the_stream() {
    let fail_at_five = |number: u32| assert_ne!(number, 5);
    let mut stream = map_in_order(0..100, 3, 8, fail_at_five);
    assert!(catch_unwind(AssertUnwindSafe(|| stream.by_ref().count())).is_err());
    assert_eq!(stream.next(), None);

    assert!(catch_unwind(|| map_all(0..100, &mut [(); 3], |it, ()| fail_at_five(it))).is_err());
    assert!(spawn(move || fail_at_five(5)).unwrap().join().is_err());
}

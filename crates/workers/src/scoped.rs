//! Jobs that borrow from their caller, who waits for all of them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use crate::threads::{lock, spawn};

/// What `job` makes of each of `inputs`, in their order. Jobs start in that order too, so put the
/// longest first.
///
/// There is a thread for each element of `scratch`, which its jobs reuse. The first is the caller's.
///
/// # Panics
/// If `scratch` is empty, or a job panics.
pub fn map_all<I, S: Send, T: Send>(
    inputs: impl IntoIterator<Item = I, IntoIter: Send>,
    scratch: &mut [S],
    job: impl Fn(I, &mut S) -> T + Sync,
) -> Vec<T> {
    let inputs = inputs.into_iter();
    let threads = scratch.len().min(inputs.size_hint().1.unwrap_or(usize::MAX));
    if threads <= 1 {
        return inputs.map(|input| job(input, &mut scratch[0])).collect();
    }
    let inputs = Mutex::new(inputs.fuse().enumerate());
    let next_input = || lock(&inputs).next();
    let results = Mutex::new(Vec::new());
    let work_with = |scratch: &mut S| {
        while let Some((position, input)) = next_input() {
            let result = job(input, scratch);
            lock(&results).push((position, result));
        }
    };
    let (own, others) = scratch.split_at_mut(1);
    let others = Mutex::new(others.iter_mut());
    let help = || {
        let scratch = lock(&others).next();
        work_with(scratch.expect("there is scratch memory for each thread"));
    };
    run_with_helpers(|| work_with(&mut own[0]), threads - 1, &help);

    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_unstable_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs `own` on this thread and `help` on up to `helpers` others, and waits for them all.
#[expect(unsafe_code, reason = "the standard library's scopes cannot reuse threads")]
fn run_with_helpers(own: impl FnOnce(), helpers: usize, help: &(dyn Fn() + Sync)) {
    // SAFETY: The reference goes only to the jobs in `running`. Every panic between their start and
    // their `join` is caught, so this function neither returns nor unwinds while one can use it.
    let help: &'static (dyn Fn() + Sync) = unsafe { std::mem::transmute(help) };
    let mut running = Vec::with_capacity(helpers);
    let own_outcome = catch_unwind(AssertUnwindSafe(|| {
        running.extend((0..helpers).map_while(|_| spawn(help).ok()));
        own();
    }));
    let outcomes: Vec<_> = running.into_iter().map(|helper| helper.join()).collect();
    if let Some(panic) = std::iter::once(own_outcome).chain(outcomes).find_map(Result::err) {
        resume_unwind(panic);
    }
}

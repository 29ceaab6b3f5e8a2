//! Threads that take jobs from one queue while their caller waits for results.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::threads::{Running, lock, spawn, stay_awake_until};

/// What a [`Crew`] does. Jobs are claimed and posted under the queue's lock, and run without it.
pub trait Work: Send + Sync + 'static {
    /// The jobs that are ready, and the results that wait for the caller.
    type Queue: Send + 'static;
    /// What one thread keeps from job to job.
    type Worker;
    /// One step of the work.
    type Job;
    /// What a job leaves behind.
    type Outcome;

    /// The state of a thread that joins the crew. Through `queue`, its jobs can add others.
    fn worker(&self, queue: &SharedQueue<Self::Queue>) -> Self::Worker;

    /// The most urgent job, if any may start now.
    fn claim(&self, queue: &mut Self::Queue, worker: &mut Self::Worker) -> Option<Self::Job>;

    /// Does a job.
    fn run(&self, job: Self::Job, worker: &mut Self::Worker) -> Self::Outcome;

    /// Records what a job has done.
    fn post(&self, queue: &mut Self::Queue, outcome: Self::Outcome);
}

/// The caller's thread and some others, at work on one queue. Dropping it stops the others, and
/// waits for the jobs that they are in.
pub struct Crew<W: Work> {
    work: Arc<W>,
    queue: SharedQueue<W::Queue>,
    caller: W::Worker,
    /// How many helpers to start when the first result is asked for.
    unstarted: usize,
    helpers: Vec<Running<()>>,
}

/// A crew's queue, as a running job can reach it.
pub struct SharedQueue<Q>(Arc<Shared<Q>>);

struct Shared<Q> {
    state: Mutex<State<Q>>,
    changed: Condvar,
    /// Counts the changes to the state, for idle threads that are still awake.
    changes: AtomicUsize,
}

struct State<Q> {
    queue: Q,
    sleepers: usize,
    /// Set when the crew is dropped or a job has panicked.
    is_closed: bool,
    panic: Option<Box<dyn Any + Send>>,
}

type Locked<'a, Q> = MutexGuard<'a, State<Q>>;

impl<W: Work> Crew<W> {
    /// A crew of `threads`, counting the caller's. Nothing runs until a result is asked for.
    pub fn new(work: W, queue: W::Queue, threads: usize) -> Self {
        let state = Mutex::new(State { queue, sleepers: 0, is_closed: false, panic: None });
        let shared = Shared { state, changed: Condvar::new(), changes: AtomicUsize::new(0) };
        let queue = SharedQueue(Arc::new(shared));
        Self {
            caller: work.worker(&queue),
            work: Arc::new(work),
            queue,
            unstarted: threads.saturating_sub(1),
            helpers: Vec::new(),
        }
    }

    /// Does jobs on this thread until `take_result` finds something in the queue.
    ///
    /// # Panics
    /// If a job has. Later calls return `None`.
    pub fn work_until<T>(
        &mut self,
        mut take_result: impl FnMut(&mut W::Queue) -> Option<T>,
    ) -> Option<T> {
        self.start_helpers();
        let shared = &*self.queue.0;
        let mut state = lock(&shared.state);
        while !state.is_closed {
            if let Some(result) = take_result(&mut state.queue) {
                // Taking a result makes room for more jobs.
                shared.announce_change(&state);
                return Some(result);
            }
            state = shared.work_or_wait(state, &*self.work, &mut self.caller);
        }
        let panic = state.panic.take()?;
        drop(state);
        resume_unwind(panic)
    }

    /// If the system has too few threads to give, those that there are do all the work.
    fn start_helpers(&mut self) {
        for _ in 0..std::mem::take(&mut self.unstarted) {
            let work = self.work.clone();
            let queue = self.queue.clone();
            match spawn(move || help(&*work, &queue)) {
                Ok(helper) => self.helpers.push(helper),
                Err(_) => break,
            }
        }
    }
}

fn help<W: Work>(work: &W, queue: &SharedQueue<W::Queue>) {
    let mut worker = work.worker(queue);
    let mut state = lock(&queue.0.state);
    while !state.is_closed {
        state = queue.0.work_or_wait(state, work, &mut worker);
    }
}

impl<W: Work> Drop for Crew<W> {
    fn drop(&mut self) {
        let mut state = lock(&self.queue.0.state);
        state.is_closed = true;
        self.queue.0.announce_change(&state);
        drop(state);
        for helper in self.helpers.drain(..) {
            let _ = helper.join();
        }
    }
}

impl<Q> SharedQueue<Q> {
    /// Changes the queue, and has idle threads look at it again.
    pub fn update(&self, change: impl FnOnce(&mut Q)) {
        let mut state = lock(&self.0.state);
        change(&mut state.queue);
        self.0.announce_change(&state);
    }
}

impl<Q> Clone for SharedQueue<Q> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<Q> Shared<Q> {
    /// Does the most urgent job or, if there is none, waits for a change.
    fn work_or_wait<'a, W: Work<Queue = Q>>(
        &'a self,
        mut state: Locked<'a, Q>,
        work: &W,
        worker: &mut W::Worker,
    ) -> Locked<'a, Q> {
        let step = || {
            let Some(job) = work.claim(&mut state.queue, worker) else {
                return self.wait_for_change(state);
            };
            drop(state);
            let outcome = work.run(job, worker);
            let mut state = lock(&self.state);
            work.post(&mut state.queue, outcome);
            self.announce_change(&state);
            state
        };
        catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|panic| {
            // The job's result will never come, so nobody may go on waiting for it.
            let mut state = lock(&self.state);
            state.panic.get_or_insert(panic);
            state.is_closed = true;
            self.announce_change(&state);
            state
        })
    }

    fn wait_for_change<'a>(&'a self, state: Locked<'a, Q>) -> Locked<'a, Q> {
        let seen = self.changes.load(Relaxed);
        let has_changed = || self.changes.load(Relaxed) != seen;
        drop(state);
        stay_awake_until(has_changed);

        let mut state = lock(&self.state);
        state.sleepers += 1;
        let woken = self.changed.wait_while(state, |_| !has_changed());
        let mut state = woken.unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }

    fn announce_change(&self, state: &Locked<'_, Q>) {
        self.changes.fetch_add(1, Relaxed);
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }
}

//! Numbered jobs that run on threads and are handed back in order.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

/// The results of `job(0)`, `job(1)` and so on. The caller's thread works whenever its next result
/// is not ready, so with one thread nothing is spawned.
pub(super) struct Ordered<T> {
    shared: Arc<Shared<T>>,
    threads: usize,
    workers: Option<Vec<JoinHandle<()>>>,
}

struct Shared<T> {
    job: Box<dyn Fn(usize) -> T + Send + Sync>,
    /// The most jobs that may have started and not been taken.
    ahead: usize,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

struct Queue<T> {
    /// The jobs from `first` on that have started.
    results: VecDeque<Option<thread::Result<T>>>,
    first: usize,
    end: usize,
    waiting: usize,
}

impl<T: Send + 'static> Ordered<T> {
    pub(super) fn new(
        count: usize,
        threads: usize,
        ahead: usize,
        job: impl Fn(usize) -> T + Send + Sync + 'static,
    ) -> Self {
        let queue =
            Mutex::new(Queue { results: VecDeque::new(), first: 0, end: count, waiting: 0 });
        let shared = Arc::new(Shared { job: Box::new(job), ahead, queue, changed: Condvar::new() });
        Self { shared, threads: threads.min(count), workers: None }
    }
}

impl<T: Send + 'static> Iterator for Ordered<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let shared = &self.shared;
        self.workers.get_or_insert_with(|| {
            (1..self.threads).map_while(|_| spawn(shared.clone())).collect()
        });
        let mut queue = shared.lock();
        while queue.first < queue.end {
            if let Some(result) = queue.results.pop_front_if(|it| it.is_some()).flatten() {
                queue.first += 1;
                shared.announce(queue);
                return Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            queue = shared.work_or_wait(queue);
        }
        None
    }
}

impl<T> Drop for Ordered<T> {
    fn drop(&mut self) {
        let mut queue = self.shared.lock();
        queue.end = 0;
        self.shared.announce(queue);
        self.workers.take().into_iter().flatten().for_each(|worker| _ = worker.join());
    }
}

fn spawn<T: Send + 'static>(shared: Arc<Shared<T>>) -> Option<JoinHandle<()>> {
    let work = move || {
        let mut queue = shared.lock();
        while queue.first + queue.results.len() < queue.end {
            queue = shared.work_or_wait(queue);
        }
    };
    thread::Builder::new().name("lamella-files".into()).spawn(work).ok()
}

impl<T> Shared<T> {
    fn lock(&self) -> MutexGuard<'_, Queue<T>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_or_wait<'a>(&'a self, mut queue: MutexGuard<'a, Queue<T>>) -> MutexGuard<'a, Queue<T>> {
        let number = queue.first + queue.results.len();
        if number >= queue.end || queue.results.len() >= self.ahead {
            queue.waiting += 1;
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.waiting -= 1;
            return queue;
        }
        queue.results.push_back(None);
        drop(queue);
        let result = catch_unwind(AssertUnwindSafe(|| (self.job)(number)));
        queue = self.lock();
        let place = number - queue.first;
        queue.results[place] = Some(result);
        if place == 0 && queue.waiting > 0 {
            self.changed.notify_all();
        }
        queue
    }

    fn announce(&self, queue: MutexGuard<'_, Queue<T>>) {
        if queue.waiting > 0 {
            self.changed.notify_all();
        }
    }
}

//! Threads that are kept between jobs, so that a small read does not pay for starting them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{io, process};

/// How long a thread with nothing to do stays awake. Waking one can take as long as a job does.
const AWAKE: Duration = Duration::from_micros(100);
/// How long a thread waits for another job before it ends.
const KEPT: Duration = Duration::from_secs(2);

/// A job. It calls its argument once the work is done, to offer its thread for the next job.
type Job = Box<dyn FnOnce(&dyn Fn()) + Send>;

/// The idle threads, with the one that worked last at the end. The lock is only ever tried,
/// because after a `fork` the thread that holds it may not exist.
static IDLE: Mutex<Vec<Arc<KeptThread>>> = Mutex::new(Vec::new());

struct KeptThread {
    thread: Thread,
    /// A forked process inherits the list of idle threads, but not the threads.
    process: u32,
    mailbox: Mutex<Mailbox>,
}

#[derive(Default)]
struct Mailbox {
    job: Option<Job>,
    has_ended: bool,
}

/// The number of threads that `asked` stands for, where 0 means one for each core.
pub fn thread_count(asked: usize) -> usize {
    // Counting the cores reads several files on Linux, so it is done once.
    static CORES: OnceLock<usize> = OnceLock::new();
    match asked {
        0 => *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)),
        count => count,
    }
}

/// A job that has been given a thread. Dropping this lets the job run on unobserved.
#[derive(Debug)]
pub struct Running<T> {
    result: mpsc::Receiver<thread::Result<T>>,
    process: u32,
}

impl<T> Running<T> {
    /// Waits for the job's result, or for what it panicked with.
    pub fn join(self) -> thread::Result<T> {
        if self.process != process::id() {
            return Err(Box::new("the job's thread was left behind by a fork"));
        }
        let mut early = None;
        stay_awake_until(|| {
            early = self.result.try_recv().ok();
            early.is_some()
        });
        early.unwrap_or_else(|| self.result.recv().expect("a job always sends its result"))
    }

    /// Waits for at most `timeout`. `None` means that the job is still running.
    pub fn join_within(&self, timeout: Duration) -> Option<thread::Result<T>> {
        self.result.recv_timeout(timeout).ok()
    }
}

/// Runs `work` on another thread, at once. It fails if the system has no thread to give.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Running<T>> {
    let (sender, result) = mpsc::sync_channel(1);
    let job: Job = Box::new(move |offer_thread| {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        // The thread is offered first, so that a caller who goes straight on finds it idle.
        offer_thread();
        let _ = sender.send(outcome);
    });
    let process = process::id();
    if let Some(job) = give_to_idle_thread(job, process) {
        thread::Builder::new().name("lamella".into()).spawn(move || serve(job, process))?;
    }
    Ok(Running { result, process })
}

/// Gives `job` back if no thread is idle.
fn give_to_idle_thread(job: Job, process: u32) -> Option<Job> {
    while let Some(kept) = IDLE.try_lock().ok().and_then(|mut idle| idle.pop()) {
        if kept.process != process {
            continue;
        }
        let mut mailbox = lock(&kept.mailbox);
        if !mailbox.has_ended {
            mailbox.job = Some(job);
            drop(mailbox);
            kept.thread.unpark();
            return None;
        }
    }
    Some(job)
}

/// The life of a thread: `first`, and then each job that arrives in time.
fn serve(first: Job, process: u32) {
    let mailbox = Mutex::default();
    let kept = Arc::new(KeptThread { thread: thread::current(), process, mailbox });
    let offer_thread = || {
        if let Ok(mut idle) = IDLE.try_lock() {
            idle.push(kept.clone());
        }
    };
    let mut next = Some(first);
    while let Some(job) = next {
        job(&offer_thread);
        next = wait_for_job(&kept.mailbox);
    }
}

fn wait_for_job(mailbox: &Mutex<Mailbox>) -> Option<Job> {
    let since = Instant::now();
    stay_awake_until(|| lock(mailbox).job.is_some());
    loop {
        let patience = KEPT.saturating_sub(since.elapsed());
        let mut mailbox = lock(mailbox);
        if mailbox.job.is_some() {
            return mailbox.job.take();
        }
        if patience.is_zero() {
            mailbox.has_ended = true;
            return None;
        }
        drop(mailbox);
        thread::park_timeout(patience);
    }
}

/// Returns when `has_happened`, or when it is time to go to sleep instead.
pub(crate) fn stay_awake_until(mut has_happened: impl FnMut() -> bool) {
    let since = Instant::now();
    while !has_happened() && since.elapsed() < AWAKE {
        thread::yield_now();
    }
}

/// A panic reaches the caller by another way, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! The threads that requests run on.

use std::collections::HashMap;
use std::io;
use std::panic::AssertUnwindSafe;
use std::sync::{Mutex, PoisonError, mpsc};

use futures_util::FutureExt;
use object_store::client::HttpClient;
use tokio::sync::Semaphore;
use tokio::task::AbortHandle;

/// The most ranges that a process asks for at once.
const MOST_REQUESTS: usize = 64;
const MOST_THREADS: usize = 8;

pub(super) struct Runtime {
    /// The process that started it.
    pub process: u32,
    tokio: tokio::runtime::Runtime,
    /// A permit for each range that may be on its way.
    pub requests: Semaphore,
    /// The HTTP clients, by their settings. One takes long to make, and holds the open connections.
    pub clients: Mutex<HashMap<String, HttpClient>>,
}

impl Runtime {
    /// The runtime of this process. A forked child has its parent's memory but not its threads, so
    /// it starts another and never touches the first.
    pub fn get() -> io::Result<&'static Self> {
        static CURRENT: Mutex<Option<&Runtime>> = Mutex::new(None);
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        if let Some(runtime) = current.filter(|runtime| runtime.process == process) {
            return Ok(runtime);
        }
        let tokio = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(lamella_workers::thread_count(0).min(MOST_THREADS))
            .thread_name("lamella-io")
            .enable_all()
            .build()?;
        let requests = Semaphore::new(MOST_REQUESTS);
        let runtime = Self { process, tokio, requests, clients: Mutex::default() };
        Ok(current.insert(Box::leak(Box::new(runtime))))
    }

    /// Runs `work`, and passes its result to `deliver` even if it panics.
    pub fn spawn<T: Send>(
        &self,
        work: impl Future<Output = io::Result<T>> + Send + 'static,
        deliver: impl FnOnce(io::Result<T>) + Send + 'static,
    ) -> AbortHandle {
        let panicked = |_| Err(io::Error::other("the server's reply could not be understood"));
        let work = AssertUnwindSafe(work).catch_unwind();
        let task = self.tokio.spawn(async move { deliver(work.await.unwrap_or_else(panicked)) });
        task.abort_handle()
    }
}

/// Work that runs in the background. Dropping this does not stop it.
pub(super) struct Pending<T>(mpsc::Receiver<io::Result<T>>);

impl<T: Send + 'static> Pending<T> {
    pub fn start(work: impl Future<Output = io::Result<T>> + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        Runtime::get()?.spawn(work, move |result| _ = sender.send(result));
        Ok(Self(receiver))
    }

    pub fn wait(self) -> io::Result<T> {
        self.0.recv().map_err(io::Error::other)?
    }
}

/// Blocks until `work` is done. Unlike a runtime's `block_on`, it may be called inside another.
pub(super) fn wait<T: Send + 'static>(
    work: impl Future<Output = io::Result<T>> + Send + 'static,
) -> io::Result<T> {
    Pending::start(work)?.wait()
}

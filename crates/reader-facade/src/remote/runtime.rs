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

pub(super) struct Runtime {
    pub(super) process: u32,
    tokio: tokio::runtime::Runtime,
    pub(super) requests: Semaphore,
    /// By their options. One takes long to make, and holds the open connections.
    pub(super) clients: Mutex<HashMap<String, HttpClient>>,
}

impl Runtime {
    /// The runtime of this process. A forked child has its parent's memory but not its threads, so
    /// it starts another and never touches the first.
    pub(super) fn get() -> io::Result<&'static Self> {
        static CURRENT: Mutex<Option<&Runtime>> = Mutex::new(None);
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        if let Some(runtime) = current.filter(|runtime| runtime.process == process) {
            return Ok(runtime);
        }
        // This does nothing if the program has chosen its own provider.
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, which no store requires")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(8);
        let mut tokio = tokio::runtime::Builder::new_multi_thread();
        let tokio = tokio.worker_threads(threads).thread_name("lamella-io").enable_all().build()?;
        let requests = Semaphore::new(MOST_REQUESTS);
        let clients = Mutex::default();
        Ok(current.insert(Box::leak(Box::new(Self { process, tokio, requests, clients }))))
    }

    /// Runs `work`, and passes its result to `deliver` even if it panics.
    pub(super) fn spawn<T: Send>(
        &self,
        work: impl Future<Output = io::Result<T>> + Send + 'static,
        deliver: impl FnOnce(io::Result<T>) + Send + 'static,
    ) -> AbortHandle {
        let panicked = |_| Err(io::Error::other("the server's reply could not be understood"));
        let work = AssertUnwindSafe(work).catch_unwind();
        self.tokio.spawn(async move { deliver(work.await.unwrap_or_else(panicked)) }).abort_handle()
    }
}

/// Blocks until `work` is done. Unlike a runtime's `block_on`, it may be called inside another.
pub(super) fn wait<T: Send + 'static>(
    work: impl Future<Output = io::Result<T>> + Send + 'static,
) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    Runtime::get()?.spawn(work, move |result| _ = sender.send(result));
    receiver.recv().map_err(io::Error::other)?
}

//! Working without the GIL, in a way that Ctrl-C can end.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::error::Result;

/// How often to look for signals. Each look may have to wait for the GIL.
const PERIOD: Duration = Duration::from_millis(50);

/// What long work asks, between batches, to learn whether it should stop.
pub enum Interrupt {
    /// The work is on Python's own thread, which last looked at this time.
    Signals(Instant),
    /// Another thread waits for the work, as long as this lives.
    Waiter(Weak<()>),
}

impl Interrupt {
    pub fn check(&mut self) -> PyResult<()> {
        match self {
            Self::Signals(last) if last.elapsed() >= PERIOD => {
                *last = Instant::now();
                Python::attach(|py| py.check_signals())
            }
            Self::Waiter(waiter) if waiter.strong_count() == 0 => {
                Err(PyKeyboardInterrupt::new_err(()))
            }
            _ => Ok(()),
        }
    }
}

/// Runs `work` without the GIL. If it `may_stall` between its checks, it gets a thread of its own,
/// which Ctrl-C leaves behind to end by itself.
pub fn release<T: Send + 'static>(
    py: Python<'_>,
    may_stall: bool,
    work: impl FnOnce(&mut Interrupt) -> Result<T> + Send + 'static,
) -> Result<T> {
    py.detach(|| {
        let mut signals = Interrupt::Signals(Instant::now());
        if !may_stall {
            return work(&mut signals);
        }
        let waiter = Arc::new(());
        let (sender, receiver) = mpsc::channel();
        let mut interrupt = Interrupt::Waiter(Arc::downgrade(&waiter));
        let worker = thread::Builder::new().spawn(move || _ = sender.send(work(&mut interrupt)))?;
        loop {
            match receiver.recv_timeout(PERIOD) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => signals.check()?,
                Err(_) => resume_unwind(worker.join().expect_err("it ended without a result")),
            }
        }
    })
}

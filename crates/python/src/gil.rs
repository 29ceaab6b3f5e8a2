//! Working without the GIL, in a way that Ctrl-C can end.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::error::Result;

/// How often to look for signals. Each look may have to wait for the GIL.
const PERIOD: Duration = Duration::from_millis(50);

thread_local! {
    /// When this thread last looked for signals. Only a Python thread that has given up the GIL
    /// for some work has a value.
    static LAST_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// What long work asks, on any thread, to learn whether it should stop.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<InterruptState>);

#[derive(Debug, Default)]
struct InterruptState {
    is_raised: AtomicBool,
    /// What the signal's handler raised, until the caller has been given it.
    exception: Mutex<Option<PyErr>>,
}

impl Interrupt {
    pub fn is_raised(&self) -> bool {
        if LAST_LOOK.get().is_some_and(|last| last.elapsed() >= PERIOD) {
            self.look_for_signals();
        }
        self.0.is_raised.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_raised() { Err(PyKeyboardInterrupt::new_err(()).into()) } else { Ok(()) }
    }

    fn look_for_signals(&self) {
        if let Err(exception) = Python::attach(|py| py.check_signals()) {
            *self.0.exception.lock().unwrap_or_else(PoisonError::into_inner) = Some(exception);
            self.0.is_raised.store(true, Ordering::Relaxed);
        }
        LAST_LOOK.set(Some(Instant::now()));
    }

    /// Runs `work` without the GIL. If it `may_stall` between its checks, it runs on another
    /// thread, which Ctrl-C leaves behind to end by itself.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        may_stall: bool,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outer_look = LAST_LOOK.replace(Some(Instant::now()));
        let result = py.detach(|| if may_stall { self.wait_for(work) } else { work(self) });
        LAST_LOOK.set(outer_look);
        let exception = self.0.exception.lock().unwrap_or_else(PoisonError::into_inner).take();
        exception.map_or(result, |exception| Err(exception.into()))
    }

    fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let interrupt = self.clone();
        let running = lamella_workers::spawn(move || work(&interrupt))?;
        loop {
            match running.join_within(PERIOD) {
                Some(Ok(result)) => return result,
                Some(Err(panic)) => resume_unwind(panic),
                None => self.check()?,
            }
        }
    }
}

impl lamella::StopSignal for Interrupt {
    fn is_raised(&self) -> bool {
        Interrupt::is_raised(self)
    }
}

/// [`Interrupt::run`], for work that is done in one call.
pub fn release<T: Send + 'static>(
    py: Python<'_>,
    may_stall: bool,
    work: impl FnOnce(&Interrupt) -> Result<T> + Send + 'static,
) -> Result<T> {
    Interrupt::default().run(py, may_stall, work)
}

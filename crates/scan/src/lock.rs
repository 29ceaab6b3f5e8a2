use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic reaches the caller by another way, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

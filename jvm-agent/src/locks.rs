//! Locking that goes on after a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends the recording as failed, so what it left behind a lock is never mistaken for a complete run.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Locking a mutex that no panic can spoil.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose value no panic leaves half changed, so that a poisoned lock is as good as any.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

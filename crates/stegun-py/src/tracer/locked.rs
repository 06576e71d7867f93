//! Data that the interpreter's lock guards. A build for the stable ABI always has that lock.
//!
//! A traced op touches such data some twenty times, and an atomic operation for each would be a third of its cost.

use std::cell::UnsafeCell;

use pyo3::prelude::*;
use pyo3::{PyClass, ffi};

#[derive(Default)]
pub(super) struct Locked<T>(UnsafeCell<T>);

// SAFETY: only a thread that is attached to the interpreter uses it, and only one is at a time.
unsafe impl<T: Send> Sync for Locked<T> {}

impl<T> Locked<T> {
    pub const fn new(value: T) -> Self {
        Locked(UnsafeCell::new(value))
    }

    /// # Safety
    /// The thread is attached, and `work` neither runs Python code nor uses this again.
    #[inline(always)]
    pub unsafe fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: the caller's promise.
        work(unsafe { &mut *self.0.get() })
    }
}

/// A class whose fields follow the header of its objects, as [`is_laid_out`] checks when the module is loaded.
pub(super) trait Peek: PyClass {}

/// Reads the fields of an object, with no note of the borrow.
///
/// `read` is a plain function, and so is easily seen to run no Python code. None runs while the fields are
/// borrowed to be changed either.
#[inline(always)]
pub(super) fn peek<T: Peek, R>(object: &Bound<'_, T>, read: fn(&T) -> R) -> R {
    // SAFETY: the object is alive, its fields are there, and nothing changes them meanwhile.
    read(unsafe { &*fields_of(object.as_ptr()) })
}

fn fields_of<T>(object: *mut ffi::PyObject) -> *const T {
    object.wrapping_add(1).cast()
}

pub(super) fn is_laid_out<T: Peek>(sample: &Bound<'_, T>) -> bool {
    std::ptr::eq(&raw const *sample.borrow(), fields_of(sample.as_ptr()))
}

//! Ctrl-C during compiled work.

use pyo3::ffi;
use pyo3::prelude::*;
use stegun_ops::interrupt::interruptible;

/// `Python::attach`, for code that another library calls. That may have released the interpreter's lock under a
/// function of this module, and pyo3 would take it to be still held.
pub(crate) fn with_interpreter<R>(work: impl FnOnce(Python<'_>) -> R) -> R {
    // SAFETY: the interpreter is running, and this takes the lock whether the thread has it or not.
    let state = unsafe { ffi::PyGILState_Ensure() };
    let result = Python::attach(work);
    // SAFETY: it undoes the call above.
    unsafe { ffi::PyGILState_Release(state) };
    result
}

/// The result of `work`, unless a signal's handler raises meanwhile.
pub(crate) fn until_signalled<R>(work: impl FnOnce() -> R) -> PyResult<R> {
    let mut signal = None;
    let mut should_stop = || {
        signal = with_interpreter(|py| py.check_signals()).err();
        signal.is_some()
    };
    let result = interruptible(&mut should_stop, work);
    signal.map_or_else(|| Ok(result.expect("only a signal stops the work")), Err)
}

//! Ctrl-C during compiled work.

use pyo3::prelude::*;
use stegun_ops::interrupt::interruptible;

/// The result of `work`, unless a signal's handler raises meanwhile.
pub(crate) fn until_signalled<R>(work: impl FnOnce() -> R) -> PyResult<R> {
    let mut signal = None;
    let mut should_stop = || {
        signal = Python::attach(|py| py.check_signals()).err();
        signal.is_some()
    };
    let result = interruptible(&mut should_stop, work);
    signal.map_or_else(|| Ok(result.expect("only a signal stops the work")), Err)
}

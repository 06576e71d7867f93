//! The parts of `stegun.fuse` that run once an operation, and so must cost no more than a NumPy call.

mod allocator;
mod arrays;
mod circuit;
mod cuda;
mod declared;
mod elements;
mod evaluate;
mod expr;
mod handing;
mod host;
mod locked;
mod operands;
mod program;
mod registry;
mod replay;
mod rules;
mod selection;
mod source;
mod standin;
mod tape;
mod tensors;
mod trace;
mod transforms;
mod transmute;
mod whole;

use std::num::NonZero;

pub(crate) use arrays::extent;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
pub(crate) use source::overlap;
pub(crate) use standin::{Standin, call_ufunc, sole_receiver};
pub(crate) use trace::is_tracing;

pyo3::create_exception!(
    stegun._core,
    Unsupported,
    PyTypeError,
    "A graph cannot do this, so its library must."
);

fn unsupported(reason: impl Into<String>) -> PyErr {
    Unsupported::new_err(reason.into())
}

/// Limits the threads that a call uses, the calling thread included. No result depends on it.
#[pyfunction]
fn set_num_threads(limit: isize) -> PyResult<()> {
    let positive = usize::try_from(limit).ok().and_then(NonZero::new);
    let refusal = || PyValueError::new_err(format!("the number of threads must be at least 1, not {limit}"));
    positive.map(stegun::set_num_threads).ok_or_else(refusal)
}

/// The most threads that a call uses: `set_num_threads`, else `STEGUN_NUM_THREADS`, else one a core.
#[pyfunction]
fn get_num_threads() -> usize {
    stegun::num_threads()
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    cuda::register(module)?;
    evaluate::register(module)?;
    expr::register(module)?;
    standin::register(module)?;
    tensors::register(module)?;
    trace::register(module)?;
    transforms::register(module)?;
    whole::register(module)?;
    module.add_class::<replay::Replay>()?;
    module.add("Unsupported", module.py().get_type::<Unsupported>())?;
    module.add_class::<circuit::PyCircuit>()?;
    module.add_class::<declared::PyBuilder>()?;
    module.add_class::<declared::PyGraph>()?;
    module.add_class::<program::PyProgram>()?;
    module.add_function(wrap_pyfunction!(declared::format_type, module)?)?;
    module.add_function(wrap_pyfunction!(selection::positions, module)?)?;
    module.add_function(wrap_pyfunction!(transmute::transmute, module)?)?;
    module.add_function(wrap_pyfunction!(set_num_threads, module)?)?;
    module.add_function(wrap_pyfunction!(get_num_threads, module)?)
}

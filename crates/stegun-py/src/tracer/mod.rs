//! The parts of `stegun.fuse` that run once an operation, and so must cost no more than a NumPy call.

mod allocator;
mod arrays;
mod cuda;
mod declared;
mod evaluate;
mod expr;
mod module;
mod rules;
mod selection;
mod standin;
mod tensors;
mod trace;

use std::num::NonZero;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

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
    tensors::register(module)?;
    module.add_class::<expr::PyExpr>()?;
    module.add_class::<declared::PyBuilder>()?;
    module.add_class::<declared::PyGraph>()?;
    module.add_class::<module::Module>()?;
    module.add_class::<standin::Standin>()?;
    module.add_class::<trace::Trace>()?;
    module.add_function(wrap_pyfunction!(expr::address_of, module)?)?;
    module.add_function(wrap_pyfunction!(expr::gradients, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate::describe, module)?)?;
    module.add_function(wrap_pyfunction!(declared::format_type, module)?)?;
    module.add_function(wrap_pyfunction!(set_num_threads, module)?)?;
    module.add_function(wrap_pyfunction!(get_num_threads, module)?)
}

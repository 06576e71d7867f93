//! The Python extension, `stegun._core`.

mod capture;
mod numpy_api;
mod out_kernel;
mod scalars;
mod signals;
mod table;
mod tracer;
mod ufunc;
mod xla;

use pyo3::prelude::*;

// The tracer's data and the gates rely on the interpreter's lock.
#[pymodule(gil_used = true)]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    capture::register(module)?;
    out_kernel::register(module)?;
    scalars::register(module)?;
    table::register(module)?;
    tracer::register(module)?;
    ufunc::register(module)?;
    xla::register(module)?;
    Ok(())
}

//! The Python extension, `stegun._core`.

mod capture;
mod numpy_api;
mod out_kernel;
mod signals;
mod table;
mod tracer;
mod ufunc;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    capture::register(module)?;
    out_kernel::register(module)?;
    table::register(module)?;
    tracer::register(module)?;
    ufunc::register(module)?;
    Ok(())
}

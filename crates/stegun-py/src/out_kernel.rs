//! The out kernels, on another library's tensors in main memory. For one op they start sooner than a graph.

use std::ptr::with_exposed_provenance_mut;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use stegun_ops::out::{self, Arg, Out, Tensor};

use crate::signals::until_signalled;
use crate::table;

/// An address, the name of a dtype, a shape, and strides that count elements.
type Layout = (usize, PyBackedStr, Vec<usize>, Vec<isize>);

/// Applies an op at a dtype, on threads.
#[pyfunction]
fn out_kernel(py: Python<'_>, op: &str, dtype: &str, inputs: Vec<Layout>, out: Layout) -> PyResult<()> {
    let (op, dtype) = (table::find(op)?, table::dtype(dtype)?);
    let parts = |(address, dtype, ..): &Layout| -> PyResult<_> {
        Ok((with_exposed_provenance_mut(*address), table::dtype(dtype)?))
    };
    py.detach(|| {
        // SAFETY: the one caller, `stegun.torch._operator`, holds the tensors and has checked them.
        let (args, target) = unsafe {
            let input = |layout| {
                let (data, dtype) = parts(layout)?;
                Ok(Arg::Tensor(Tensor::from_raw(data, dtype, &layout.2, Some(&layout.3))))
            };
            let (data, dtype) = parts(&out)?;
            let args = inputs.iter().map(input).collect::<PyResult<Vec<_>>>()?;
            (args, Out::from_raw(data, dtype, &out.2, Some(&out.3)))
        };
        let target = stegun::threaded(target.promoted_to(dtype));
        until_signalled(|| match out::apply(op, &args, target) {
            Ok(_) => Ok(()),
            Err(error) => Err(PyValueError::new_err(error.to_string())),
        })?
    })
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_RANK", out::MAX_RANK)?;
    module.add_function(wrap_pyfunction!(out_kernel, module)?)
}

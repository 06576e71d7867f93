//! The dtypes of an op on PyTorch's tensors. They go by name, because NumPy lacks some of them.

use pyo3::prelude::*;
use stegun_ops::{DType, Kind, Promotion};

use super::unsupported;
use crate::table;

/// For each parameter of an op the dtype that it takes, and then the result's, when the operands promote to
/// `dtype` and the default float type is `float`.
#[pyfunction]
fn tensor_signature(op: &str, dtype: &str, float: &str) -> PyResult<Vec<&'static str>> {
    let (op, given) = (table::find(op)?, table::dtype(dtype)?);
    let dtype = Promotion::ByCategory(table::dtype(float)?)
        .resolve(op, op.params.iter().map(|_| Kind::Tensor(given)));
    let dtype = dtype.filter(|&dtype| op.compute_dtype(dtype).is_some());
    let dtype = dtype.ok_or_else(|| unsupported(format!("{} does not take {given}", op.name)))?;
    let operands = (0..op.params.len()).map(|param| op.operand_dtype(param, dtype));
    Ok(operands.chain([op.result_dtype(dtype)]).map(DType::name).collect())
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_ORDER", stegun_ops::out::MAX_ORDER)?;
    module.add_function(wrap_pyfunction!(tensor_signature, module)?)
}

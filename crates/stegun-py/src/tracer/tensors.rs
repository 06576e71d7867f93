//! Graphs over another library's tensors, of which this sees only addresses and strides.
//!
//! Dtypes go by name, because NumPy lacks some of them.

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyInt};
use rustc_hash::FxHashMap;
use stegun_graph::plan::{OutputOrder, Target, prepare};
use stegun_graph::{Expr, ScalarBits, Strides};
use stegun_ops::{DType, Kind, Promotion};

use super::expr::{PyExpr, raise, unwrap_all};
use super::{cuda, evaluate};
use crate::table;

/// The tag of an input: the key of its tensor at each launch.
struct Slot(usize);

/// A node that reads the tensor in this slot.
#[pyfunction]
fn tensor_input(slot: usize, dtype: &str, shape: Vec<usize>) -> PyResult<PyExpr> {
    Expr::input(Slot(slot), table::dtype(dtype)?, &shape).map(PyExpr).map_err(raise)
}

/// A Python number, rounded once to a dtype.
#[pyfunction]
fn tensor_constant(value: &Bound<'_, PyAny>, dtype: &str) -> PyResult<PyExpr> {
    let exact = if let Ok(value) = value.cast::<PyComplex>() {
        let parts = [value.real(), value.imag()].map(f64::to_ne_bytes);
        Expr::from_bits(ScalarBits::new(parts.as_flattened()), DType::C128)
    } else if value.is_instance_of::<PyInt>() {
        match (value.extract(), value.extract::<u64>()) {
            (Ok(signed), _) => Expr::integer(signed, DType::I64),
            (_, Ok(unsigned)) => Expr::integer(unsigned as i64, DType::U64),
            _ => return Err(PyOverflowError::new_err(format!("{value} does not fit 64 bits"))),
        }
    } else {
        Expr::scalar(value.extract()?, DType::F64)
    };
    Ok(PyExpr(exact.cast(table::dtype(dtype)?)))
}

/// A node in another dtype.
#[pyfunction]
fn tensor_cast(node: &PyExpr, dtype: &str) -> PyResult<PyExpr> {
    Ok(PyExpr(node.0.cast(table::dtype(dtype)?)))
}

/// For each parameter of an op the dtype that it takes, and then the result's, when the operands promote to
/// `dtype` and the default float type is `float`.
#[pyfunction]
fn tensor_signature(op: &str, dtype: &str, float: &str) -> PyResult<Vec<&'static str>> {
    let (op, given) = (table::find(op)?, table::dtype(dtype)?);
    let dtype = Promotion::ByCategory(table::dtype(float)?)
        .resolve(op, op.params.iter().map(|_| Kind::Tensor(given)));
    let dtype = dtype.filter(|&dtype| op.compute_dtype(dtype).is_some());
    let dtype = dtype.ok_or_else(|| PyTypeError::new_err(format!("{} does not take {given}", op.name)))?;
    let operands = (0..op.params.len()).map(|param| op.operand_dtype(param, dtype));
    Ok(operands.chain([op.result_dtype(dtype)]).map(DType::name).collect())
}

/// Computes the nodes together, on the CPU or else on a stream of `gpu`.
///
/// `inputs` has the address and strides of each slot's tensor, which must have its node's dtype and shape.
/// `allocate(dtype, shape, strides)` gives the address of each output in turn. Strides count elements.
#[pyfunction]
fn tensor_launch(
    py: Python<'_>,
    outputs: Vec<Bound<'_, PyExpr>>,
    inputs: FxHashMap<usize, (usize, Vec<isize>)>,
    allocate: &Bound<'_, PyAny>,
    is_row_major: bool,
    gpu: Option<cuda::Gpu>,
) -> PyResult<()> {
    let outputs = unwrap_all(&outputs);
    let given = |input: &Expr| inputs.get(&input.tag::<Slot>()?.0);
    let strides = |input: &Expr| -> Strides {
        let stride = |axis| given(input).and_then(|(_, strides)| strides.get(axis)).unwrap_or(&0);
        (0..input.shape().len()).map(|axis| stride(axis) * input.dtype().size() as isize).collect()
    };
    let order = if is_row_major { OutputOrder::RowMajor } else { OutputOrder::LikeInputs };
    let target = if gpu.is_some() { Target::Gpu } else { Target::Cpu };
    let (plan, arguments) = prepare(&outputs, strides, &vec![order; outputs.len()], target).map_err(raise)?;

    let checked = |node: &Expr, address: Option<usize>| match address {
        _ if node.size() == 0 => Ok(node.dtype().size()),
        None | Some(0) => Err(PyValueError::new_err("a tensor has no data")),
        Some(address) if gpu.is_some() && address % node.dtype().size() != 0 => {
            Err(PyValueError::new_err("an array on the GPU is not aligned to its elements: copy it first"))
        }
        Some(address) => Ok(address),
    };
    let mut addresses = Vec::new();
    for input in &arguments.inputs {
        addresses.push(checked(input, given(input).map(|tensor| tensor.0))?);
    }
    for (output, &buffer) in outputs.iter().zip(&plan.outputs) {
        let size = output.dtype().size() as isize;
        let strides: Vec<_> = plan.buffers[buffer].strides.iter().map(|stride| stride / size).collect();
        let address = allocate.call1((output.dtype().name(), output.shape(), strides))?.extract()?;
        addresses.push(checked(output, Some(address))?);
    }

    if let Some(gpu) = &gpu {
        // SAFETY: the callers, the fronts for PyTorch and CuPy, hold the arrays and have checked them.
        return unsafe { cuda::run(py, &plan, &arguments, &addresses, gpu) };
    }
    // SAFETY: as above.
    unsafe { evaluate::run(py, &plan, &arguments.scalars, &addresses) }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_ORDER", stegun_ops::out::MAX_ORDER)?;
    module.add_function(wrap_pyfunction!(tensor_input, module)?)?;
    module.add_function(wrap_pyfunction!(tensor_constant, module)?)?;
    module.add_function(wrap_pyfunction!(tensor_cast, module)?)?;
    module.add_function(wrap_pyfunction!(tensor_signature, module)?)?;
    module.add_function(wrap_pyfunction!(tensor_launch, module)?)
}

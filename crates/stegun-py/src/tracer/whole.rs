//! The nodes of the primitives that work on whole arrays.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use stegun_graph::primitives::{self, *};

use super::expr::{PyExpr, parse_reduction, unwrap_all, wrap};

type Nodes<'py> = Vec<Bound<'py, PyExpr>>;

/// The integers from 0 up to `len`.
#[pyfunction(name = "iota")]
fn integers(len: usize) -> PyResult<PyExpr> {
    wrap(iota(len))
}

/// The elements at some row-major positions, or 0 outside the array.
#[pyfunction(name = "gather")]
fn gathered(base: &PyExpr, positions: &PyExpr) -> PyResult<PyExpr> {
    wrap(gather(&base.0, &positions.0))
}

/// The same for positions inside the array, with its last element-wise steps done only on those elements.
#[pyfunction(name = "picked")]
fn picked_elements(base: &PyExpr, positions: &PyExpr) -> PyResult<PyExpr> {
    wrap(picked(&base.0, &positions.0))
}

/// The "sum", "min" or "max" of the values that go to each row-major position of an array.
#[pyfunction(name = "accumulate")]
fn accumulated(name: &str, shape: Vec<usize>, positions: &PyExpr, values: &PyExpr) -> PyResult<PyExpr> {
    wrap(accumulate(parse_reduction(name)?, &shape, &positions.0, &values.0))
}

#[pyfunction(name = "concatenate")]
fn joined(arrays: Nodes, axis: usize) -> PyResult<PyExpr> {
    wrap(concatenate(&unwrap_all(&arrays), axis))
}

/// The running "sum", "product", "min" or "max" along an axis.
#[pyfunction(name = "scan")]
fn scanned(name: &str, x: &PyExpr, axis: usize) -> PyResult<PyExpr> {
    let kind = match name {
        "sum" => ScanKind::Sum,
        "product" => ScanKind::Product,
        "min" => ScanKind::Min,
        "max" => ScanKind::Max,
        _ => return Err(PyValueError::new_err(format!("no scan is named {name:?}"))),
    };
    wrap(scan(kind, &x.0, axis))
}

/// The products of two stacks of matrices.
#[pyfunction(name = "matmul")]
fn product(a: &PyExpr, b: &PyExpr) -> PyResult<PyExpr> {
    wrap(matmul(&a.0, &b.0, None))
}

/// The x for which a x = b. A triangle says whether the part of a that is read is the lower, and is strict.
#[pyfunction(name = "solve")]
fn solution(a: &PyExpr, b: &PyExpr, triangle: Option<(bool, bool)>) -> PyResult<PyExpr> {
    wrap(solve(&a.0, &b.0, triangle.map(|(is_lower, is_strict)| Triangle { is_lower, is_strict }), false))
}

/// The node of any other step that a host does, by the name of the host's method.
#[pyfunction]
#[pyo3(signature = (name, *operands, option = 0))]
fn hosted(name: &str, operands: Nodes, option: usize) -> PyResult<PyExpr> {
    let primitive: Primitive = match name {
        "sort" => Sort.into(),
        "argsort" => ArgSort { is_stable: option > 0 }.into(),
        "search" => Search { counts_equal: option > 0 }.into(),
        "correlate" => Correlate { factor: None }.into(),
        "fft" => Fourier::Forward.into(),
        "ifft" => Fourier::Backward.into(),
        "rfft" => Fourier::FromReal.into(),
        "irfft" => Fourier::ToReal(option).into(),
        "inverse" => Inverse { is_checked: true }.into(),
        "cholesky" => Cholesky.into(),
        "eigh" => Eigh.into(),
        "det" => Determinant.into(),
        "slogdet" => LogDeterminant.into(),
        _ => return Err(PyValueError::new_err(format!("no host has a method named {name:?}"))),
    };
    wrap(primitive.on(&unwrap_all(&operands)))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("PRIMITIVES", primitives::Primitive::NAMES)?;
    module.add_function(wrap_pyfunction!(integers, module)?)?;
    module.add_function(wrap_pyfunction!(gathered, module)?)?;
    module.add_function(wrap_pyfunction!(picked_elements, module)?)?;
    module.add_function(wrap_pyfunction!(accumulated, module)?)?;
    module.add_function(wrap_pyfunction!(joined, module)?)?;
    module.add_function(wrap_pyfunction!(scanned, module)?)?;
    module.add_function(wrap_pyfunction!(product, module)?)?;
    module.add_function(wrap_pyfunction!(solution, module)?)?;
    module.add_function(wrap_pyfunction!(hosted, module)?)
}

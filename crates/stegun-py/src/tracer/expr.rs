//! A node of the graph, as Python sees it.

use numpy::{PyArrayDescr, PyUntypedArray};
use pyo3::exceptions::{PyMemoryError, PyNotImplementedError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use stegun_graph::{Expr, GraphError, Layout, Listing, Reduction};

use super::arrays::{Source, address, descriptor, parse_dtype, plain_array, snapshot};
use crate::table;

/// The exception that NumPy would raise in the same place.
pub(super) fn raise(error: GraphError) -> PyErr {
    let message = error.to_string();
    match error {
        GraphError::TooLarge(_) => PyMemoryError::new_err(message),
        GraphError::NoDerivative { .. } | GraphError::TooWide(..) | GraphError::Undeclarable(_) => {
            PyNotImplementedError::new_err(message)
        }
        GraphError::Arity { .. }
        | GraphError::OperandDType { .. }
        | GraphError::Unsupported(..)
        | GraphError::NotDifferentiable(_) => PyTypeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// An immutable node of a graph. Nothing here promotes a dtype.
#[pyclass(frozen, name = "Expr", module = "stegun._core")]
pub(super) struct PyExpr(pub Expr);

pub(super) fn unwrap_all(nodes: &[Bound<'_, PyExpr>]) -> Vec<Expr> {
    nodes.iter().map(|node| node.get().0.clone()).collect()
}

pub(super) fn parse_reduction(name: &str) -> PyResult<Reduction> {
    Ok(match name {
        "sum" => Reduction::Sum,
        "min" => Reduction::Min,
        "max" => Reduction::Max,
        _ => return Err(PyValueError::new_err(format!("no reduction is named {name:?}"))),
    })
}

pub(super) fn wrap(result: Result<Expr, GraphError>) -> PyResult<PyExpr> {
    result.map(PyExpr).map_err(raise)
}

#[pymethods]
impl PyExpr {
    /// The present value of a NumPy array.
    #[staticmethod]
    fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (array, dtype) = plain_array(value).ok_or_else(|| PyTypeError::new_err("not a numeric array"))?;
        Ok(Self(snapshot(array, dtype)?.0))
    }

    /// The op with this name, on operands that share a dtype.
    #[staticmethod]
    #[pyo3(signature = (name, *operands))]
    fn apply(name: &str, operands: Vec<Bound<'_, PyExpr>>) -> PyResult<Self> {
        wrap(Expr::apply(table::find(name)?, unwrap_all(&operands)))
    }

    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDescr>> {
        descriptor(py, self.0.dtype()).cloned()
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.shape())
    }

    /// Whether a chain of floating-point nodes leads here from a variable.
    #[getter]
    fn varies(&self) -> bool {
        self.0.varies()
    }

    /// The arrays that evaluating it reads.
    fn sources(&self, py: Python<'_>) -> Vec<Py<PyUntypedArray>> {
        let entries = Listing::new(std::slice::from_ref(&self.0)).entries.into_iter();
        entries.filter_map(|entry| Some(entry.expr.tag::<Source>()?.array.clone_ref(py))).collect()
    }

    /// Whether both nodes are the same computation. `same_arrays` judges two inputs that are not one node.
    fn same_as(&self, other: &Self, same_arrays: &Bound<'_, PyAny>) -> PyResult<bool> {
        let mut verdict = Ok(true);
        let is_same = self.0.is_same_as(&other.0, |a, b| {
            let Some((a, b)) = a.tag::<Source>().zip(b.tag::<Source>()) else { return false };
            verdict = same_arrays.call1((&a.array, &b.array)).and_then(|answer| answer.is_truthy());
            matches!(verdict, Ok(true))
        });
        verdict.map(|_| is_same)
    }

    fn cast(&self, dtype: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.cast(parse_dtype(dtype)?)))
    }

    fn variable(&self) -> Self {
        Self(self.0.variable())
    }

    fn detached(&self) -> Self {
        Self(self.0.detached())
    }

    fn broadcast_to(&self, shape: Vec<usize>) -> PyResult<Self> {
        wrap(self.0.broadcast_to(&shape))
    }

    fn reshape(&self, shape: Vec<usize>) -> PyResult<Self> {
        wrap(self.0.reshape(&shape))
    }

    /// Elements picked by their row-major positions.
    fn view(&self, shape: Vec<usize>, offset: isize, strides: Vec<isize>) -> PyResult<Self> {
        wrap(self.0.view(&shape, Layout { offset, strides: strides.into() }))
    }

    /// Zeros of this shape, with the elements at the given row-major positions.
    fn scatter(&self, shape: Vec<usize>, offset: isize, strides: Vec<isize>) -> PyResult<Self> {
        wrap(self.0.scatter(&shape, Layout { offset, strides: strides.into() }))
    }

    /// The "sum", "min" or "max" along axes, in the same dtype.
    fn reduce(&self, name: &str, axes: Vec<usize>, keep_axes: bool) -> PyResult<Self> {
        wrap(self.0.reduce(parse_reduction(name)?, &axes, keep_axes))
    }

    fn dot(&self, other: &Self) -> PyResult<Self> {
        wrap(self.0.dot(&other.0))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// The address of an array's first element.
#[pyfunction(name = "address")]
pub(super) fn address_of(array: &Bound<'_, PyUntypedArray>) -> usize {
    address(array).addr()
}

/// The gradient of the sum of all the outputs in each variable.
#[pyfunction]
pub(super) fn gradients(
    outputs: Vec<Bound<'_, PyExpr>>,
    variables: Vec<Bound<'_, PyExpr>>,
) -> PyResult<Vec<PyExpr>> {
    let gradients = stegun_graph::gradients(&unwrap_all(&outputs), &unwrap_all(&variables)).map_err(raise)?;
    Ok(gradients.into_iter().map(PyExpr).collect())
}

//! A node of the graph, as Python sees it.

use numpy::{PyArrayDescr, PyUntypedArray};
use pyo3::exceptions::{PyMemoryError, PyNotImplementedError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyInt, PyTuple};
use stegun_graph::{Expr, GraphError, Layout, Reduction, ScalarBits, worth_remembering};
use stegun_ops::{DType, Op, ops};

use super::arrays::{address, borrow, descriptor, parse_dtype, plain_array, snapshot};
use super::source::Source;
use super::unsupported;
use crate::table;

/// The exception that NumPy would raise in the same place.
pub(super) fn raise(error: GraphError) -> PyErr {
    let message = error.to_string();
    match error {
        GraphError::TooLarge(_) => PyMemoryError::new_err(message),
        GraphError::NoDerivative { .. } | GraphError::TooWide(..) | GraphError::Undeclarable(_) => {
            PyNotImplementedError::new_err(message)
        }
        GraphError::Unsupported(..) => unsupported(message),
        GraphError::Arity { .. } | GraphError::OperandDType { .. } | GraphError::NotDifferentiable(_) => {
            PyTypeError::new_err(message)
        }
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

/// A Python number in the widest dtype of its kind.
fn exactly(value: &Bound<'_, PyAny>) -> PyResult<Expr> {
    if let Ok(value) = value.cast::<PyComplex>() {
        let parts = [value.real(), value.imag()].map(f64::to_ne_bytes);
        return Ok(Expr::from_bits(ScalarBits::new(parts.as_flattened()), DType::C128));
    }
    if !value.is_instance_of::<PyInt>() {
        return Ok(Expr::scalar(value.extract()?, DType::F64));
    }
    match (value.extract(), value.extract::<u64>()) {
        (Ok(signed), _) => Ok(Expr::integer(signed, DType::I64)),
        (_, Ok(unsigned)) => Ok(Expr::integer(unsigned as i64, DType::U64)),
        _ => Err(PyOverflowError::new_err(format!("{value} does not fit 64 bits"))),
    }
}

/// An op on nodes that share a dtype, and on Python numbers, which take it.
fn apply(op: &'static Op, operands: &[&Bound<'_, PyAny>]) -> PyResult<PyExpr> {
    let node = |value: &Bound<'_, PyAny>| Some(value.cast::<PyExpr>().ok()?.get().0.clone());
    let mut promoting = operands.iter().enumerate().filter(|&(index, _)| op.promotes(index));
    let dtype = promoting.find_map(|(_, value)| node(value)).map_or(DType::F64, |node| node.dtype());
    let typed = |(index, value): (usize, &&Bound<'_, PyAny>)| match node(value) {
        Some(node) => Ok(node),
        None => Ok(exactly(value)?.cast(op.operand_dtype(index, dtype))),
    };
    wrap(Expr::apply_cheaply(op, operands.iter().enumerate().map(typed).collect::<PyResult<_>>()?))
}

#[pymethods]
impl PyExpr {
    /// The present value of a NumPy array.
    #[staticmethod]
    fn of(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (array, dtype) = plain_array(value).ok_or_else(|| unsupported("not a numeric array"))?;
        Ok(Self(snapshot(array, dtype)?.0))
    }

    /// A Python number, rounded once to a dtype.
    #[staticmethod]
    fn number(value: &Bound<'_, PyAny>, dtype: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(exactly(value)?.cast(parse_dtype(dtype)?)))
    }

    /// Whether computing it again costs less than storing it.
    #[getter]
    fn is_slight(&self) -> bool {
        stegun_graph::is_slight(&self.0)
    }

    /// An input that stands for any value, and will never have data.
    #[staticmethod]
    fn symbol(dtype: &Bound<'_, PyAny>, shape: Vec<usize>) -> PyResult<Self> {
        wrap(Expr::symbol(parse_dtype(dtype)?, &shape))
    }

    /// A node that reads a NumPy array when it is evaluated.
    #[staticmethod]
    fn reading(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (array, dtype) = plain_array(value).ok_or_else(|| unsupported("not a numeric array"))?;
        borrow(array, dtype).map(Self)
    }

    /// A node that reads another library's memory, which `owner` keeps alive. The strides count elements.
    #[staticmethod]
    fn reading_at(
        owner: &Bound<'_, PyAny>,
        address: usize,
        dtype: &Bound<'_, PyAny>,
        shape: Vec<usize>,
        mut strides: Vec<isize>,
    ) -> PyResult<Self> {
        let dtype = parse_dtype(dtype)?;
        strides.iter_mut().for_each(|stride| *stride = stride.wrapping_mul(dtype.size() as isize));
        Source::node(owner, address, dtype, &shape, &strides).map(Self)
    }

    /// The op with this name, on nodes that share a dtype and on Python numbers, which take it.
    #[staticmethod]
    #[pyo3(signature = (name, *operands))]
    fn apply(name: &str, operands: Vec<Bound<'_, PyAny>>) -> PyResult<Self> {
        apply(table::find(name)?, &operands.iter().collect::<Vec<_>>())
    }

    fn __add__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::add::OP, &[slf, other])
    }

    fn __radd__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::add::OP, &[other, slf])
    }

    fn __sub__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::subtract::OP, &[slf, other])
    }

    fn __rsub__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::subtract::OP, &[other, slf])
    }

    fn __mul__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::multiply::OP, &[slf, other])
    }

    fn __rmul__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::multiply::OP, &[other, slf])
    }

    fn __truediv__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::divide::OP, &[slf, other])
    }

    fn __rtruediv__(slf: &Bound<'_, Self>, other: &Bound<'_, PyAny>) -> PyResult<Self> {
        apply(&ops::divide::OP, &[other, slf])
    }

    fn __neg__(slf: &Bound<'_, Self>) -> PyResult<Self> {
        apply(&ops::negative::OP, &[slf])
    }

    /// NumPy's dtype, which it may lack.
    #[getter]
    fn dtype<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDescr>> {
        descriptor(py, self.0.dtype()).cloned()
    }

    #[getter]
    fn dtype_name(&self) -> &'static str {
        self.0.dtype().name()
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.size()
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

    /// Whether it depends on a symbol.
    #[getter]
    fn is_symbolic(&self) -> bool {
        self.0.is_symbolic()
    }

    /// The same number for every handle of one node, while that lives.
    #[getter]
    fn id(&self) -> usize {
        self.0.id()
    }

    /// The nodes of up to `most` elements that are computed on the way to this one, and that something else holds.
    fn worth_remembering(&self, most: usize) -> Vec<Self> {
        worth_remembering(&self.0, most).into_iter().map(Self).collect()
    }

    /// Has later plans read this array, which has the node's value and is never written to.
    fn remember(&self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let (array, dtype) = plain_array(value).ok_or_else(|| unsupported("not a numeric array"))?;
        self.0.remember(if self.0.shape().is_empty() {
            snapshot(array, dtype)?.0
        } else {
            borrow(array, dtype)?
        });
        Ok(())
    }

    /// The array that it reads, if it is such an input.
    #[getter]
    fn source(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.0.tag::<Source>().map(|source| source.owner(py))
    }

    /// Makes an input read the memory of another of its type, in every graph that it is in.
    fn redirect(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        let is_alike = (self.0.dtype(), self.0.shape()) == (other.0.dtype(), other.0.shape());
        let sources = self.0.tag::<Source>().zip(other.0.tag::<Source>()).filter(|_| is_alike);
        let (own, other) = sources.ok_or_else(|| PyValueError::new_err("not two inputs of one type"))?;
        own.redirect(py, other);
        Ok(())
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

    /// The array with `value` in place of the elements at the given row-major positions.
    fn update(&self, offset: isize, strides: Vec<isize>, value: &Self) -> PyResult<Self> {
        wrap(self.0.update(Layout { offset, strides: strides.into() }, &value.0))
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
fn address_of(array: &Bound<'_, PyUntypedArray>) -> usize {
    address(array).addr()
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyExpr>()?;
    module.add_function(wrap_pyfunction!(address_of, module)?)
}

//! The builder and the graph of `stegun.tracing`, as Python sees them.

use numpy::{PyArrayDescr, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyNotImplementedError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyInt;
use stegun_graph::Expr;
use stegun_graph::tracing::{Builder, Graph, Number, Operand, Operation, ValueType};

use super::arrays::{address, descriptor, is_swapped, parse_dtype, plain_array};
use super::evaluate::evaluate;
use super::expr::{PyExpr, parse_reduction, raise, unwrap_all, wrap};

/// A type as Python passes it: bits, whether it is signed (None for a float), shape and label.
type Declaration = (u32, Option<bool>, Vec<usize>, bool);

fn value_type((bits, is_signed, shape, is_encrypted): Declaration) -> PyResult<ValueType> {
    let number = is_signed.map_or(Number::Float { bits }, |is_signed| Number::Integer { bits, is_signed });
    let number = number.check().map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(ValueType { number, shape, is_encrypted })
}

/// The printed forms of a type's elements and of the whole type.
#[pyfunction]
pub(super) fn format_type(declaration: Declaration) -> PyResult<(String, String)> {
    value_type(declaration).map(|declared| (declared.number.to_string(), declared.to_string()))
}

#[pyclass(name = "Builder", module = "stegun._core")]
pub(super) struct PyBuilder(Builder);

#[pymethods]
impl PyBuilder {
    #[new]
    fn new() -> Self {
        Self(Builder::new())
    }

    fn input(&mut self, name: &str, declaration: Declaration) -> PyResult<PyExpr> {
        wrap(self.0.input(name, value_type(declaration)?))
    }

    /// A clear input that is like an array.
    fn example(&mut self, name: &str, dtype: &Bound<'_, PyAny>, shape: Vec<usize>) -> PyResult<PyExpr> {
        wrap(
            Number::of(parse_dtype(dtype)?)
                .and_then(|number| self.0.input(name, ValueType::clear(number, &shape))),
        )
    }

    /// A node that owns a copy of a row-major array.
    #[staticmethod]
    fn constant(value: &Bound<'_, PyAny>) -> PyResult<PyExpr> {
        let dense = plain_array(value).filter(|(array, _)| array.is_c_contiguous() && !is_swapped(array));
        let (array, dtype) = dense.ok_or_else(|| PyTypeError::new_err("not a row-major numeric array"))?;
        // SAFETY: the array is dense.
        let bytes = unsafe { std::slice::from_raw_parts(address(array), array.len() * dtype.size()) };
        wrap(Number::of(dtype).and_then(|_| Expr::from_bytes(bytes, dtype, array.shape())))
    }

    /// The named op on nodes and Python numbers.
    fn apply(&mut self, name: &str, operands: Vec<Bound<'_, PyAny>>) -> PyResult<PyExpr> {
        let operand = |value: &Bound<'_, PyAny>| match value.cast::<PyExpr>() {
            Ok(node) => Ok(Operand::Value(node.get().0.clone())),
            Err(_) if !value.is_instance_of::<PyInt>() => value.extract().map(Operand::Float),
            Err(_) => (value.extract().map(Operand::Integer)).map_err(|_| {
                PyNotImplementedError::new_err("an integer constant must fit in 128 signed bits")
            }),
        };
        wrap(self.0.apply(name, &operands.iter().map(operand).collect::<PyResult<Vec<_>>>()?))
    }

    fn cast(&mut self, node: &PyExpr, dtype: &Bound<'_, PyAny>) -> PyResult<PyExpr> {
        wrap(self.0.cast(&node.0, parse_dtype(dtype)?))
    }

    fn reduce(&mut self, node: &PyExpr, name: &str, axes: Vec<usize>, keep_axes: bool) -> PyResult<PyExpr> {
        wrap(self.0.reduce(&node.0, parse_reduction(name)?, &axes, keep_axes))
    }

    fn dot(&mut self, a: &PyExpr, b: &PyExpr) -> PyResult<PyExpr> {
        wrap(self.0.dot(&a.0, &b.0))
    }

    fn finish(&self, outputs: Vec<Bound<'_, PyExpr>>) -> PyResult<PyGraph> {
        self.0.finish(&unwrap_all(&outputs)).map(PyGraph).map_err(raise)
    }
}

#[pyclass(frozen, name = "Graph", module = "stegun._core")]
pub(super) struct PyGraph(pub Graph);

#[pymethods]
impl PyGraph {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Graph::from_bytes(bytes).map(Self).map_err(raise)
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The name of each input.
    fn names(&self) -> Vec<&str> {
        let names = self.0.inputs().iter().filter_map(|input| match &input.operation {
            Operation::Input(name) => Some(&name[..]),
            _ => None,
        });
        names.collect()
    }

    /// The name, printed form, operands and type of each node.
    fn nodes(&self) -> Vec<(String, String, Vec<usize>, Declaration)> {
        let rows = self.0.nodes().iter().map(|node| {
            let ValueType { number, shape, is_encrypted } = node.value_type.clone();
            let float = (8 * number.storage().size() as u32, None);
            let (bits, is_signed) = number.as_integer().map_or(float, |(bits, signed)| (bits, Some(signed)));
            (
                node.operation.name(),
                node.to_string(),
                node.operands.clone(),
                (bits, is_signed, shape, is_encrypted),
            )
        });
        rows.collect()
    }

    fn outputs(&self) -> Vec<usize> {
        self.0.outputs().to_vec()
    }

    /// The dtype that each input is stored in, unless the graph cannot be run.
    fn storage<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArrayDescr>>> {
        self.0.check_runnable().map_err(raise)?;
        self.0.inputs().iter().map(|input| descriptor(py, input.expr.dtype()).cloned()).collect()
    }

    /// The values of some nodes, given a row-major array of its storage type for each input.
    fn run<'py>(
        &self,
        py: Python<'py>,
        arrays: Vec<Bound<'py, PyAny>>,
        positions: Vec<usize>,
    ) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
        self.0.check_runnable().map_err(raise)?;
        let bind = |(input, value): (&Expr, _)| {
            let (array, dtype) = plain_array(value)?;
            let fits = (dtype, array.shape()) == (input.dtype(), input.shape());
            (fits && array.is_c_contiguous() && !is_swapped(array))
                .then(|| (input.id(), address(array).cast_const()))
        };
        let given = self
            .0
            .inputs()
            .iter()
            .map(|input| &input.expr)
            .zip(&arrays)
            .map(bind)
            .collect::<Option<Vec<_>>>();
        let outputs = positions
            .iter()
            .map(|&at| Some(self.0.nodes().get(at)?.expr.clone()))
            .collect::<Option<Vec<_>>>();
        let (given, outputs) =
            given.zip(outputs).ok_or_else(|| PyValueError::new_err("the arguments do not fit the graph"))?;
        // SAFETY: each array is dense, has its input's type, and is alive for the call.
        unsafe { evaluate(py, &outputs, &[], &given, None) }
    }

    fn to_dot(&self) -> String {
        self.0.to_dot()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

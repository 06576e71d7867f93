//! A program with the values of its scalars, as Python sees it.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use stegun_graph::{Program, ScalarBits};

use super::expr::{PyExpr, raise, unwrap_all};

/// A computation with no arrays in it. Calling it on nodes builds it again on those.
#[pyclass(frozen, eq, hash, name = "Program", module = "stegun._core")]
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PyProgram(Program, Vec<ScalarBits>);

#[pymethods]
impl PyProgram {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Program::from_bytes(bytes).map(|(program, scalars)| Self(program, scalars)).map_err(raise)
    }

    /// The program of the outputs, and its inputs: first the cuts, which can be any nodes, and then the others.
    #[staticmethod]
    fn capture(outputs: Vec<Bound<'_, PyExpr>>, cuts: Vec<Bound<'_, PyExpr>>) -> (Self, Vec<PyExpr>) {
        let (program, arguments) = Program::capture(&unwrap_all(&outputs), &unwrap_all(&cuts));
        (Self(program, arguments.scalars.to_vec()), arguments.inputs.into_iter().map(PyExpr).collect())
    }

    #[getter]
    fn is_elementwise(&self) -> bool {
        self.0.is_elementwise()
    }

    fn __call__(&self, inputs: Vec<Bound<'_, PyExpr>>) -> PyResult<Vec<PyExpr>> {
        Ok(self
            .0
            .instantiate(&unwrap_all(&inputs), &self.1)
            .map_err(raise)?
            .into_iter()
            .map(PyExpr)
            .collect())
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let Self(program, scalars) = slf.get();
        (slf.get_type(), (PyBytes::new(slf.py(), &program.to_bytes(scalars)),)).into_pyobject(slf.py())
    }
}

//! The circuit of `stegun.tracing`, as Python sees it. Arrays come and go flat, as int64.

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyNotImplementedError, PyValueError};
use pyo3::prelude::*;
use stegun::tracing::lower_with_dtypes;
use stegun_circuit::{Circuit, CircuitError, Node, Step};

use super::declared::PyGraph;

type Flat<'py> = Bound<'py, PyArray1<i64>>;

fn raise(error: CircuitError) -> PyErr {
    match error {
        CircuitError::Unsupported { .. } => PyNotImplementedError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

fn copied(arrays: &[PyReadonlyArray1<'_, i64>]) -> Vec<Vec<i64>> {
    arrays.iter().map(|array| array.as_array().to_vec()).collect()
}

#[pyclass(frozen, name = "Circuit", module = "stegun._core")]
pub(super) struct PyCircuit(Circuit);

#[pymethods]
impl PyCircuit {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Circuit::from_bytes(bytes).map(Self).map_err(raise)
    }

    /// `form` is given the name of each output's dtype, and says how the outputs are presented.
    #[staticmethod]
    fn lower(
        graph: &PyGraph,
        inputset: Vec<Vec<PyReadonlyArray1<'_, i64>>>,
        form: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let inputset: Vec<_> = inputset.iter().map(|sample| copied(sample)).collect();
        let (circuit, dtypes) = form.py().detach(|| lower_with_dtypes(&graph.0, &inputset)).map_err(raise)?;
        let names: Vec<_> = dtypes.iter().map(|dtype| dtype.name()).collect();
        Ok(Self(circuit.with_form(form.call1((names,))?.extract()?)))
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        arguments: Vec<PyReadonlyArray1<'py, i64>>,
    ) -> PyResult<Vec<Flat<'py>>> {
        let outputs = self.0.run(&copied(&arguments)).map_err(raise)?;
        Ok(outputs.into_iter().map(|output| PyArray1::from_vec(py, output)).collect())
    }

    /// The name and the shape of each input.
    fn inputs(&self) -> Vec<(&str, Vec<usize>)> {
        let named = self.0.inputs().iter().filter_map(|input| match &input.step {
            Step::Input(name) => Some((&name[..], input.shape.clone())),
            _ => None,
        });
        named.collect()
    }

    /// The printed form, operands, range, shape and label of each node.
    #[allow(clippy::type_complexity)]
    fn nodes(&self) -> Vec<(String, Vec<usize>, String, Vec<usize>, bool)> {
        let row = |it: &Node| {
            (it.to_string(), it.operands.clone(), it.range.to_string(), it.shape.clone(), it.is_encrypted)
        };
        self.0.nodes().iter().map(row).collect()
    }

    /// The position and the shape of each output.
    fn outputs(&self) -> Vec<(usize, Vec<usize>)> {
        self.0.outputs().iter().map(|&at| (at, self.0.nodes()[at].shape.clone())).collect()
    }

    fn tables<'py>(&self, py: Python<'py>) -> Vec<Flat<'py>> {
        self.0.tables().iter().map(|table| PyArray1::from_slice(py, &table.values)).collect()
    }

    fn bits(&self) -> u32 {
        self.0.bits()
    }

    fn form(&self) -> &str {
        self.0.form()
    }

    fn to_dot(&self) -> String {
        self.0.to_dot()
    }

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

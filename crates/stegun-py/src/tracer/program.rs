//! A program with the values of its scalars, as Python sees it.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rustc_hash::{FxHashMap, FxHashSet};
use stegun_graph::{Expr, Kind, Primitive, Program, ScalarBits};

use super::expr::{PyExpr, raise, unwrap_all};
use super::source::Source;

/// The nearest cuts and inputs below a node, each with whether a gradient flows to it: along real floats, and
/// past no detached node. A flat op such as `floor` passes one on, though it is 0.
fn frontier(node: &Expr, is_cut: impl Fn(&Expr) -> bool) -> Vec<(&Expr, bool)> {
    let (mut found, mut slots) = (Vec::new(), FxHashMap::default());
    let (mut stack, mut seen) = (vec![(node, true)], FxHashSet::default());
    while let Some((next, flows)) = stack.pop() {
        let flows = flows && next.dtype().is_float();
        if matches!(next.kind(), Kind::Input(_)) || (next.id() != node.id() && is_cut(next)) {
            let slot = *slots.entry(next.id()).or_insert_with(|| {
                found.push((next, false));
                found.len() - 1
            });
            found[slot].1 |= flows;
        } else if seen.insert((next.id(), flows)) {
            let flows = flows && !matches!(next.primitive(), Some(Primitive::Detached(_)));
            stack.extend(next.operands().iter().rev().map(|operand| (operand, flows)));
        }
    }
    found
}

/// A program of one output, the array in each of its slots, and whether a gradient flows to that.
type Piece = (PyProgram, Vec<Py<PyAny>>, Vec<bool>);

/// A computation with no arrays in it. Calling it on nodes builds it again on those.
#[pyclass(frozen, eq, hash, name = "Program", module = "stegun._core")]
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PyProgram(pub Program, pub Vec<ScalarBits>);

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

    /// The part of a graph that depends on some nodes, and the nodes that it reads of the rest. Its inputs are
    /// the former and then the latter.
    #[staticmethod]
    fn depending_on(outputs: Vec<Bound<'_, PyExpr>>, nodes: Vec<Bound<'_, PyExpr>>) -> (Self, Vec<PyExpr>) {
        let (program, arguments) = Program::depending_on(&unwrap_all(&outputs), &unwrap_all(&nodes));
        (
            Self(program, arguments.scalars),
            arguments.inputs.into_iter().skip(nodes.len()).map(PyExpr).collect(),
        )
    }

    /// A program for each node, which starts from the others and from inputs. `arrays` stand for the nodes.
    #[staticmethod]
    fn split(py: Python<'_>, nodes: Vec<Bound<'_, PyExpr>>, arrays: Vec<Py<PyAny>>) -> PyResult<Vec<Piece>> {
        let nodes = unwrap_all(&nodes);
        let cuts: FxHashMap<_, _> = nodes.iter().map(Expr::id).zip(&arrays).collect();
        let array = |node: &Expr| {
            let source = node.tag::<Source>().map(|source| source.owner(py));
            let found = source.or_else(|| Some(cuts.get(&node.id())?.clone_ref(py)));
            found.ok_or_else(|| PyValueError::new_err("an input of the graph has no data"))
        };
        let piece = |node: &Expr| {
            let below = frontier(node, |it| cuts.contains_key(&it.id())).into_iter();
            let (inputs, flows): (Vec<_>, _) = below.map(|(input, flows)| (input.clone(), flows)).unzip();
            let (program, arguments) = Program::capture(std::slice::from_ref(node), &inputs);
            Ok((Self(program, arguments.scalars), inputs.iter().map(array).collect::<PyResult<_>>()?, flows))
        };
        nodes.iter().map(piece).collect()
    }

    /// The name of the dtype, and the shape, in each slot.
    #[getter]
    fn inputs(&self) -> Vec<(&'static str, Vec<usize>)> {
        self.0.inputs().iter().map(|slot| (slot.dtype.name(), slot.shape.to_vec())).collect()
    }

    /// The name of each step's primitive.
    #[getter]
    fn primitives(&self) -> Vec<&'static str> {
        self.0.primitives().map(Primitive::name).collect()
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

    fn __bytes__(&self) -> Vec<u8> {
        self.0.to_bytes(&self.1)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        (slf.get_type(), (slf.get().__bytes__(),)).into_pyobject(slf.py())
    }
}

//! Derivatives and batches of graphs.

use pyo3::prelude::*;
use stegun_graph::{Expr, GraphError};

use super::expr::{PyExpr, raise, unwrap_all, wrap};

type Nodes<'py> = Vec<Bound<'py, PyExpr>>;

fn wrap_all(nodes: Result<Vec<Expr>, GraphError>) -> PyResult<Vec<PyExpr>> {
    Ok(nodes.map_err(raise)?.into_iter().map(PyExpr).collect())
}

fn wrap_some(nodes: Result<Vec<Option<Expr>>, GraphError>) -> PyResult<Vec<Option<PyExpr>>> {
    Ok(nodes.map_err(raise)?.into_iter().map(|node| node.map(PyExpr)).collect())
}

/// The gradient of the sum of all the outputs in each variable.
#[pyfunction]
fn gradients(outputs: Nodes, variables: Nodes) -> PyResult<Vec<PyExpr>> {
    wrap_all(stegun_graph::gradients(&unwrap_all(&outputs), &unwrap_all(&variables)))
}

/// The cotangent of each variable, given those of the outputs, or None where no slope leads to it.
#[pyfunction]
fn pull_back(outputs: Nodes, cotangents: Nodes, variables: Nodes) -> PyResult<Vec<Option<PyExpr>>> {
    wrap_some(stegun_graph::pull_back(
        &unwrap_all(&outputs),
        &unwrap_all(&cotangents),
        &unwrap_all(&variables),
    ))
}

/// The tangent of each output, given those of the variables, or None where no slope leads to it.
#[pyfunction]
fn push_forward(outputs: Nodes, variables: Nodes, tangents: Nodes) -> PyResult<Vec<Option<PyExpr>>> {
    wrap_some(stegun_graph::jvp(&unwrap_all(&outputs), &unwrap_all(&variables), &unwrap_all(&tangents)))
}

/// The outputs for each of `len` values of some nodes, which `batches` hold along their first axis.
#[pyfunction]
fn batch(outputs: Nodes, nodes: Nodes, batches: Nodes, len: usize) -> PyResult<Vec<PyExpr>> {
    wrap_all(stegun_graph::batch(&unwrap_all(&outputs), &unwrap_all(&nodes), &unwrap_all(&batches), len))
}

/// A value that also depends on an argument. The rule is a symbol for the argument's tangent, and what that adds
/// to the value's.
#[pyfunction]
fn with_jvp(value: &PyExpr, argument: &PyExpr, rule: Option<[Bound<'_, PyExpr>; 2]>) -> PyResult<PyExpr> {
    let rule = rule.as_ref().map(|rule| rule.each_ref().map(|node| &node.get().0));
    wrap(stegun_graph::primitives::with_jvp(&value.0, &argument.0, rule))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(gradients, module)?)?;
    module.add_function(wrap_pyfunction!(pull_back, module)?)?;
    module.add_function(wrap_pyfunction!(push_forward, module)?)?;
    module.add_function(wrap_pyfunction!(batch, module)?)?;
    module.add_function(wrap_pyfunction!(with_jvp, module)?)
}

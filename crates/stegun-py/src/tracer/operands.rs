//! From the arguments of a NumPy call to the node of its result.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyTuple};
use stegun_graph::{Expr, GraphError};
use stegun_ops::{DType, MAX_PARAMS};

use super::arrays::{numpy_scalar, plain_array};
use super::expr::{PyExpr, raise};
use super::locked::peek;
use super::rules::{Argument, Arguments, Rule};
use super::selection;
use super::standin::Standin;
use super::trace::Trace;

/// An argument as the graph takes it, or `None` if Python must look at it.
pub(super) fn argument(trace: &Bound<'_, Trace>, value: &Bound<'_, PyAny>) -> PyResult<Option<Argument>> {
    if let Ok(number) = value.cast_exact::<PyFloat>() {
        return Ok(Some(Argument::Float(number.value())));
    }
    if let Ok(standin) = value.cast::<Standin>() {
        let is_weak = peek(standin, |it| it.is_weak);
        return Ok(node_of(trace, standin)?.map(if is_weak { Argument::Weak } else { Argument::Node }));
    }
    if value.is_exact_instance_of::<PyInt>() {
        return Ok(value.extract().ok().map(Argument::Integer));
    }
    if let Ok(flag) = value.cast_exact::<PyBool>() {
        return Ok(Some(Argument::Node(Expr::integer(flag.is_true().into(), DType::Bool))));
    }
    if let Some((array, dtype)) = plain_array(value) {
        return Ok(Some(Argument::Node(Trace::snapshot(trace, array, dtype)?)));
    }
    Ok(numpy_scalar(value).map(Argument::Node))
}

/// The present value of a stand-in, unless it is another trace's or a selection.
pub(super) fn node_of(trace: &Bound<'_, Trace>, standin: &Bound<'_, Standin>) -> PyResult<Option<Expr>> {
    let owner = peek(standin, |it| it.trace.as_ref().filter(|_| it.chosen.is_none()).map(Py::as_ptr));
    if owner != Some(trace.as_ptr()) {
        return Ok(None);
    }
    let (py, known) = (trace.py(), peek(standin, |it| it.expr.clone()));
    if peek(standin, Standin::is_pending) {
        return Ok(known);
    }
    let memory = standin.borrow().array.as_ref().map(|array| array.bind(py).clone());
    if let Some((array, dtype)) = memory.as_ref().and_then(plain_array) {
        let (node, is_in_place) = Trace::read(trace, array, dtype, known)?;
        if !(is_in_place && peek(standin, |it| it.expr.as_ref().map(Expr::id)) == Some(node.id())) {
            let former = std::mem::replace(&mut standin.borrow_mut().expr, is_in_place.then(|| node.clone()));
            drop(former);
        }
        return Ok(Some(node));
    }
    let derived = trace.call_method1(intern!(py, "derive"), (standin,))?;
    Ok(derived.cast::<PyExpr>().ok().map(|node| node.get().0.clone()))
}

/// The stand-in for `function(*values)`, or `None` if that is not simply one op.
pub(super) fn apply<'py>(
    trace: &Bound<'py, Trace>,
    function: &Bound<'py, PyAny>,
    values: &[Bound<'py, PyAny>],
) -> PyResult<Option<Bound<'py, Standin>>> {
    let py = trace.py();
    // A product is no op, and its operands may be too large to copy for nothing.
    static MATMUL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let is_product = function.is(MATMUL.import(py, "numpy", "matmul")?);
    if !peek(trace, Trace::is_recording) || values.len() > MAX_PARAMS || is_product {
        return Ok(None);
    }
    // Selections by one mask combine with each other, and with single values.
    let (mut arguments, mut mask, mut has_array) = (Arguments::new(), None, false);
    for value in values {
        let parts = selection::parts(value);
        let full = parts.as_ref().map_or(value, |(full, _)| full.as_any());
        let Some(argument) = argument(trace, full)? else { return Ok(None) };
        match (parts, &mask) {
            (None, _) => has_array |= matches!(&argument, Argument::Node(node) if !node.shape().is_empty()),
            (Some((_, chosen)), None) => mask = Some(chosen),
            (Some((_, chosen)), Some(mask)) if selection::is_same(trace, mask, &chosen)? => {}
            _ => return Ok(None),
        }
        arguments.push(argument);
    }
    if has_array && mask.is_some() {
        return Ok(None);
    }
    let Some(rule) = Rule::find(trace, function, &arguments)? else { return Ok(None) };
    if let Some(guard) = &rule.guard
        && !guard.bind(py).call1(PyTuple::new(py, values)?)?.is_truthy()?
    {
        return Ok(None);
    }
    let expr = match rule.build(arguments) {
        Ok(Some(expr)) => expr,
        Ok(None) | Err(GraphError::Unsupported(..) | GraphError::OperandDType { .. }) => return Ok(None),
        Err(error) => return Err(raise(error)),
    };
    let order = match mask {
        None if expr.shape().len() > 1 && !values.iter().all(Standin::is_row_major) => {
            trace.call_method1(intern!(py, "order_of"), (PyTuple::new(py, values)?,))?.extract()?
        }
        _ => None,
    };
    let is_scalar = expr.shape().is_empty();
    let result = Trace::defer(trace, expr, is_scalar, order)?;
    Ok(Some(if let Some(mask) = mask { selection::new(trace, result, mask)? } else { result }))
}

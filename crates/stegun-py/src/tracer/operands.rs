//! From the arguments of a NumPy call to the node of its result.

use numpy::PyUntypedArrayMethods;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyTuple};
use stegun_graph::{Expr, GraphError};
use stegun_ops::{DType, MAX_PARAMS};

use super::arrays::{borrow, is_dear_to_copy, numpy_array, numpy_scalar, plain_array};
use super::expr::{PyExpr, raise};
use super::locked::peek;
use super::rules::{Argument, Arguments, Rule};
use super::standin::Standin;
use super::tape::Noted;
use super::trace::Trace;
use super::{elements, selection};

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
    let (py, known) = (trace.py(), Standin::expr(standin));
    if peek(standin, Standin::is_pending) {
        return Ok(known);
    }
    let memory = elements::memory(trace, standin);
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

/// The value's place on the trace's tape, if it is a stand-in that has one.
#[inline]
pub(super) fn noted(trace: &Bound<'_, Trace>, value: &Bound<'_, PyAny>) -> Option<Noted> {
    let is_standin = peek(trace, Trace::noted_kinds).contains(&value.get_type_ptr().cast());
    // SAFETY: those are classes of stand-ins.
    let standin = is_standin.then(|| unsafe { value.cast_unchecked::<Standin>() })?;
    let (result, owner) = peek(standin, |it| Some((it.noted?, it.trace.as_ref()?.as_ptr())))?;
    (owner == trace.as_ptr()).then_some(result)
}

/// The bytes of the largest array among the values that is dear to copy, if none of the others is pending.
fn dear_bytes(values: &[Bound<'_, PyAny>]) -> Option<usize> {
    let dear = values.iter().filter_map(plain_array).filter(|(array, _)| is_dear_to_copy(array));
    let has_memory = |value: &Bound<PyAny>| {
        value.cast::<Standin>().map_or(true, |standin| peek(standin, |it| it.array.is_some() || it.is_scalar))
    };
    dear.map(|(array, dtype)| array.len() * dtype.size()).max().filter(|_| values.iter().all(has_memory))
}

/// The stand-in for `function(*values)`, or `None` if that is not simply one op.
///
/// With `may_compute`, it is evaluated at once if that costs no more than the copy of an operand would.
pub(super) fn apply<'py>(
    trace: &Bound<'py, Trace>,
    function: &Bound<'py, PyAny>,
    values: &[Bound<'py, PyAny>],
    may_compute: bool,
) -> PyResult<Option<Bound<'py, Standin>>> {
    let py = trace.py();
    // A product is no op, and its operands may be too large to copy for nothing.
    static MATMUL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let is_product = function.is(MATMUL.import(py, "numpy", "matmul")?);
    if !peek(trace, Trace::is_recording) || values.len() > MAX_PARAMS || is_product {
        return Ok(None);
    }
    let may_use_memory = peek(trace, Trace::may_use_memory);
    let has_real = values.iter().any(|value| numpy_array(value).is_some());
    let dear_bytes = if has_real && may_compute && may_use_memory { dear_bytes(values) } else { None };
    // Selections by one mask combine with each other, and with single values.
    let (mut arguments, mut mask, mut has_array) = (Arguments::new(), None, false);
    for value in values {
        if let Ok(number) = value.cast_exact::<PyFloat>() {
            arguments.push(Argument::Float(number.value()));
            continue;
        }
        if let Some(result) = noted(trace, value) {
            arguments.push(Argument::Noted(result));
            has_array |= !result.is_single();
            continue;
        }
        let parts = selection::parts(value);
        let full = parts.as_ref().map_or(value, |(full, _)| full.as_any());
        let argument = match dear_bytes.and_then(|_| plain_array(full)).filter(|it| is_dear_to_copy(it.0)) {
            Some((array, dtype)) => Some(Argument::Node(borrow(array, dtype)?)),
            None => argument(trace, full)?,
        };
        let Some(argument) = argument else { return Ok(None) };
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
    if may_use_memory && mask.is_none() && dear_bytes.is_none() && rule.is_certain() {
        // Reading one operand may have built the nodes of the others.
        let fits = |(argument, value): (&Argument, &Bound<'py, PyAny>)| match argument {
            // SAFETY: only a stand-in is noted.
            Argument::Noted(_) => peek(unsafe { value.cast_unchecked::<Standin>() }, |it| {
                it.noted.is_some() && it.order.is_none()
            }),
            Argument::Node(node) => node.shape().len() < 2 || Standin::is_row_major(value),
            _ => true,
        };
        if arguments.iter().zip(values).all(fits)
            && let Some(result) = Trace::note(trace, |tape| tape.note(rule, &arguments))?
        {
            return Ok(Some(result));
        }
    }
    for (argument, value) in arguments.iter_mut().zip(values).filter(|it| matches!(it.0, Argument::Noted(_)))
    {
        let Some(node) = node_of(trace, value.cast()?)? else { return Ok(None) };
        *argument = Argument::Node(node);
    }
    let expr = match rule.build(arguments) {
        Ok(Some(expr)) => expr,
        Ok(None) | Err(GraphError::Unsupported(..) | GraphError::OperandDType { .. }) => return Ok(None),
        Err(error) => return Err(raise(error)),
    };
    if dear_bytes.is_some_and(|bytes| expr.size() * expr.dtype().size() > bytes) {
        return apply(trace, function, values, false);
    }
    let order = match mask {
        None if expr.shape().len() > 1 && !values.iter().all(Standin::is_row_major) => {
            trace.call_method1(intern!(py, "order_of"), (PyTuple::new(py, values)?,))?.extract()?
        }
        _ => None,
    };
    let is_scalar = expr.shape().is_empty();
    let result = Trace::defer(trace, expr, is_scalar, order)?;
    if dear_bytes.is_some() {
        trace.call_method1(intern!(py, "evaluate"), ([&result],))?;
    }
    Ok(Some(if let Some(mask) = mask { selection::new(trace, result, mask)? } else { result }))
}

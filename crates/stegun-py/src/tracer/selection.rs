//! `x[mask]`, kept at the full shape of x. These are its usual uses; `stegun.fusing.masks` has the rest.

use pyo3::prelude::*;
use pyo3::types::PyFloat;
use stegun_graph::Expr;
use stegun_graph::functions::select;
use stegun_ops::DType;

use super::standin::Standin;
use super::trace::Trace;

type Handle<'py> = Bound<'py, Standin>;

/// A stand-in for `full[chosen]`. It owns both, so nothing else may write to them.
pub(super) fn new<'py>(
    trace: &Bound<'py, Trace>,
    full: Handle<'py>,
    chosen: Handle<'py>,
) -> PyResult<Handle<'py>> {
    Trace::create(
        trace,
        Standin { full: Some(full.unbind()), chosen: Some(chosen.unbind()), ..Standin::default() },
    )
}

/// The full array and the mask, if the value is a selection.
pub(super) fn parts<'py>(value: &Bound<'py, PyAny>) -> Option<(Handle<'py>, Handle<'py>)> {
    let (py, this) = (value.py(), value.cast::<Standin>().ok()?.borrow());
    Some((this.full.as_ref()?.bind(py).clone(), this.chosen.as_ref()?.bind(py).clone()))
}

/// Whether a stand-in is known, without reading any array, to have the value of a node.
pub(super) fn has_value(standin: &Handle, node: Option<&Expr>) -> bool {
    standin.borrow().expr.as_ref().zip(node).is_some_and(|(a, b)| a.is_same_as(b, |_, _| false))
}

/// The nodes of an array and of a key, if that is a mask of the whole array.
fn masked(trace: &Bound<'_, Trace>, array: &Handle, key: &Handle) -> Option<(Expr, Expr)> {
    let (array, key) = (array.borrow().node_in(trace)?, key.borrow().node_in(trace)?);
    let fits = key.dtype() == DType::Bool && key.shape() == array.shape() && !key.shape().is_empty();
    (fits && trace.borrow().is_recording()).then_some((array, key))
}

/// `array[key]`, or `None` if that is not simply a selection.
pub(super) fn get<'py>(
    trace: &Bound<'py, Trace>,
    array: &Handle,
    key: &Handle,
) -> PyResult<Option<Handle<'py>>> {
    let Some((full, mask)) = masked(trace, array, key) else { return Ok(None) };
    new(trace, Trace::defer(trace, full, false)?, Trace::defer(trace, mask, false)?).map(Some)
}

/// The node of a pending array after `array[key] = value`, for a float or a selection by the same mask.
pub(super) fn put(
    trace: &Bound<'_, Trace>,
    array: &Handle,
    key: &Handle,
    value: &Bound<'_, PyAny>,
) -> Option<Expr> {
    let (old, mask) = masked(trace, array, key).filter(|_| array.borrow().array.is_none())?;
    let new = match parts(value) {
        Some((full, chosen)) => full.borrow().node_in(trace).filter(|_| has_value(&chosen, Some(&mask)))?,
        None if old.dtype().is_float() => {
            Expr::scalar(value.cast_exact::<PyFloat>().ok()?.value(), old.dtype())
        }
        None => return None,
    };
    Some(select(mask, new.cast(old.dtype()), old))
}

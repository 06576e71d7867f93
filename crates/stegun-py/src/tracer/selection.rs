//! `x[mask]`, kept at the full shape of x. These are its usual uses; NumPy's front has the rest.

use std::slice;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use stegun_graph::functions::select;
use stegun_graph::{Expr, Type};
use stegun_ops::DType;

use super::arrays::{address, allocate, borrow, plain_array};
use super::expr::PyExpr;
use super::locked::peek;
use super::operands::node_of;
use super::standin::Standin;
use super::trace::Trace;
use super::unsupported;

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
    let standin = Some(value).filter(|it| !it.is_exact_instance_of::<PyFloat>())?.cast::<Standin>().ok()?;
    let (py, this) = (value.py(), peek(standin, |it| it.chosen.is_some()).then(|| standin.borrow())?);
    Some((this.full.as_ref()?.bind(py).clone(), this.chosen.as_ref()?.bind(py).clone()))
}

/// Whether two stand-ins are known to have one value.
pub(super) fn is_same(trace: &Bound<'_, Trace>, a: &Handle, b: &Handle) -> PyResult<bool> {
    Ok(a.is(b)
        || node_of(trace, a)?.zip(node_of(trace, b)?).is_some_and(|(a, b)| a.is_same_as(&b, |_, _| false)))
}

/// The nodes of an array and of a key, if that is a mask of the whole array.
fn masked(trace: &Bound<'_, Trace>, array: &Handle, key: &Handle) -> PyResult<Option<(Expr, Expr)>> {
    // A selection from an array in the other byte order would keep that order.
    if !trace.borrow().is_recording() || array.borrow().is_swapped(trace.py()) {
        return Ok(None);
    }
    let fits = |(array, key): &(Expr, Expr)| {
        key.dtype() == DType::Bool && key.shape() == array.shape() && !key.shape().is_empty()
    };
    Ok(node_of(trace, array)?.zip(node_of(trace, key)?).filter(fits))
}

/// `array[key]`, or `None` if that is not simply a selection.
pub(super) fn get<'py>(
    trace: &Bound<'py, Trace>,
    array: &Handle,
    key: &Handle,
) -> PyResult<Option<Handle<'py>>> {
    let Some((full, mask)) = masked(trace, array, key)? else { return Ok(None) };
    new(trace, Trace::defer(trace, full, false, None)?, Trace::defer(trace, mask, false, None)?).map(Some)
}

/// The node of a pending array after `array[key] = value`, for a float or a selection by the same mask.
pub(super) fn put(
    trace: &Bound<'_, Trace>,
    array: &Handle,
    key: &Handle,
    value: &Bound<'_, PyAny>,
) -> PyResult<Option<Expr>> {
    if !array.borrow().is_pending() {
        return Ok(None);
    }
    let Some((old, mask)) = masked(trace, array, key)?.filter(|(old, _)| old.dtype().is_float()) else {
        return Ok(None);
    };
    let new = match parts(value) {
        Some((full, chosen)) if is_same(trace, &chosen, key)? => node_of(trace, &full)?,
        Some(_) => None,
        None => value.cast_exact::<PyFloat>().ok().map(|value| Expr::scalar(value.value(), old.dtype())),
    };
    Ok(new.filter(|new| !new.dtype().is_complex()).map(|new| select(mask, new.cast(old.dtype()), old)))
}

/// Fills `out` with the positions of the flags that are not zero, as far as it has room. It is quick where few are.
fn find_positions(flags: &[u8], out: &mut [i64]) {
    const RUN: usize = 32;
    let mut count = 0;
    let mut visit = |first: usize, flags: &[u8]| {
        for (at, &flag) in (first..).zip(flags) {
            out.get_mut(count).into_iter().for_each(|place| *place = at as i64);
            count += usize::from(flag != 0);
        }
    };
    let (runs, rest) = flags.as_chunks::<RUN>();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| **run != [0; RUN]) {
        let words = run.as_chunks::<8>().0.iter().enumerate().filter(|(_, word)| **word != [0; 8]);
        words.for_each(|(at, word)| visit(index * RUN + at * 8, word));
    }
    visit(runs.len() * RUN, rest);
}

/// The node of the positions at which a row-major mask is true, given how many there are.
#[pyfunction]
pub(super) fn positions(mask: &Bound<'_, PyAny>, count: usize) -> PyResult<PyExpr> {
    let is_mask =
        |(mask, dtype): &(&Bound<PyUntypedArray>, DType)| *dtype == DType::Bool && mask.is_c_contiguous();
    let (mask, _) =
        plain_array(mask).filter(is_mask).ok_or_else(|| unsupported("that is no row-major mask"))?;
    let found = allocate(mask.py(), &Type { dtype: DType::I64, shape: [count].into_iter().collect() }, &[8])?;
    // SAFETY: both arrays are dense and have these lengths, and the new one is aligned. It is filled before it is read.
    unsafe {
        address(&found).write_bytes(0, count * size_of::<i64>());
        let out = slice::from_raw_parts_mut(address(&found).cast(), count);
        find_positions(slice::from_raw_parts(address(mask), mask.len()), out);
    }
    borrow(&found, DType::I64).map(PyExpr)
}

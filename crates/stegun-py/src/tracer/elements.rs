//! Basic indexing of an array that has its memory. A Python loop over elements does little else.

use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyEllipsis, PyFloat, PyInt, PySlice, PyTuple};
use pyo3::{ffi, intern};
use smallvec::SmallVec;

use super::arrays::{is_numpy_scalar, numpy_array};
use super::locked::peek;
use super::standin::Standin;
use super::trace::Trace;

type Object<'py> = Bound<'py, PyAny>;

/// Whether it is one of Python's or NumPy's own numbers.
#[inline]
pub(super) fn is_number(value: &Object) -> bool {
    value.is_exact_instance_of::<PyFloat>()
        || value.is_exact_instance_of::<PyInt>()
        || is_numpy_scalar(value)
        || value.is_exact_instance_of::<PyBool>()
        || value.is_exact_instance_of::<PyComplex>()
}

fn is_integer(value: &Object) -> bool {
    // SAFETY: the object is alive. NumPy's bool is no index.
    value.is_exact_instance_of::<PyInt>()
        || (is_numpy_scalar(value) && unsafe { ffi::PyIndex_Check(value.as_ptr()) } != 0)
}

fn is_basic_part(part: &Object) -> bool {
    let py = part.py();
    let is_bound = |name| part.getattr(name).is_ok_and(|it| it.is_none() || is_integer(&it));
    is_integer(part)
        || part.is_none()
        || part.is_exact_instance_of::<PyEllipsis>()
        || (part.is_exact_instance_of::<PySlice>()
            && [intern!(py, "start"), intern!(py, "stop"), intern!(py, "step")].into_iter().all(is_bound))
}

#[inline]
fn is_basic(key: &Object) -> bool {
    key.is_exact_instance_of::<PyInt>()
        || match key.cast_exact::<PyTuple>() {
            Ok(parts) => parts.iter_borrowed().all(|part| is_basic_part(&part)),
            Err(_) => is_basic_part(key),
        }
}

/// A stand-in's NumPy array, if it has one and is this trace's.
#[inline]
pub(super) fn memory<'py>(trace: &Bound<'py, Trace>, standin: &Bound<'py, Standin>) -> Option<Object<'py>> {
    let (owner, array) =
        peek(standin, |it| Some((it.trace.as_ref()?.as_ptr(), it.array.as_ref()?.as_ptr())))?;
    // SAFETY: the stand-in holds its array.
    let array = unsafe { Bound::from_borrowed_ptr(trace.py(), array) };
    (owner == trace.as_ptr() && numpy_array(&array).is_some()).then_some(array)
}

/// `standin[key]`, or `None` if that is not simply an element or a view of memory.
#[inline]
pub(super) fn get<'py>(
    trace: &Bound<'py, Trace>,
    standin: &Bound<'py, Standin>,
    key: &Object<'py>,
) -> PyResult<Option<Object<'py>>> {
    let is_simple = peek(trace, Trace::may_use_memory) && is_basic(key);
    let Some(array) = memory(trace, standin).filter(|_| is_simple) else { return Ok(None) };
    let picked = array.get_item(key)?;
    if numpy_array(&picked).is_none() {
        Trace::count_element(trace);
        return Ok(Some(picked));
    }
    standin.borrow_mut().is_own = false;
    Ok(Some(Trace::hold(trace, picked.unbind())?.into_any()))
}

/// Does `standin[key] = value` for a number, if no pending value may have yet to read the array. Says whether it did.
#[inline]
pub(super) fn put<'py>(
    trace: &Bound<'py, Trace>,
    standin: &Bound<'py, Standin>,
    key: &Object<'py>,
    value: &Object<'py>,
) -> PyResult<bool> {
    let is_simple =
        peek(trace, |it| it.may_use_memory() && it.is_idle()) && is_basic(key) && is_number(value);
    let Some(array) = memory(trace, standin).filter(|_| is_simple) else { return Ok(false) };
    Trace::count_element(trace);
    array.set_item(key, value).map(|()| true)
}

/// In a loop over elements, NumPy's own result for scalars, which costs a tenth of what a node does. One that is
/// pending is evaluated when it meets an element.
pub(super) fn operate<'py>(
    trace: &Bound<'py, Trace>,
    ufunc: &Object<'py>,
    operands: &[Object<'py>],
) -> PyResult<Option<Object<'py>>> {
    let is_pending_scalar = |value: &Object| {
        value.cast().is_ok_and(|it| peek(it, |it: &Standin| it.is_scalar && it.is_pending()))
    };
    if operands.iter().any(is_numpy_scalar) && operands.iter().any(is_pending_scalar) {
        trace.call_method0(intern!(trace.py(), "flush"))?;
    }
    let real = |value: &Object<'py>| match value.cast::<Standin>() {
        Ok(standin) if peek(standin, |it| it.is_weak) => None,
        Ok(standin) => memory(trace, standin).filter(|it| numpy_array(it).is_some_and(|it| it.ndim() == 0)),
        Err(_) => is_number(value).then(|| value.clone()),
    };
    let Some(reals) = operands.iter().map(real).collect::<Option<SmallVec<[_; 2]>>>() else {
        return Ok(None);
    };
    ufunc.call1(PyTuple::new(trace.py(), reals)?).map(Some)
}

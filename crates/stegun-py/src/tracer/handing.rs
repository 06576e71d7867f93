//! Leaving a step to NumPy with no break: the real arguments of its call, and a stand-in for its result.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use smallvec::SmallVec;

use super::arrays::{is_swapped, plain_array, scalar_as_array, snapshot};
use super::elements::{is_number, memory};
use super::locked::peek;
use super::standin::Standin;
use super::trace::Trace;

type Object<'py> = Bound<'py, PyAny>;

/// The items of a tuple or a list.
fn items<'py>(value: &Object<'py>) -> Option<Bound<'py, PyTuple>> {
    value
        .cast_exact::<PyTuple>()
        .ok()
        .cloned()
        .or_else(|| Some(value.cast_exact::<PyList>().ok()?.to_tuple()))
}

/// Whether a value is only an option, which can neither be written to nor hold a stand-in.
fn is_option(value: &Object, depth: usize) -> bool {
    value.is_none()
        || is_number(value)
        || value.is_exact_instance_of::<PyString>()
        || (depth > 0 && items(value).is_some_and(|items| items.iter().all(|it| is_option(&it, depth - 1))))
}

/// The NumPy array that a value is or stands for, if a graph could read it in place.
pub(super) fn real<'py>(trace: &Bound<'py, Trace>, value: &Object<'py>) -> Option<Object<'py>> {
    let array = match value.cast::<Standin>() {
        Ok(standin) => memory(trace, standin).filter(|_| !peek(standin, |it| it.is_scalar))?,
        Err(_) => value.clone(),
    };
    plain_array(&array).is_some_and(|(array, _)| !is_swapped(array)).then_some(array)
}

/// The arguments with real arrays for the first `count`, or a list of them for the first if `takes_list`. `None`
/// unless those all have their elements, and the others are options.
pub(super) fn arguments<'py>(
    trace: &Bound<'py, Trace>,
    (args, kwargs): (&Bound<'py, PyTuple>, &Bound<'py, PyDict>),
    count: usize,
    takes_list: bool,
) -> Option<Bound<'py, PyTuple>> {
    /// As in the widths of `np.pad`.
    const DEPTH: usize = 2;
    if !peek(trace, Trace::may_use_memory) || args.len() < count {
        return None;
    }
    let argument = |(at, value): (usize, Object<'py>)| match at < count {
        true if takes_list => {
            let arrays: Option<Vec<_>> = items(&value)?.iter().map(|it| real(trace, &it)).collect();
            Some(PyList::new(trace.py(), arrays?).ok()?.into_any())
        }
        true => real(trace, &value),
        false => is_option(&value, DEPTH).then_some(value),
    };
    let has_only_options = kwargs.iter().all(|(_, value)| is_option(&value, DEPTH));
    let reals: Option<SmallVec<[_; 4]>> =
        has_only_options.then(|| args.iter().enumerate().map(argument).collect())?;
    PyTuple::new(trace.py(), reals?).ok()
}

/// The stand-in for a scalar, or for an array that shares memory with no other. Any other value is left as it is.
pub(super) fn adopt<'py>(trace: &Bound<'py, Trace>, result: Object<'py>) -> PyResult<Object<'py>> {
    let scalar = scalar_as_array(&result);
    let (is_scalar, memory) = (scalar.is_some(), scalar.as_ref().unwrap_or(&result));
    let Some((array, dtype)) = plain_array(memory) else { return Ok(result) };
    let fields = Standin {
        expr: if is_scalar { Some(snapshot(array, dtype)?.0) } else { None },
        array: Some(memory.clone().unbind()),
        is_scalar,
        is_own: numpy::PyUntypedArrayMethods::is_c_contiguous(array) && !is_swapped(array),
        ..Standin::default()
    };
    Ok(Trace::create(trace, fields)?.into_any())
}

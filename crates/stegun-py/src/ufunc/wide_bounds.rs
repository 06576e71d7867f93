//! Lets `clamp` take Python integers beyond its dtype where they cannot bind, as `np.clip` does.
//!
//! NumPy converts a number before any loop sees it, and keeps the hook for that private. So this stands in front
//! of the ufunc's own entry point, and acts only once that has refused a number.

use std::ffi::c_void;
use std::mem::transmute;
use std::slice;
use std::sync::OnceLock;

use numpy::npyffi::PyUFuncObject;
use pyo3::exceptions::PyOverflowError;
use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

type Vectorcall =
    unsafe extern "C" fn(*mut PyObject, *const *mut PyObject, usize, *mut PyObject) -> *mut PyObject;

/// The entry point that all ufuncs have.
static ORIGINAL: OnceLock<Vectorcall> = OnceLock::new();
/// The top bit of a vectorcall's count is a flag.
const COUNT: usize = usize::MAX >> 1;

/// # Safety
/// `ufunc` is a ufunc of three inputs that no other thread has yet.
pub(super) unsafe fn attach(ufunc: &Bound<'_, PyAny>) {
    // SAFETY: the caller's promise.
    unsafe {
        // The field's type differs outside the stable ABI.
        let slot =
            (&raw mut (*ufunc.as_ptr().cast::<PyUFuncObject>()).fields.vectorcall).cast::<*mut c_void>();
        ORIGINAL.get_or_init(|| transmute::<*mut c_void, Vectorcall>(*slot));
        *slot = call as *mut c_void;
    }
}

unsafe extern "C" fn call(
    ufunc: *mut PyObject,
    args: *const *mut PyObject,
    flagged_count: usize,
    names: *mut PyObject,
) -> *mut PyObject {
    let (original, count) = (ORIGINAL.get().expect("`attach` sets it first"), flagged_count & COUNT);
    // SAFETY: Python calls this while attached, with `count` arguments and then one for each name.
    unsafe {
        let result = original(ufunc, args, flagged_count, names);
        if !result.is_null() || count < 3 {
            return result;
        }
        let py = Python::assume_attached();
        let error = PyErr::fetch(py);
        let keywords = Bound::from_borrowed_ptr_or_opt(py, names)
            .map_or_else(|| PyTuple::empty(py), |names| names.cast_into_unchecked());
        let mut args = slice::from_raw_parts(args, count + keywords.len()).to_vec();
        let names_loop = ["dtype", "signature"].iter().any(|name| keywords.contains(name).unwrap_or(true));
        if error.is_instance_of::<PyOverflowError>(py)
            && !names_loop
            && let Ok([min, max]) = narrowed([0, 1, 2].map(|index| Bound::from_borrowed_ptr(py, args[index])))
        {
            (args[1], args[2]) = (min.as_ptr(), max.as_ptr());
            return original(ufunc, args.as_ptr(), count, names);
        }
        error.restore(py);
        std::ptr::null_mut()
    }
}

/// The bounds, with each Python integer that cannot bind moved to its end of the promoted dtype.
fn narrowed(operands: [Bound<'_, PyAny>; 3]) -> PyResult<[Bound<'_, PyAny>; 2]> {
    let numpy = operands[0].py().import("numpy")?;
    let is_number = |operand: &Bound<'_, PyAny>| operand.is_exact_instance_of::<PyInt>();
    let mut promoted = Vec::new();
    for operand in &operands {
        promoted.push(match is_number(operand) {
            true => operand.clone(),
            false => operand.getattr("dtype").or_else(|_| numpy.call_method1("asarray", (operand,)))?,
        });
    }
    let dtype = numpy.call_method1("result_type", PyTuple::new(numpy.py(), promoted)?)?;
    let limits = numpy.call_method1("iinfo", (dtype,))?;
    let ([_, min, max], least, greatest) = (operands, limits.getattr("min")?, limits.getattr("max")?);
    Ok([
        if is_number(&min) && min.lt(&least)? { least } else { min },
        if is_number(&max) && max.gt(&greatest)? { greatest } else { max },
    ])
}

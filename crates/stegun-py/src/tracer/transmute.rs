//! Turning a stand-in into NumPy's own array or scalar, at the same address.
//!
//! It is the last resort, for a reference that cannot be replaced: one in a generator's frame, in a cache, or in
//! a library's function that is about to pass it to compiled code.

use pyo3::prelude::*;
use pyo3::{ffi, intern};

use super::standin::{Room, Standin};

/// Whether the object is one block from Python's allocator, with no header for the collector.
fn is_bare(object: &Bound<'_, PyAny>) -> bool {
    // SAFETY: the object is alive.
    unsafe { ffi::PyType_GetFlags(ffi::Py_TYPE(object.as_ptr())) & ffi::Py_TPFLAGS_HAVE_GC == 0 }
}

/// Makes the stand-in the object that `make()` returns, which nothing else may refer to. Says whether it could.
#[pyfunction]
pub(super) fn transmute(standin: &Bound<'_, Standin>, make: &Bound<'_, PyAny>) -> PyResult<bool> {
    let (py, donor) = (standin.py(), make.call0()?);
    let measure = |object: &Bound<'_, PyAny>, name| object.get_type().getattr(name)?.extract::<isize>();
    let weak_list = intern!(py, "__weakrefoffset__");
    let (ours, theirs) = (measure(standin, weak_list)?, measure(&donor, weak_list)?);
    let bytes = measure(&donor, intern!(py, "__basicsize__"))? as usize - size_of::<ffi::PyObject>();
    let (target, source) = (standin.as_ptr(), donor.as_ptr());
    let Ok(mut state) = standin.try_borrow_mut() else { return Ok(false) };
    let fits = bytes <= size_of::<Room>() && std::ptr::addr_eq(&raw const state.room, target.wrapping_add(1));
    // SAFETY: the donor is alive.
    if !(fits && is_bare(standin) && is_bare(&donor) && unsafe { ffi::Py_REFCNT(source) } == 1 && ours > 0) {
        return Ok(false);
    }
    // SAFETY: both are bare, and the donor's fields fit the room that the stand-in keeps for them. They move, so
    // the donor is freed without being destroyed. The stand-in's own fields lie beyond, and are left empty, for
    // any method of its that is still running.
    unsafe {
        let weak_references = target.byte_offset(ours).cast::<*mut ffi::PyObject>();
        if theirs <= 0 && !weak_references.read().is_null() {
            return Ok(false);
        }
        let former = std::mem::take(&mut *state);
        drop(state);
        target.add(1).cast::<u8>().copy_from_nonoverlapping(source.add(1).cast(), bytes);
        if theirs > 0 {
            target.byte_offset(theirs).cast::<*mut ffi::PyObject>().write(weak_references.read());
        }
        let former_type = std::mem::replace(&mut (*target).ob_type, ffi::Py_TYPE(source));
        ffi::PyObject_Free(donor.into_ptr().cast());
        ffi::Py_DecRef(former_type.cast());
        drop(former);
    }
    Ok(true)
}

//! Turning a stand-in into NumPy's own array or scalar, at the same address.
//!
//! It is the last resort, for a reference that cannot be replaced: one in a generator's frame, in a cache, or in
//! a library's function that is about to pass it to compiled code.

use std::ffi::{CStr, c_int, c_void};
use std::ptr;

use pyo3::exceptions::PyImportError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use pyo3::{ffi, intern};

use super::standin::{Room, Standin};

/// Whether each instance is one block from Python's allocator, with no header for the collector.
pub(super) fn has_bare_instances(kind: &Bound<'_, PyType>) -> bool {
    // SAFETY: the class is alive.
    unsafe { ffi::PyType_GetFlags(kind.as_type_ptr()) & ffi::Py_TPFLAGS_HAVE_GC == 0 }
}

fn is_bare(object: &Bound<'_, PyAny>) -> bool {
    has_bare_instances(&object.get_type())
}

/// A subclass whose instances are bare, as NumPy's are and those of a class from Python or pyo3 are not.
///
/// The base adds no fields to [`Standin`]. The collector cannot see what an instance holds, so no stand-in may
/// be reachable from its own trace once that is closed.
pub(super) fn bare_subclass<'py>(
    base: &Bound<'py, PyType>,
    name: &'static CStr,
) -> PyResult<Bound<'py, PyAny>> {
    unsafe extern "C" fn destroy(object: *mut ffi::PyObject) {
        // SAFETY: the object is dead, and its fields follow its header, as is checked below. It is freed as its
        // own class would free it, since a subclass from Python is not bare.
        Python::attach(|_| unsafe {
            let kind = ffi::Py_TYPE(object);
            ffi::PyObject_ClearWeakRefs(object);
            object.add(1).cast::<Standin>().drop_in_place();
            std::mem::transmute::<*mut c_void, ffi::freefunc>(ffi::PyType_GetSlot(kind, ffi::Py_tp_free))(
                object.cast(),
            );
            ffi::Py_DecRef(kind.cast());
        });
    }
    /// Having this of its own keeps a class from inheriting its base's header.
    extern "C" fn traverse(_: *mut ffi::PyObject, _: ffi::visitproc, _: *mut c_void) -> c_int {
        0
    }

    let sample = base.call0()?.cast_into::<Standin>()?;
    if !ptr::addr_eq(&raw const sample.borrow().room, sample.as_ptr().wrapping_add(1)) {
        return Err(PyImportError::new_err("this build of stegun lays out its stand-ins wrongly"));
    }
    let slots = [
        (ffi::Py_tp_dealloc, destroy as *mut c_void),
        (ffi::Py_tp_traverse, traverse as *mut c_void),
        (ffi::Py_tp_free, ffi::PyObject_Free as *mut c_void),
        (0, ptr::null_mut()),
    ];
    let mut slots = slots.map(|(slot, pfunc)| ffi::PyType_Slot { slot, pfunc });
    let flags = (ffi::Py_TPFLAGS_DEFAULT | ffi::Py_TPFLAGS_BASETYPE) as _;
    let mut spec =
        ffi::PyType_Spec { name: name.as_ptr(), basicsize: 0, itemsize: 0, flags, slots: slots.as_mut_ptr() };
    // SAFETY: the name is static and the rest is copied. The result is a new reference or null.
    unsafe {
        Bound::from_owned_ptr_or_err(base.py(), ffi::PyType_FromSpecWithBases(&mut spec, base.as_ptr()))
    }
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
    let fits = bytes <= size_of::<Room>();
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

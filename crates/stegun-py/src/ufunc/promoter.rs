//! Tells NumPy which loop to use for arguments that match none exactly.

use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::slice;

use numpy::npyffi::{PY_UFUNC_API, PyUFuncObject, PyUFuncObject_fields};
use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyTuple};
use stegun_ops::{Category, DType, Kind, Promotion, Signature};

use super::inner_loop::{Loop, inner_loop};
use super::{descriptor, type_numbers};
use crate::numpy_api::Api;

type Classes<'py> = Vec<Option<Bound<'py, PyAny>>>;

pub(super) fn attach(ufunc: &Bound<'_, PyAny>, arguments: usize) -> PyResult<()> {
    let py = ufunc.py();
    let anything = PyTuple::new(py, (0..arguments).map(|_| py.None()))?;
    // SAFETY: NumPy reads a capsule of this name as a function with the signature of `promoter`.
    let status = unsafe {
        let function = NonNull::new_unchecked(promoter as *mut c_void);
        let capsule = PyCapsule::new_with_pointer(py, function, c"numpy._ufunc_promoter")?;
        (Api::get(py)?.add_promoter)(ufunc.as_ptr(), anything.as_ptr(), capsule.as_ptr())
    };
    if status < 0 { Err(PyErr::fetch(py)) } else { Ok(()) }
}

/// Failing with no exception set leaves NumPy to report that the ufunc does not take these types.
unsafe extern "C" fn promoter(
    ufunc: *mut PyUFuncObject,
    given: *const *mut PyObject,
    required: *const *mut PyObject,
    chosen: *mut *mut PyObject,
) -> c_int {
    // SAFETY: NumPy calls this while attached, on a ufunc that `create` made. Each array has a slot for every
    // argument: the first two hold borrowed DType classes or null, and the last takes new references.
    unsafe {
        let py = Python::assume_attached();
        let fields: &PyUFuncObject_fields = &(*ufunc).fields;
        let classes = |array| -> Classes {
            let pointers: &[*mut PyObject] = slice::from_raw_parts(array, fields.nargs as usize);
            pointers.iter().map(|&class| Bound::from_borrowed_ptr_or_opt(py, class)).collect()
        };
        let op = (*(*fields.data).cast::<Loop>()).op;
        let fill = || -> PyResult<c_int> {
            let Some(state) = choose(op, &classes(given), &classes(required))? else { return Ok(-1) };
            let types = state.dtypes().map(|dtype| Ok(descriptor(py, dtype)?.get_type()));
            let types = types.collect::<PyResult<Vec<_>>>()?;
            if state.dtype == DType::BF16 && fields.userloops.is_null() {
                add_bfloat16_loop(py, ufunc, state)?;
            }
            types.into_iter().enumerate().for_each(|(index, class)| *chosen.add(index) = class.into_ptr());
            Ok(0)
        };
        fill().unwrap_or_else(|error| {
            error.restore(py);
            -1
        })
    }
}

fn choose(op: &'static stegun_ops::Op, given: &Classes, required: &Classes) -> PyResult<Option<Loop>> {
    let arity = op.params.len();
    // `dtype=` or `signature=` names the loop.
    let names_loop =
        |index| if index < arity { op.promotes(index) } else { op.signature != Signature::Predicate };
    let named =
        required.iter().enumerate().find_map(|(index, class)| class.as_ref().filter(|_| names_loop(index)));
    let dtype = if let Some(class) = named {
        match kind(class)? {
            Some(Kind::Tensor(dtype)) => Some(dtype),
            _ => None,
        }
    } else {
        // A reduction leaves its first argument open.
        let open = Some(Kind::Scalar(Category::Bool));
        let kinds = given[..arity].iter().map(|class| class.as_ref().map_or(Ok(open), kind));
        kinds.collect::<PyResult<Option<Vec<_>>>>()?.and_then(|kinds| Promotion::NumPy.resolve(op, kinds))
    };
    Ok(dtype.filter(|&dtype| op.compute_dtype(dtype).is_some()).map(|dtype| Loop::new(op, dtype)))
}

/// What promotion sees of a DType class, if it is one of ours.
fn kind(class: &Bound<'_, PyAny>) -> PyResult<Option<Kind>> {
    let scalars = Api::get(class.py())?.scalar_classes;
    if let Some(&(_, category)) = scalars.iter().find(|(address, _)| *address == class.as_ptr().addr()) {
        return Ok(Some(Kind::Scalar(category)));
    }
    let Ok(descriptor) = PyArrayDescr::new(class.py(), class.getattr("type")?) else { return Ok(None) };
    let dtype = DType::from_name(&descriptor.getattr("name")?.extract::<String>()?);
    Ok(dtype.filter(|&dtype| dtype != DType::C32).map(Kind::Tensor))
}

unsafe fn add_bfloat16_loop(py: Python<'_>, ufunc: *mut PyUFuncObject, state: Loop) -> PyResult<()> {
    let (mut types, bfloat16) = (type_numbers(py, &state)?, descriptor(py, DType::BF16)?.num());
    let state = Box::into_raw(Box::new(state)).cast();
    // SAFETY: NumPy copies the types, and the state is never freed.
    let status = unsafe {
        PY_UFUNC_API.PyUFunc_RegisterLoopForType(
            py,
            ufunc,
            bfloat16,
            Some(inner_loop),
            types.as_mut_ptr(),
            state,
        )
    };
    if status < 0 { Err(PyErr::fetch(py)) } else { Ok(()) }
}

//! The entries of NumPy's C API that the `numpy` crate lacks, or offers only with the interpreter attached.

use std::ffi::{CStr, c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use stegun_ops::Category;

type AddPromoter = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> c_int;
type SetAllocator = unsafe extern "C" fn(*mut PyObject) -> *mut PyObject;

pub(crate) struct Api {
    pub clear_floating_point_flags: unsafe extern "C" fn(),
    pub add_promoter: AddPromoter,
    /// `PyDataMem_SetHandler`.
    pub set_allocator: SetAllocator,
    /// The addresses of the DType classes that stand for Python's own numbers.
    pub scalar_classes: [(usize, Category); 3],
}

pub(crate) static API: OnceLock<Api> = OnceLock::new();

impl Api {
    pub fn get(py: Python<'_>) -> PyResult<&'static Api> {
        if let Some(api) = API.get() {
            return Ok(api);
        }
        let module = py.import("numpy._core._multiarray_umath")?;
        let table = |name: &CStr| -> PyResult<*const *const c_void> {
            let capsule = module.getattr(name)?.cast_into::<PyCapsule>()?;
            Ok(capsule.pointer_checked(None)?.as_ptr().cast())
        };
        let (ufuncs, arrays) = (table(c"_UFUNC_API")?, table(c"_ARRAY_API")?);
        // SAFETY: these slots are fixed for NumPy 2, in `__ufunc_api.h`, `__multiarray_api.h` and
        // `_public_dtype_api_table.h`.
        let api = unsafe {
            Api {
                clear_floating_point_flags: transmute::<*const c_void, unsafe extern "C" fn()>(
                    *ufuncs.add(27),
                ),
                add_promoter: transmute::<*const c_void, AddPromoter>(*ufuncs.add(44)),
                set_allocator: transmute::<*const c_void, SetAllocator>(*arrays.add(304)),
                scalar_classes: [(355, Category::Integer), (356, Category::Float), (357, Category::Complex)]
                    .map(|(slot, category)| ((*arrays.add(slot)).addr(), category)),
            }
        };
        Ok(API.get_or_init(|| api))
    }
}

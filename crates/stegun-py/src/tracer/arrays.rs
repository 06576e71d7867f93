//! NumPy's dtypes, arrays and scalars as nodes of a graph.

use std::ops::Range;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use std::{ptr, slice};

use numpy::npyffi::{NPY_ARRAY_WRITEABLE, NPY_ORDER, NpyTypes, PY_ARRAY_API, get_type_object};
use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyMemoryView, PySlice, PyString, PyTuple};
use pyo3::{ffi, intern};
use stegun::executor::Memory;
use stegun_graph::{Expr, ScalarBits, Type};
use stegun_ops::DType;

use super::allocator::with_kept_memory;
use super::expr::raise;
use super::source::{Source, span};
use super::unsupported;

/// NumPy's descriptor of a dtype. It knows bfloat16 once `ml_dtypes` has been imported.
pub(super) fn descriptor(py: Python<'_>, dtype: DType) -> PyResult<&Bound<'_, PyArrayDescr>> {
    static KNOWN: [PyOnceLock<Py<PyArrayDescr>>; DType::ALL.len()] = [const { PyOnceLock::new() }; _];
    let make = || PyArrayDescr::new(py, dtype.name()).map(Bound::unbind);
    Ok(KNOWN[dtype as usize].get_or_try_init(py, make)?.bind(py))
}

/// The dtype that a descriptor stands for, in either byte order.
pub(super) fn dtype_of(descr: &Bound<'_, PyArrayDescr>) -> Option<DType> {
    use DType::*;
    const FIRST_USER_TYPE: i32 = 256;
    if descr.num() >= FIRST_USER_TYPE {
        return (descr.typeobj().name().ok()? == BF16.name()).then_some(BF16);
    }
    let family: &[DType] = match descr.kind() {
        b'f' => &[F64, F32, F16],
        b'b' => &[Bool],
        b'i' => &[I64, I32, I16, I8],
        b'u' => &[U64, U32, U16, U8],
        b'c' => &[C128, C64],
        _ => &[],
    };
    family.iter().copied().find(|dtype| dtype.size() == descr.itemsize())
}

/// The dtype with a name, or that of anything that `np.dtype` accepts, if the graph has it in that byte order.
pub(super) fn parse_dtype(value: &Bound<'_, PyAny>) -> PyResult<DType> {
    if let Some(dtype) = value.cast::<PyString>().ok().and_then(|name| DType::from_name(name.to_str().ok()?))
    {
        return Ok(dtype);
    }
    let py = value.py();
    let descr =
        if value.is_none() { descriptor(py, DType::F64)?.clone() } else { PyArrayDescr::new(py, value)? };
    let dtype = dtype_of(&descr).filter(|_| descr.is_native_byteorder() != Some(false));
    dtype.ok_or_else(|| unsupported(format!("a graph cannot hold dtype {descr}")))
}

/// One of NumPy's types, without the checks of its table of functions.
macro_rules! numpy_type {
    ($py:expr, $name:ident) => {{
        static ADDRESS: AtomicPtr<ffi::PyTypeObject> = AtomicPtr::new(ptr::null_mut());
        if ADDRESS.load(Relaxed).is_null() {
            // SAFETY: the thread is attached.
            ADDRESS.store(unsafe { get_type_object($py, NpyTypes::$name) }, Relaxed);
        }
        ADDRESS.load(Relaxed)
    }};
}

/// The value as an array, if it is one and of no subclass.
#[inline]
pub(super) fn numpy_array<'a, 'py>(value: &'a Bound<'py, PyAny>) -> Option<&'a Bound<'py, PyUntypedArray>> {
    let is_exact = value.get_type_ptr() == numpy_type!(value.py(), PyArray_Type);
    // SAFETY: only an object of exactly NumPy's array type is cast.
    is_exact.then(|| unsafe { value.cast_unchecked() })
}

#[inline]
pub(super) fn is_numpy_scalar(value: &Bound<'_, PyAny>) -> bool {
    let generic = numpy_type!(value.py(), PyGenericArrType_Type);
    // SAFETY: both are alive.
    unsafe { ffi::PyObject_TypeCheck(value.as_ptr(), generic) != 0 }
}

/// The value as an array that a graph can read: no subclass, and a dtype of the table.
pub(super) fn plain_array<'a, 'py>(
    value: &'a Bound<'py, PyAny>,
) -> Option<(&'a Bound<'py, PyUntypedArray>, DType)> {
    let array = numpy_array(value)?;
    Some((array, dtype_of(&array.dtype())?))
}

pub(super) fn address(array: &Bound<'_, PyUntypedArray>) -> *mut u8 {
    // SAFETY: the object is an array.
    unsafe { (*array.as_array_ptr()).fields.data.cast() }
}

/// Whether the array is in the other byte order, so that a node can only read a copy of it.
pub(super) fn is_swapped(array: &Bound<'_, PyUntypedArray>) -> bool {
    array.dtype().is_native_byteorder() == Some(false)
}

/// The addresses that the array's elements lie among.
pub(crate) fn extent(array: &Bound<'_, PyUntypedArray>) -> Range<usize> {
    span(address(array).addr(), array.dtype().itemsize(), array.shape(), array.strides())
}

/// Whether the strides of the long axes fall from the first to the last, and never to 0.
pub(super) fn is_row_major(shape: &[usize], strides: &[isize]) -> bool {
    let steps = shape.iter().zip(strides).filter(|(length, _)| **length > 1).map(|(_, it)| it.unsigned_abs());
    steps.chain([0]).is_sorted_by(|outer, inner| outer > inner)
}

/// A node that reads a native array when it is evaluated.
pub(super) fn borrow(array: &Bound<'_, PyUntypedArray>, dtype: DType) -> PyResult<Expr> {
    Source::node(array, address(array).expose_provenance(), dtype, array.shape(), array.strides())
}

/// Whether the array's memory is read-only at its owner: an array, `bytes`, or a file that is mapped to be read.
fn is_frozen(array: &Bound<'_, PyUntypedArray>) -> bool {
    // SAFETY: the object is an array, which keeps its base alive.
    let (flags, base) = unsafe {
        let fields = &(*array.as_array_ptr()).fields;
        (fields.flags, Bound::from_borrowed_ptr_or_opt(array.py(), fields.base))
    };
    let is_read_only = |owner: &Bound<'_, PyAny>| {
        let flag = || PyMemoryView::from(owner)?.getattr(intern!(owner.py(), "readonly"))?.is_truthy();
        !owner.is_instance_of::<PyMemoryView>() && flag().unwrap_or(false)
    };
    flags & NPY_ARRAY_WRITEABLE == 0
        && base.is_none_or(|base| base.cast().map_or_else(|_| is_read_only(&base), is_frozen))
}

/// Whether an earlier copy of a dense array still has its elements. Comparing is cheaper than copying again.
pub(super) fn is_copy_of(copy: &Expr, array: &Bound<'_, PyUntypedArray>, dtype: DType) -> bool {
    let Some(source) = copy.tag::<Source>() else { return false };
    let is_alike =
        (copy.dtype(), copy.shape()) == (dtype, array.shape()) && *source.strides() == *array.strides();
    let bytes = |start: *const u8| {
        // SAFETY: both arrays are dense, have this size, and are alive.
        unsafe { slice::from_raw_parts(start, array.len() * dtype.size()) }
    };
    is_alike
        && array.is_contiguous()
        && !is_swapped(array)
        && bytes(ptr::with_exposed_provenance(source.address())) == bytes(address(array))
}

/// An array up to this size is copied whenever it is read, which costs little and leaves no doubt.
pub(super) const SMALL_BYTES: usize = 1024;

/// A node with the array's present value, and the number of bytes that were copied to keep it.
pub(super) fn snapshot(array: &Bound<'_, PyUntypedArray>, dtype: DType) -> PyResult<(Expr, usize)> {
    let py = array.py();
    let copy = if is_swapped(array) {
        array.call_method1("astype", (descriptor(py, dtype)?,))?
    } else if array.ndim() == 0 {
        // SAFETY: the array has one element of this dtype.
        let bytes = unsafe { slice::from_raw_parts(address(array), dtype.size()) };
        return Ok((Expr::from_bits(ScalarBits::new(bytes), dtype), 0));
    } else if array.len() * dtype.size() > SMALL_BYTES && is_frozen(array) {
        return Ok((borrow(array, dtype)?, 0));
    } else if array.shape().iter().zip(array.strides()).any(|(&length, &stride)| length > 1 && stride == 0) {
        let part = |&stride: &isize| if stride == 0 { PySlice::new(py, 0, 1, 1) } else { PySlice::full(py) };
        let distinct = array.get_item(PyTuple::new(py, array.strides().iter().map(part))?)?;
        let (node, copied) = snapshot(distinct.cast()?, dtype)?;
        return Ok((node.broadcast_to(array.shape()).map_err(raise)?, copied));
    } else {
        // SAFETY: the object is an array. The result is a new reference or null.
        let copy = || unsafe {
            let copy = PY_ARRAY_API.PyArray_NewCopy(py, array.as_array_ptr(), NPY_ORDER::NPY_KEEPORDER);
            Bound::from_owned_ptr_or_err(py, copy)
        };
        if array.len() * dtype.size() < Memory::LARGE { copy() } else { with_kept_memory(py, copy) }?
    };
    Ok((borrow(copy.cast()?, dtype)?, array.len() * dtype.size()))
}

/// Whether reading an array later would take a copy that costs more than a plan's run.
pub(super) fn is_dear_to_copy(array: &Bound<'_, PyUntypedArray>) -> bool {
    const DEAR_BYTES: usize = 1 << 18;
    array.len() * array.dtype().itemsize() >= DEAR_BYTES
        && !(array.strides().contains(&0) || is_swapped(array) || is_frozen(array))
}

/// A NumPy scalar as an array with no axes, if the value is one.
pub(super) fn scalar_as_array<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    let (py, scalar) = (value.py(), is_numpy_scalar(value).then(|| value.as_ptr())?);
    // SAFETY: only a NumPy scalar is converted. The result is a new reference or null.
    unsafe {
        Bound::from_owned_ptr_or_err(py, PY_ARRAY_API.PyArray_FromScalar(py, scalar, ptr::null_mut())).ok()
    }
}

/// The node of a NumPy scalar, if the value is one and has a dtype of the table.
pub(super) fn numpy_scalar(value: &Bound<'_, PyAny>) -> Option<Expr> {
    // Of NumPy's scalars, only float64 is one of Python's floats.
    if let Some(number) = value.cast::<PyFloat>().ok().filter(|_| is_numpy_scalar(value)) {
        return Some(Expr::scalar(number.value(), DType::F64));
    }
    let array = scalar_as_array(value)?;
    let (array, dtype) = plain_array(&array)?;
    Some(snapshot(array, dtype).ok()?.0)
}

/// An uninitialised array of a type, with the given dense strides.
pub(super) fn allocate<'py>(
    py: Python<'py>,
    value_type: &Type,
    strides: &[isize],
) -> PyResult<Bound<'py, PyUntypedArray>> {
    let descr = descriptor(py, value_type.dtype)?;
    // SAFETY: a graph's extents fit `npy_intp`, and NumPy only reads the two lists. It takes over `descr`.
    let allocate = || unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            get_type_object(py, NpyTypes::PyArray_Type),
            descr.clone().into_dtype_ptr(),
            value_type.shape.len() as _,
            value_type.shape.as_ptr().cast_mut().cast(),
            strides.as_ptr().cast_mut(),
            ptr::null_mut(),
            0,
            ptr::null_mut(),
        );
        Ok(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked())
    };
    if value_type.bytes() < Memory::LARGE { allocate() } else { with_kept_memory(py, allocate) }
}

/// Zeros of a node's type, as `np.zeros` makes them.
pub(super) fn zeros<'py>(py: Python<'py>, like: &Expr) -> PyResult<Bound<'py, PyUntypedArray>> {
    let (descr, shape) = (descriptor(py, like.dtype())?.clone(), like.shape());
    // SAFETY: as in `allocate`.
    unsafe {
        let array = PY_ARRAY_API.PyArray_Zeros(
            py,
            shape.len() as _,
            shape.as_ptr().cast_mut().cast(),
            descr.into_dtype_ptr(),
            0,
        );
        Ok(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked())
    }
}

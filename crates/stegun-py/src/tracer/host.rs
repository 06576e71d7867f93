//! The steps of a plan that a front's own library does.

use std::ptr;

use numpy::PyArrayDescrMethods;
use numpy::npyffi::{NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, get_type_object};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use stegun::executor::Host;
use stegun_graph::Primitive;
use stegun_graph::primitives::Fourier;
use stegun_ops::Strided;

use super::arrays::descriptor;

/// An object with a method for each such primitive, which takes NumPy arrays: the result, and then the operands.
pub(super) struct Library<'a> {
    pub methods: &'a Py<PyAny>,
    pub error: Option<PyErr>,
}

impl Host for Library<'_> {
    fn call(&mut self, primitive: &Primitive, operands: &[Strided], result: &Strided) -> bool {
        self.error = Python::attach(|py| {
            let error = self.try_call(py, primitive, operands, result).err()?;
            // The frames that it came through hold arrays whose memory is about to be freed.
            error.set_traceback(py, None);
            _ = error.value(py).setattr("__traceback__", py.None());
            error.set_context(py, None);
            error.set_cause(py, None);
            Some(PyErr::from_value(error.into_value(py).into_bound(py).into_any()))
        });
        self.error.is_none()
    }
}

impl Library<'_> {
    fn try_call(
        &self,
        py: Python<'_>,
        primitive: &Primitive,
        operands: &[Strided],
        result: &Strided,
    ) -> PyResult<()> {
        let options = PyDict::new(py);
        let name = match primitive {
            Primitive::Sort(_) => "sort",
            Primitive::ArgSort(it) => options.set_item("is_stable", it.is_stable).map(|()| "argsort")?,
            Primitive::Search(it) => options.set_item("counts_equal", it.counts_equal).map(|()| "search")?,
            Primitive::MatMul(it) => options.set_item("factor", it.factor).map(|()| "matmul")?,
            Primitive::Correlate(it) => options.set_item("factor", it.factor).map(|()| "correlate")?,
            Primitive::Fourier(Fourier::Forward) => "fft",
            Primitive::Fourier(Fourier::Backward) => "ifft",
            Primitive::Fourier(Fourier::FromReal) => "rfft",
            Primitive::Fourier(Fourier::ToReal(_)) => "irfft",
            Primitive::Solve(it) => {
                options.set_item("triangle", it.triangle.map(|part| (part.is_lower, part.is_strict)))?;
                options.set_item("has_factor", it.has_factor).map(|()| "solve")?
            }
            Primitive::Inverse(it) => options.set_item("is_checked", it.is_checked).map(|()| "inverse")?,
            Primitive::Cholesky(_) => "cholesky",
            Primitive::Eigh(_) => "eigh",
            Primitive::Determinant(_) => "det",
            Primitive::Cofactors(_) => "cofactors",
            Primitive::LogDeterminant(_) => "slogdet",
            _ => unreachable!("the executor does the others"),
        };
        let arrays = [result].into_iter().chain(operands).map(|array| lend(py, array));
        let arrays = PyTuple::new(py, arrays.collect::<PyResult<Vec<_>>>()?)?;
        self.methods.call_method(py, name, arrays, Some(&options)).map(drop)
    }
}

/// A NumPy array over memory that it does not own. It is writable, since PyTorch takes no other.
fn lend<'py>(py: Python<'py>, array: &Strided) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the memory is valid during the call, and the methods keep nothing. NumPy takes over the descriptor.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            get_type_object(py, NpyTypes::PyArray_Type),
            descriptor(py, array.dtype)?.clone().into_dtype_ptr(),
            array.shape.len() as _,
            array.shape.as_ptr().cast_mut().cast(),
            array.strides.as_ptr().cast_mut(),
            array.data.cast(),
            NPY_ARRAY_WRITEABLE,
            ptr::null_mut(),
        );
        Bound::from_owned_ptr_or_err(py, array)
    }
}

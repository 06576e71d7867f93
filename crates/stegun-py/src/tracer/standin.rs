//! The lazy stand-in for an array: its operators and `__array_ufunc__`. Python's subclass does the rest.
// pyo3 calls its own unsafe functions from code that, expanded in a macro, counts as ours.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::c_int;

use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyInt, PyString, PyTuple};
use pyo3::{ffi, intern};
use smallvec::SmallVec;
use stegun_graph::Expr;
use stegun_ops::MAX_PARAMS;

use super::expr::PyExpr;
use super::selection;
use super::trace::Trace;

/// A lazy array. Python's subclass supplies `_derive`, `_operate` and `_ufunc` for whatever is not one op.
#[pyclass(subclass, weakref, name = "StandinBase", module = "stegun._core")]
#[derive(Default)]
pub(super) struct Standin {
    #[pyo3(get, set, name = "_trace")]
    pub trace: Option<Py<Trace>>,
    /// Its value, unless that must be found afresh at each use.
    pub expr: Option<Expr>,
    /// Its memory, once it has some.
    #[pyo3(get, set, name = "_array")]
    pub array: Option<Py<PyAny>>,
    /// Whether it stands for a NumPy scalar, and not for an array with no axes.
    #[pyo3(get, set, name = "_is_scalar")]
    pub is_scalar: bool,
    /// For a selection by a mask, the whole array.
    #[pyo3(get, set, name = "_full")]
    pub full: Option<Py<Standin>>,
    /// For a selection, the mask.
    #[pyo3(get, set, name = "_chosen")]
    pub chosen: Option<Py<Standin>>,
}

impl Standin {
    /// Its node, if it belongs to this trace and nothing can change its value unnoticed.
    pub fn node_in(&self, trace: &Bound<'_, Trace>) -> Option<Expr> {
        let is_steady = self.belongs_to(trace) && (self.array.is_none() || !trace.borrow().is_exposed);
        self.expr.as_ref().filter(|_| is_steady).cloned()
    }

    pub fn belongs_to(&self, trace: &Bound<'_, Trace>) -> bool {
        self.trace.as_ref().is_some_and(|own| own.is(trace))
    }
}

type Object<'py> = Bound<'py, PyAny>;

fn trace_of<'py>(standin: &Bound<'py, Standin>) -> PyResult<Bound<'py, Trace>> {
    let trace = standin.borrow().trace.as_ref().map(|trace| trace.bind(standin.py()).clone());
    trace.ok_or_else(|| PyRuntimeError::new_err("this stand-in belongs to no call of a fused function"))
}

/// Applies the operator that NumPy implements with the named ufunc.
macro_rules! operate {
    ($standin:expr, $name:literal, $($operand:expr),+) => {{
        static UFUNC: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        operate($standin, UFUNC.import($standin.py(), "numpy", $name)?, &[$($operand.as_any().clone()),+])
    }};
}

fn operate<'py>(
    standin: &Bound<'py, Standin>,
    ufunc: &Object<'py>,
    operands: &[Object<'py>],
) -> PyResult<Object<'py>> {
    match Trace::apply(&trace_of(standin)?, ufunc, operands)? {
        Some(result) => Ok(result.into_any()),
        None => standin
            .call_method1(intern!(standin.py(), "_operate"), (ufunc, PyTuple::new(standin.py(), operands)?)),
    }
}

macro_rules! methods {
    (
        $($unary:ident $unary_name:literal),*;
        $($forward:ident $reflected:ident $name:literal),*;
        $($rest:tt)*
    ) => {
        #[pymethods]
        impl Standin {
            $(fn $unary<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
                operate!(slf, $unary_name, slf)
            })*
            $(
                fn $forward<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
                    operate!(slf, $name, slf, other)
                }
                fn $reflected<'py>(slf: &Bound<'py, Self>, other: &Object<'py>) -> PyResult<Object<'py>> {
                    operate!(slf, $name, other, slf)
                }
            )*
            $($rest)*
        }
    };
}

methods! {
    __neg__ "negative", __pos__ "positive", __abs__ "absolute", __invert__ "invert";
    __add__ __radd__ "add",
    __sub__ __rsub__ "subtract",
    __mul__ __rmul__ "multiply",
    __truediv__ __rtruediv__ "divide",
    __floordiv__ __rfloordiv__ "floor_divide",
    __mod__ __rmod__ "remainder",
    __divmod__ __rdivmod__ "divmod",
    __matmul__ __rmatmul__ "matmul",
    __lshift__ __rlshift__ "left_shift",
    __rshift__ __rrshift__ "right_shift",
    __and__ __rand__ "bitwise_and",
    __or__ __ror__ "bitwise_or",
    __xor__ __rxor__ "bitwise_xor";

    #[new]
    fn new() -> Self {
        Self::default()
    }

    #[getter(_expr)]
    fn get_expr(&self) -> Option<PyExpr> {
        self.expr.clone().map(PyExpr)
    }

    #[setter(_expr)]
    fn set_expr(&mut self, expr: Option<&PyExpr>) {
        self.expr = expr.map(|expr| expr.0.clone());
    }

    /// Takes the value of `result` if both are pending, with one dtype and shape. Says whether it did.
    fn _absorb(&mut self, result: PyRef<Self>) -> bool {
        let pair = self.expr.as_ref().zip(result.expr.as_ref()).filter(|_| self.array.is_none());
        let fits = pair.is_some_and(|(old, new)| (old.dtype(), old.shape()) == (new.dtype(), new.shape()));
        if fits {
            self.expr.clone_from(&result.expr);
        }
        fits
    }

    /// `self[mask]` in the usual case; else None.
    fn _get_selection<'py>(slf: &Bound<'py, Self>, mask: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, Self>>> {
        selection::get(&trace_of(slf)?, slf, mask)
    }

    /// Does `self[mask] = value` in the usual cases. Says whether it did.
    fn _put_selection(slf: &Bound<'_, Self>, mask: &Bound<'_, Self>, value: &Object) -> PyResult<bool> {
        let Some(node) = selection::put(&trace_of(slf)?, slf, mask, value) else { return Ok(false) };
        slf.borrow_mut().expr = Some(node);
        Ok(true)
    }

    /// Lends the memory of the real array, as compiled code asks for it.
    unsafe fn __getbuffer__(slf: Bound<'_, Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
        let py = slf.py();
        let array = slf.call_method0(intern!(py, "__array__")).inspect_err(|error| {
            if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                // SAFETY: this only sets a flag. NumPy discards the error and then calls `__array__` itself.
                unsafe { ffi::PyErr_SetInterrupt() }
            }
        })?;
        // SAFETY: `view` is Python's, and comes to own a reference to the array.
        if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), view, flags) } == 0 { Ok(()) } else { Err(PyErr::fetch(py)) }
    }

    fn __pow__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>, _mod: &Object<'py>) -> PyResult<Object<'py>> {
        // An array, unlike a scalar, takes `square` here, which on bool differs from `power`.
        if other.is_exact_instance_of::<PyInt>() && other.eq(2)? && !slf.borrow().is_scalar {
            return operate!(slf, "square", slf);
        }
        operate!(slf, "power", slf, other)
    }

    fn __rpow__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>, _mod: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(slf, "power", other, slf)
    }

    fn __richcmp__<'py>(slf: &Bound<'py, Self>, other: &Object<'py>, op: CompareOp) -> PyResult<Object<'py>> {
        match op {
            CompareOp::Lt => operate!(slf, "less", slf, other),
            CompareOp::Le => operate!(slf, "less_equal", slf, other),
            CompareOp::Eq => operate!(slf, "equal", slf, other),
            CompareOp::Ne => operate!(slf, "not_equal", slf, other),
            CompareOp::Gt => operate!(slf, "greater", slf, other),
            CompareOp::Ge => operate!(slf, "greater_equal", slf, other),
        }
    }

    #[pyo3(signature = (ufunc, method, *inputs, **keywords))]
    fn __array_ufunc__<'py>(
        slf: &Bound<'py, Self>,
        ufunc: &Object<'py>,
        method: &Bound<'py, PyString>,
        inputs: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        if keywords.is_none() && method == "__call__" {
            let values: SmallVec<[_; MAX_PARAMS]> = inputs.iter().collect();
            if let Some(result) = Trace::apply(&trace_of(slf)?, ufunc, &values)? {
                return Ok(result.into_any());
            }
        }
        let keywords = keywords.cloned().unwrap_or_else(|| PyDict::new(slf.py()));
        slf.call_method1(intern!(slf.py(), "_ufunc"), (ufunc, method, inputs, keywords))
    }
}

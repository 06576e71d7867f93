//! The lazy stand-in for an array or a scalar: its state, its operators and `__array_ufunc__`.
// pyo3 calls its own unsafe functions from code that, expanded in a macro, counts as ours.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::c_int;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::basic::CompareOp;
use pyo3::exceptions::{PyImportError, PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyInt, PyString, PyTuple};
use pyo3::{ffi, intern};
use smallvec::SmallVec;
use stegun_graph::{Expr, Shape};
use stegun_ops::MAX_PARAMS;

use super::arrays::{descriptor, is_row_major, is_swapped, numpy_array};
use super::evaluate::Order;
use super::expr::PyExpr;
use super::locked::{Peek, is_laid_out, peek};
use super::registry::Registration;
use super::tape::Noted;
use super::trace::Trace;
use super::transmute::{bare_subclass, has_bare_instances};
use super::{elements, handing, operands, selection};

/// Zeros where an ndarray has its fields. `transmute` fills them, and until then compiled code that takes a
/// stand-in for an array without checking finds one that it cannot read or write.
pub(super) type Room = [usize; 14];

/// A lazy array. `stegun.core.trace` describes its states, and a front gives it the rest of an array's methods.
#[pyclass(subclass, weakref, name = "StandinBase", module = "stegun._core")]
#[derive(Default)]
#[repr(C)]
pub(crate) struct Standin {
    pub(super) room: Room,
    /// It is dropped first, so that nothing can find a stand-in whose other fields are gone.
    pub(super) registration: Option<Registration>,
    /// How many stand-ins its trace had made before it.
    pub(super) age: u64,
    #[pyo3(get, name = "_trace")]
    pub(super) trace: Option<Py<Trace>>,
    /// Its value while it is pending. Later, a node that read its memory in place.
    pub(super) expr: Option<Expr>,
    /// Its value while that is pending on the trace's tape, and has no node.
    pub(super) noted: Option<Noted>,
    /// Its memory, once it has some.
    #[pyo3(get, set, name = "_array")]
    pub(super) array: Option<Py<PyAny>>,
    pub(super) order: Order,
    #[pyo3(get, set, name = "_base")]
    pub(super) base: Option<Py<Standin>>,
    #[pyo3(get, set, name = "_phantom")]
    pub(super) phantom: Option<Py<PyAny>>,
    /// For a selection by a mask, the whole array.
    #[pyo3(get, set, name = "_full")]
    pub(super) full: Option<Py<Standin>>,
    /// For a selection, the mask.
    #[pyo3(get, set, name = "_chosen")]
    pub(super) chosen: Option<Py<Standin>>,
    /// Whether it stands for a scalar, and not for an array with no axes.
    #[pyo3(get, name = "_is_scalar")]
    pub(super) is_scalar: bool,
    /// Whether it stands for a Python float, which takes the dtype of the array that it meets.
    #[pyo3(get, set, name = "_is_weak")]
    pub(super) is_weak: bool,
    /// Whether its memory is dense in `order`, and no other array shares it.
    #[pyo3(get, set, name = "_is_own")]
    pub(super) is_own: bool,
}

impl Peek for Standin {}

impl Standin {
    pub(super) fn is_pending(&self) -> bool {
        self.array.is_none() && (self.expr.is_some() || self.noted.is_some())
    }

    /// Its node, which is built now if it is only noted.
    #[inline]
    pub(super) fn expr(standin: &Bound<'_, Standin>) -> Option<Expr> {
        if peek(standin, |it| it.noted.is_some()) {
            Trace::build(&trace_of(standin).ok()?);
        }
        peek(standin, |it| it.expr.clone())
    }

    pub(super) fn is_swapped(&self, py: Python<'_>) -> bool {
        self.array.as_ref().is_some_and(|array| array.bind(py).cast().is_ok_and(is_swapped))
    }

    /// Whether an operand is known to give a result no other order in memory.
    pub(super) fn is_row_major(value: &Object<'_>) -> bool {
        let of_array = |array: &Bound<PyUntypedArray>| is_row_major(array.shape(), array.strides());
        let Ok(standin) = value.cast::<Standin>() else { return value.cast().map_or(true, of_array) };
        let this = standin.borrow();
        match this.array.as_ref().or(this.phantom.as_ref()) {
            Some(array) => array.bind(value.py()).cast().is_ok_and(of_array),
            None => this.order.is_none(),
        }
    }
}

type Object<'py> = Bound<'py, PyAny>;

fn trace_of<'py>(standin: &Bound<'py, Standin>) -> PyResult<Bound<'py, Trace>> {
    let address = peek(standin, |it| it.trace.as_ref().map(Py::as_ptr));
    // SAFETY: the stand-in holds its trace.
    let trace = address.map(|it| unsafe { Bound::from_borrowed_ptr(standin.py(), it).cast_into_unchecked() });
    trace.ok_or_else(|| PyRuntimeError::new_err("this stand-in belongs to no call of a fused function"))
}

/// A result as the traced code gets it.
fn deliver<'py>(trace: &Bound<'py, Trace>, result: Bound<'py, Standin>) -> PyResult<Object<'py>> {
    if peek(&result, |it| it.is_scalar) && trace.borrow().reads_scalars {
        return trace.call_method1(intern!(trace.py(), "deliver"), (result,));
    }
    Ok(result.into_any())
}

/// The first stand-in among the operands of a ufunc, if NumPy would ask no other object about the call.
pub(crate) fn sole_receiver<'a, 'py: 'a>(
    operands: impl Iterator<Item = Borrowed<'a, 'py, PyAny>>,
) -> Option<Borrowed<'a, 'py, Standin>> {
    let mut others =
        operands.filter(|it| !(it.is_exact_instance_of::<PyFloat>() || it.is_exact_instance_of::<PyInt>()));
    let first = others.next()?.cast::<Standin>().ok()?;
    // A subclass from Python may have its own method.
    (has_bare_instances(&first.get_type()) && others.all(|it| it.get_type_ptr() == first.get_type_ptr()))
        .then_some(first)
}

/// `__array_ufunc__`, for a plain call.
pub(crate) fn call_ufunc<'py>(
    standin: &Bound<'py, Standin>,
    ufunc: &Object<'py>,
    operands: &[Object<'py>],
) -> PyResult<Object<'py>> {
    let (py, trace) = (standin.py(), trace_of(standin)?);
    if let Some(result) = operands::apply(&trace, ufunc, operands, true)? {
        return deliver(&trace, result);
    }
    let call = (ufunc, intern!(py, "__call__"), PyTuple::new(py, operands)?, PyDict::new(py));
    standin.call_method1(intern!(py, "_ufunc"), call)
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
    let (py, trace) = (standin.py(), trace_of(standin)?);
    if peek(&trace, Trace::loops_over_elements)
        && let Some(real) = elements::operate(&trace, ufunc, operands)?
    {
        return Ok(real);
    }
    let Some(result) = operands::apply(&trace, ufunc, operands, true)? else {
        return standin.call_method1(intern!(py, "_operate"), (ufunc, PyTuple::new(py, operands)?));
    };
    if peek(standin, |it| it.is_weak) {
        let is_weak = |value: &Object| match value.cast::<Standin>() {
            Ok(standin) => standin.borrow().is_weak,
            Err(_) => value.is_exact_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>(),
        };
        let is_float = result.borrow().expr.as_ref().is_some_and(|expr| expr.dtype().is_float());
        result.borrow_mut().is_weak = is_float && operands.iter().all(is_weak);
    }
    deliver(&trace, result)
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
    fn get_expr(slf: &Bound<'_, Self>) -> Option<PyExpr> {
        Standin::expr(slf).map(PyExpr)
    }

    #[setter(_expr)]
    fn set_expr(&mut self, expr: Option<&PyExpr>) {
        (self.expr, self.noted) = (expr.map(|expr| expr.0.clone()), None);
    }

    /// The order of the axes in the memory that it owns, or will.
    #[getter(_order)]
    fn get_order<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.order.as_ref().map(|axes| PyTuple::new(py, axes)).transpose()
    }

    #[setter(_order)]
    fn set_order(&mut self, order: Order) {
        self.order = order;
    }

    /// Its dtype, if it is on the tape. Asking its node would empty that.
    #[getter]
    fn _noted_dtype<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.noted.map(|it| Ok(descriptor(py, it.dtype)?.clone().into_any())).transpose()
    }

    /// Its shape, likewise.
    #[getter]
    fn _noted_shape<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let Some(result) = peek(slf, |it| it.noted) else { return Ok(None) };
        let shape = Trace::with_tape(&trace_of(slf)?, |tape| Shape::from(tape.shape(result)));
        PyTuple::new(slf.py(), shape).map(Some)
    }

    /// The sum of all its elements, if that can go on the tape; else None.
    fn _noted_total<'py>(slf: &Bound<'py, Self>) -> PyResult<Option<Object<'py>>> {
        let trace = trace_of(slf)?;
        let terms = operands::noted(&trace, slf).filter(|_| peek(&trace, Trace::may_use_memory));
        Trace::note(&trace, |tape| tape.note_total(terms?))?.map(|total| deliver(&trace, total)).transpose()
    }

    /// Takes the value of `result` if both are pending, with one dtype and shape. Says whether it did.
    fn _absorb(slf: &Bound<'_, Self>, result: &Bound<'_, Self>) -> PyResult<bool> {
        if let Some((old, new)) = peek(slf, |it| it.noted).zip(peek(result, |it| it.noted)) {
            let fits = Trace::with_tape(&trace_of(slf)?, |tape| (old.dtype, tape.shape(old)) == (new.dtype, tape.shape(new)));
            slf.borrow_mut().noted = Some(if fits { new } else { old });
            return Ok(fits);
        }
        let pair = Standin::expr(slf).zip(Standin::expr(result)).filter(|_| peek(slf, Standin::is_pending));
        let fitting = pair.filter(|(old, new)| (old.dtype(), old.shape()) == (new.dtype(), new.shape()));
        let Some((_old, new)) = fitting else { return Ok(false) };
        slf.borrow_mut().expr = Some(new);
        Ok(true)
    }

    /// `__getitem__`, which leaves all but memory to `_index`.
    fn _get_item<'py>(slf: &Bound<'py, Self>, key: &Object<'py>) -> PyResult<Object<'py>> {
        let found = elements::get(&trace_of(slf)?, slf, key)?;
        found.map_or_else(|| slf.call_method1(intern!(slf.py(), "_index"), (key,)), Ok)
    }

    /// `__setitem__`, which leaves all but memory to `_assign`.
    fn _set_item<'py>(slf: &Bound<'py, Self>, key: &Object<'py>, value: &Object<'py>) -> PyResult<()> {
        if !elements::put(&trace_of(slf)?, slf, key, value)? {
            slf.call_method1(intern!(slf.py(), "_assign"), (key, value))?;
        }
        Ok(())
    }

    /// The stand-in for `method(array)`, if it has a NumPy array of at least this size that may be used; else None.
    fn _on_memory<'py>(slf: &Bound<'py, Self>, method: &Object<'py>, least: usize) -> PyResult<Option<Object<'py>>> {
        let trace = trace_of(slf)?;
        let is_large = |array: &Object| numpy_array(array).is_some_and(|it| it.len() >= least);
        let array = handing::real(&trace, slf).filter(|it| is_large(it) && peek(&trace, Trace::may_use_memory));
        array.map(|array| handing::adopt(&trace, method.call1((array,))?)).transpose()
    }

    /// `self[mask]` in the usual case; else None.
    fn _get_selection<'py>(slf: &Bound<'py, Self>, mask: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, Self>>> {
        selection::get(&trace_of(slf)?, slf, mask)
    }

    /// Does `self[mask] = value` in the usual cases. Says whether it did.
    fn _put_selection(slf: &Bound<'_, Self>, mask: &Bound<'_, Self>, value: &Object) -> PyResult<bool> {
        let Some(node) = selection::put(&trace_of(slf)?, slf, mask, value)? else { return Ok(false) };
        slf.borrow_mut().set_expr(Some(&PyExpr(node)));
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
        if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), view, flags) } < 0 { Err(PyErr::fetch(py)) } else { Ok(()) }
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
            return call_ufunc(slf, ufunc, &inputs.iter().collect::<SmallVec<[_; MAX_PARAMS]>>());
        }
        let keywords = keywords.cloned().unwrap_or_else(|| PyDict::new(slf.py()));
        slf.call_method1(intern!(slf.py(), "_ufunc"), (ufunc, method, inputs, keywords))
    }
}

/// A stand-in that passes for another library's object. As a mapping it can be indexed, as a NumPy scalar can,
/// without passing for a sequence.
#[pyclass(extends = Standin, subclass, mapping, module = "stegun._core")]
struct Disguised;

#[pymethods]
impl Disguised {
    #[new]
    fn new() -> PyClassInitializer<Self> {
        PyClassInitializer::from(Standin::default()).add_subclass(Disguised)
    }

    #[getter(__class__)]
    fn apparent_class<'py>(slf: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        slf.call_method0(intern!(slf.py(), "_apparent_class"))
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, key: &Object<'py>) -> PyResult<Object<'py>> {
        slf.call_method1(intern!(slf.py(), "_index"), (key,))
    }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let base = module.py().get_type::<Disguised>();
    module.add("ArrayStandin", bare_subclass(&base, c"stegun.ArrayStandin")?)?;
    module.add("ScalarStandin", bare_subclass(&base, c"stegun.ScalarStandin")?)?;
    module.add("IntegerStandin", bare_subclass(&base, c"stegun.IntegerStandin")?)?;
    module.add_class::<Standin>()?;
    let kind = module.getattr("ArrayStandin")?;
    let trace = module.py().get_type::<Trace>().call1(((&kind, &kind, &kind),))?;
    match is_laid_out(trace.cast::<Trace>()?) {
        true => Ok(()),
        false => Err(PyImportError::new_err("this build of stegun lays out its traces wrongly")),
    }
}

//! One call of a fused function: the stand-ins that are alive in it, and turning calls into nodes.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyTuple, PyType, PyWeakrefMethods, PyWeakrefReference};
use pyo3::{IntoPyObjectExt, intern};
use stegun_graph::plan::OutputOrder;
use stegun_graph::{Expr, GraphError};
use stegun_ops::{DType, MAX_PARAMS};

use super::arrays::{borrow, is_swapped, numpy_scalar, plain_array, snapshot};
use super::evaluate::evaluate;
use super::expr::{PyExpr, raise};
use super::rules::{Argument, Arguments, Rule};
use super::selection;
use super::standin::Standin;

/// A graph is evaluated in pieces of at most this many calls, or this many KiB of copied arrays.
const MAX_WEIGHT: usize = 1 << 18;

/// The state of one call of a fused function. Python's subclass supplies `rule` and `flush`.
#[pyclass(subclass, name = "TraceBase", module = "stegun._core")]
pub(super) struct Trace {
    /// The class of its stand-ins.
    kind: Py<PyType>,
    /// The stand-ins that may be alive and not yet evaluated.
    pending: Vec<Py<PyWeakrefReference>>,
    weight: usize,
    /// Whether the call is still running.
    #[pyo3(get, set)]
    is_open: bool,
    /// Whether its inputs have data. If not, Python's subclass builds every node, by other type rules.
    #[pyo3(get, set)]
    has_data: bool,
    /// Whether other code holds the memory of a stand-in, so that arrays must be copied when they are read.
    #[pyo3(get, set)]
    pub is_exposed: bool,
    /// Whether a view counts on the row-major order of an array that is still to be computed.
    #[pyo3(get, set)]
    has_views: bool,
    /// How many gradients are being traced. Values that vary stay unevaluated meanwhile.
    #[pyo3(get, set)]
    differentiating: usize,
}

impl Trace {
    /// Whether a call can become a node here, with no help from Python.
    pub fn is_recording(&self) -> bool {
        self.is_open && self.has_data
    }

    pub fn create<'py>(trace: &Bound<'py, Self>, fields: Standin) -> PyResult<Bound<'py, Standin>> {
        let kind = trace.borrow().kind.clone_ref(trace.py());
        let standin = kind.bind(trace.py()).call0()?.cast_into::<Standin>()?;
        *standin.borrow_mut() = Standin { trace: Some(trace.clone().unbind()), ..fields };
        Ok(standin)
    }

    pub fn defer<'py>(
        trace: &Bound<'py, Self>,
        expr: Expr,
        is_scalar: bool,
    ) -> PyResult<Bound<'py, Standin>> {
        let py = trace.py();
        let standin = Self::create(trace, Standin { expr: Some(expr), is_scalar, ..Standin::default() })?;
        let reference = PyWeakrefReference::new(&standin)?.unbind();
        let mut this = trace.borrow_mut();
        if this.pending.len() == this.pending.capacity() {
            this.pending.retain(|reference| reference.bind(py).upgrade().is_some());
            let room = this.pending.len().max(64);
            this.pending.reserve(room);
        }
        this.pending.push(reference);
        this.weight += 1;
        if this.weight > MAX_WEIGHT {
            drop(this);
            trace.call_method0(intern!(py, "flush"))?;
        }
        Ok(standin)
    }

    /// An argument as the graph takes it, or `None` if Python must look at it.
    fn argument(trace: &Bound<'_, Self>, value: &Bound<'_, PyAny>) -> PyResult<Option<Argument>> {
        if let Ok(number) = value.cast_exact::<PyFloat>() {
            return Ok(Some(Argument::Float(number.value())));
        }
        if let Ok(standin) = value.cast::<Standin>() {
            let this = standin.borrow();
            if let Some(node) = this.node_in(trace) {
                return Ok(Some(Argument::Node(node)));
            }
            if !this.belongs_to(trace) {
                return Ok(None);
            }
            if let Some(array) = this.array.as_ref().map(|array| array.bind(value.py()).clone()) {
                drop(this);
                return Self::argument(trace, &array);
            }
            drop(this);
            let derived = value.call_method0(intern!(value.py(), "_derive"))?;
            return Ok(derived.cast::<PyExpr>().ok().map(|node| Argument::Node(node.get().0.clone())));
        }
        if value.is_exact_instance_of::<PyInt>() {
            return Ok(value.extract().ok().map(Argument::Integer));
        }
        if let Ok(flag) = value.cast_exact::<PyBool>() {
            return Ok(Some(Argument::Node(Expr::integer(flag.is_true().into(), DType::Bool))));
        }
        if let Some((array, dtype)) = plain_array(value) {
            let (expr, copied) = snapshot(array, dtype)?;
            trace.borrow_mut().weight += copied / 1024;
            return Ok(Some(Argument::Node(expr)));
        }
        Ok(numpy_scalar(value).map(Argument::Node))
    }

    /// The stand-in for `function(*values)`, or `None` if that is not simply one op.
    pub fn apply<'py>(
        trace: &Bound<'py, Self>,
        function: &Bound<'py, PyAny>,
        values: &[Bound<'py, PyAny>],
    ) -> PyResult<Option<Bound<'py, Standin>>> {
        if !trace.borrow().is_recording() || values.len() > MAX_PARAMS {
            return Ok(None);
        }
        // Selections by one mask combine with each other, and with single values.
        let (mut arguments, mut mask, mut has_array) = (Arguments::new(), None, false);
        for value in values {
            let parts = selection::parts(value);
            let full = parts.as_ref().map_or(value, |(full, _)| full.as_any());
            let Some(argument) = Self::argument(trace, full)? else { return Ok(None) };
            match (parts, &mask) {
                (None, _) => {
                    has_array |= matches!(&argument, Argument::Node(node) if !node.shape().is_empty())
                }
                (Some((_, chosen)), None) => mask = Some(chosen),
                (Some((_, chosen)), Some(mask))
                    if selection::has_value(mask, chosen.borrow().expr.as_ref()) => {}
                _ => return Ok(None),
            }
            arguments.push(argument);
        }
        if has_array && mask.is_some() {
            return Ok(None);
        }
        let Some(rule) = Rule::find(trace, function, &arguments)? else { return Ok(None) };
        if let Some(guard) = &rule.guard
            && !guard.bind(trace.py()).call1(PyTuple::new(trace.py(), values)?)?.is_truthy()?
        {
            return Ok(None);
        }
        match rule.build(arguments) {
            Ok(Some(expr)) => {
                let is_scalar = expr.shape().is_empty();
                let result = Self::defer(trace, expr, is_scalar)?;
                Ok(Some(if let Some(mask) = mask { selection::new(trace, result, mask)? } else { result }))
            }
            Ok(None) | Err(GraphError::Unsupported(..) | GraphError::OperandDType { .. }) => Ok(None),
            Err(error) => Err(raise(error)),
        }
    }
}

#[pymethods]
impl Trace {
    #[new]
    fn new(kind: Py<PyType>) -> Self {
        let pending = Vec::new();
        Trace {
            kind,
            pending,
            weight: 0,
            is_open: true,
            has_data: true,
            is_exposed: false,
            has_views: false,
            differentiating: 0,
        }
    }

    /// The stand-in for `function(*values)`, or None if that is not simply one op.
    #[pyo3(signature = (function, *values))]
    fn call<'py>(
        slf: &Bound<'py, Self>,
        function: &Bound<'py, PyAny>,
        values: &Bound<'py, PyTuple>,
    ) -> PyResult<Option<Bound<'py, Standin>>> {
        Self::apply(slf, function, &values.iter().collect::<smallvec::SmallVec<[_; MAX_PARAMS]>>())
    }

    /// A stand-in for a node. With `is_scalar` and no axes, it stands for a NumPy scalar.
    #[pyo3(signature = (expr, is_scalar = false))]
    fn lazy<'py>(slf: &Bound<'py, Self>, expr: &PyExpr, is_scalar: bool) -> PyResult<Bound<'py, Standin>> {
        Self::defer(slf, expr.0.clone(), is_scalar && expr.0.shape().is_empty())
    }

    /// A stand-in for `full[mask]`. It owns both, so nothing else may write to them.
    fn selection<'py>(
        slf: &Bound<'py, Self>,
        full: Bound<'py, Standin>,
        mask: Bound<'py, Standin>,
    ) -> PyResult<Bound<'py, Standin>> {
        selection::new(slf, full, mask)
    }

    /// A stand-in that shares the memory of a numeric array. Any other value is returned as it is.
    fn wrap<'py>(slf: &Bound<'py, Self>, value: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let Some((array, dtype)) = plain_array(&value) else { return Ok(value) };
        let expr = if is_swapped(array) { None } else { Some(borrow(array, dtype)?) };
        Ok(Self::create(slf, Standin { expr, array: Some(value.unbind()), ..Standin::default() })?.into_any())
    }

    /// `wrap` of each value, if they are all arrays or Python numbers; otherwise None.
    fn wrap_plain<'py>(
        slf: &Bound<'py, Self>,
        values: &Bound<'py, PyTuple>,
    ) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
        let is_plain = |value: Bound<PyAny>| {
            plain_array(&value).is_some()
                || value.is_instance_of::<PyFloat>()
                || value.is_instance_of::<PyInt>()
        };
        values
            .iter()
            .all(is_plain)
            .then(|| values.iter().map(|value| Self::wrap(slf, value)).collect())
            .transpose()
    }

    /// Ends the call in the usual case, in which the result is an array or a tuple of them, and no other
    /// value is pending. Returns the real result, or else None and changes nothing.
    fn finish_plain<'py>(
        slf: &Bound<'py, Self>,
        result: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (py, tuple) = (slf.py(), result.cast_exact::<PyTuple>().ok());
        let returned: Vec<_> = tuple.map_or_else(|| vec![result.clone()], |tuple| tuple.iter().collect());
        let pending = slf.borrow().unevaluated(py);
        let is_same = |standin: &Bound<Standin>| returned.iter().any(|value| value.is(standin));
        if pending.len() != returned.len() || pending.len() > 16 || !pending.iter().all(is_same) {
            return Ok(None);
        }
        slf.borrow_mut().is_open = false;
        Self::settle(slf)?;
        let real = |value: &Bound<'py, PyAny>| {
            let standin = value.cast::<Standin>()?.borrow();
            let array = standin.array.as_ref().into_bound_py_any(py)?;
            if standin.is_scalar { array.get_item(PyTuple::empty(py)) } else { Ok(array) }
        };
        let mut reals = returned.iter().map(real).collect::<PyResult<Vec<_>>>()?;
        Ok(if tuple.is_some() { Some(PyTuple::new(py, reals)?.into_any()) } else { reals.pop() })
    }

    /// The node for the present value of an array, a NumPy scalar or a stand-in of this trace; else None.
    fn node(slf: &Bound<'_, Self>, value: &Bound<'_, PyAny>) -> PyResult<Option<PyExpr>> {
        Ok(if let Some(Argument::Node(expr)) = Self::argument(slf, value)? {
            Some(PyExpr(expr))
        } else {
            None
        })
    }

    /// The stand-ins that are alive and not yet evaluated.
    fn unevaluated<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, Standin>> {
        let alive =
            self.pending.iter().filter_map(|reference| reference.bind(py).upgrade()?.cast_into().ok());
        alive.filter(|standin: &Bound<Standin>| standin.borrow().array.is_none()).collect()
    }

    /// Evaluates those together, except the ones that a gradient is being traced through.
    fn settle(slf: &Bound<'_, Self>) -> PyResult<()> {
        let py = slf.py();
        let mut this = slf.borrow_mut();
        this.weight = 0;
        let (mut standins, mut outputs) = (this.unevaluated(py), Vec::new());
        standins.retain(|standin| {
            let expr =
                standin.borrow().expr.clone().filter(|expr| this.differentiating == 0 || !expr.varies());
            expr.map(|expr| outputs.push(expr)).is_some()
        });
        let order = if this.has_views { OutputOrder::RowMajor } else { OutputOrder::LikeInputs };
        drop(this);
        if outputs.is_empty() {
            return Ok(());
        }
        // SAFETY: no data is given.
        let arrays = unsafe { evaluate(py, &outputs, order, &[])? };
        for ((standin, array), output) in standins.iter().zip(arrays).zip(&outputs) {
            let expr = if slf.borrow().is_open { Some(borrow(&array, output.dtype())?) } else { None };
            let mut standin = standin.borrow_mut();
            // Another thread may have evaluated it, or written to it, meanwhile.
            if standin.expr.as_ref().is_some_and(|current| current.id() == output.id()) {
                (standin.expr, standin.array) = (expr, Some(array.into_any().unbind()));
            }
        }
        let is_pending =
            |standin: Bound<PyAny>| standin.cast::<Standin>().is_ok_and(|it| it.borrow().array.is_none());
        slf.borrow_mut().pending.retain(|reference| reference.bind(py).upgrade().is_some_and(is_pending));
        Ok(())
    }
}

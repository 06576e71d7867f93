//! One call of a fused function: the stand-ins that are alive in it, and the memory that its nodes read.

use std::cell::RefCell;
use std::ops::Range;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, ffi, intern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stegun_graph::{Expr, Listing};
use stegun_ops::{DType, MAX_PARAMS};

use super::arrays::{SMALL_BYTES, address, borrow, extent, is_copy_of, is_swapped, plain_array, snapshot};
use super::evaluate::{Order, evaluate};
use super::expr::PyExpr;
use super::locked::{Peek, peek};
use super::registry::Registry;
use super::rules::Argument;
use super::source::{Source, extent_of, overlap};
use super::standin::Standin;
use super::{operands, selection};
use crate::capture::Reach;

/// A graph is evaluated in pieces of at most this many calls, or this many KiB of copied arrays.
const MAX_WEIGHT: usize = 1 << 18;
/// Past this many pieces of exposed memory, all memory counts as exposed.
const MAX_EXPOSED: usize = 64;

thread_local!(static RUNNING: RefCell<Option<Py<Trace>>> = const { RefCell::new(None) });

pub(crate) fn is_tracing() -> bool {
    RUNNING.with_borrow(Option::is_some)
}

/// The trace that this thread is running, if any.
#[pyfunction]
fn running(py: Python<'_>) -> Option<Py<Trace>> {
    RUNNING.with_borrow(|trace| trace.as_ref().map(|trace| trace.clone_ref(py)))
}

/// Sets the trace that this thread is running, and returns the one before.
#[pyfunction]
fn set_running(trace: Option<Py<Trace>>) -> Option<Py<Trace>> {
    RUNNING.replace(trace)
}

/// The state of one call of a fused function. Python's subclass supplies `rule`, `derive`, `order_of` and `flush`.
#[pyclass(subclass, name = "TraceBase", module = "stegun._core")]
pub(crate) struct Trace {
    /// The classes of its stand-ins: for arrays, for scalars, and for scalars that can be indices.
    kinds: [Py<PyType>; 3],
    /// The stand-ins that are pending, and the others.
    pending: Registry,
    settled: Registry,
    created: u64,
    weight: usize,
    /// The memory that other code may write to. A node reads a copy of it, and any other memory in place.
    exposed: Vec<Range<usize>>,
    /// The last copy of the array at each address.
    copies: FxHashMap<usize, Expr>,
    /// While a gradient is traced, the nodes that read memory in place.
    readers: Vec<Expr>,
    /// Whether the call is still running.
    #[pyo3(get, set)]
    is_open: bool,
    /// Whether its inputs have data. If not, Python's subclass builds every node, by other type rules.
    #[pyo3(get, set)]
    has_data: bool,
    /// Whether a scalar is evaluated at once, for the sake of code that takes only real ones.
    #[pyo3(get, set)]
    pub reads_scalars: bool,
    /// How many derivatives and recordings are being traced. Values that vary or are symbolic stay pending meanwhile.
    #[pyo3(get, set)]
    holding: usize,
}

impl Peek for Trace {}

impl Trace {
    /// Whether a call can become a node here, with no help from Python.
    pub(super) fn is_recording(&self) -> bool {
        self.is_open && self.has_data
    }

    pub(super) fn create<'py>(trace: &Bound<'py, Self>, fields: Standin) -> PyResult<Bound<'py, Standin>> {
        let py = trace.py();
        let is_index = fields.expr.as_ref().is_some_and(|expr| expr.dtype().is_integer());
        let mut this = trace.borrow_mut();
        let kind = this.kinds[if fields.is_scalar { 1 + usize::from(is_index) } else { 0 }].clone_ref(py);
        this.created += 1;
        this.weight += usize::from(fields.is_pending());
        let mut fields = Standin { trace: Some(trace.clone().unbind()), age: this.created, ..fields };
        let registry = if fields.is_pending() { &this.pending } else { &this.settled }.clone();
        drop(this);
        // SAFETY: `new` checked that the class is a stand-in's. Its instances start as zeros, with these fields
        // after the header, as `bare_subclass` checks.
        unsafe {
            let standin =
                Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(kind.as_ptr().cast(), 0))?;
            fields.registration = Some(registry.add(standin.as_ptr()));
            standin.as_ptr().add(1).cast::<Standin>().write(fields);
            Ok(standin.cast_into_unchecked())
        }
    }

    /// Puts a stand-in in the registry for its state.
    fn enrol(&self, fields: &mut Standin, standin: *mut ffi::PyObject) {
        fields.registration =
            Some(if fields.is_pending() { &self.pending } else { &self.settled }.clone().add(standin));
    }

    /// Gives a stand-in the array that was computed from a node, unless another thread has changed it meanwhile.
    fn settle(&self, standin: &Bound<'_, Standin>, node: &Expr, array: Py<PyAny>) {
        let mut fields = standin.borrow_mut();
        if fields.array.is_none() && fields.expr.as_ref().is_some_and(|current| current.id() == node.id()) {
            (fields.expr, fields.array) = (None, Some(array));
            self.enrol(&mut fields, standin.as_ptr());
        }
    }

    /// The stand-ins that are pending, oldest first.
    fn waiting<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, Standin>> {
        let mut waiting = self.pending.members(py);
        waiting.retain(|standin| standin.borrow().is_pending());
        waiting.sort_by_key(|standin| standin.borrow().age);
        waiting
    }

    pub(super) fn defer<'py>(
        trace: &Bound<'py, Self>,
        expr: Expr,
        is_scalar: bool,
        order: Order,
    ) -> PyResult<Bound<'py, Standin>> {
        // Before the new one exists, which its maker may yet change.
        if peek(trace, |it| it.weight > MAX_WEIGHT) {
            trace.call_method0(intern!(trace.py(), "flush"))?;
        }
        Self::create(
            trace,
            Standin { expr: Some(expr), is_scalar, order, is_own: true, ..Standin::default() },
        )
    }

    fn is_range_exposed(&self, range: &Range<usize>) -> bool {
        self.exposed.len() > MAX_EXPOSED || self.exposed.iter().any(|it| overlap(it, range))
    }

    fn expose_range(&mut self, range: Range<usize>) {
        let is_known = self.exposed.iter().any(|it| it.start <= range.start && range.end <= it.end);
        if !is_known && self.exposed.len() <= MAX_EXPOSED {
            self.exposed.push(range);
        }
    }

    /// A node with the present value of an array that may change before the graph has read it.
    pub(super) fn snapshot(
        trace: &Bound<'_, Self>,
        array: &Bound<'_, PyUntypedArray>,
        dtype: DType,
    ) -> PyResult<Expr> {
        let key = address(array).addr();
        if let Some(copy) = trace.borrow().copies.get(&key).filter(|copy| is_copy_of(copy, array, dtype)) {
            return Ok(copy.clone());
        }
        let (copy, copied) = snapshot(array, dtype)?;
        let mut this = trace.borrow_mut();
        this.weight += copied / 1024;
        let former = (copied > 0).then(|| this.copies.insert(key, copy.clone()));
        drop((this, former));
        Ok(copy)
    }

    /// The node for a stand-in's memory, and whether that reads it in place, as `known` did if it was made before.
    pub(super) fn read(
        trace: &Bound<'_, Self>,
        array: &Bound<'_, PyUntypedArray>,
        dtype: DType,
        known: Option<Expr>,
    ) -> PyResult<(Expr, bool)> {
        let is_small = array.len() * dtype.size() <= SMALL_BYTES;
        if is_small || is_swapped(array) || trace.borrow().is_range_exposed(&extent(array)) {
            return Ok((Self::snapshot(trace, array, dtype)?, false));
        }
        if let Some(node) = known.filter(|node| Source::reads(node, array, dtype)) {
            return Ok((node, true));
        }
        let node = borrow(array, dtype)?;
        trace.borrow_mut().add_reader(&node);
        Ok((node, true))
    }

    fn add_reader(&mut self, node: &Expr) {
        if self.holding > 0 {
            self.readers.push(node.clone());
        }
    }
}

#[pymethods]
impl Trace {
    #[new]
    #[pyo3(signature = (kinds, *others))]
    fn new(kinds: [Py<PyType>; 3], others: &Bound<'_, PyTuple>) -> PyResult<Self> {
        for kind in &kinds {
            if !kind.bind(others.py()).is_subclass_of::<Standin>()? {
                return Err(PyTypeError::new_err("a trace needs classes of stand-ins"));
            }
        }
        Ok(Trace {
            kinds,
            settled: Registry::default(),
            created: 0,
            pending: Registry::default(),
            weight: 0,
            exposed: Vec::new(),
            copies: FxHashMap::default(),
            readers: Vec::new(),
            is_open: true,
            has_data: true,
            reads_scalars: false,
            holding: 0,
        })
    }

    /// The stand-in for `function(*values)`, or None if that is not simply one op.
    #[pyo3(signature = (function, *values))]
    fn call<'py>(
        slf: &Bound<'py, Self>,
        function: &Bound<'py, PyAny>,
        values: &Bound<'py, PyTuple>,
    ) -> PyResult<Option<Bound<'py, Standin>>> {
        operands::apply(slf, function, &values.iter().collect::<SmallVec<[_; MAX_PARAMS]>>())
    }

    /// The node for the present value of a NumPy array, a NumPy scalar or a stand-in of this trace; else None.
    fn node(slf: &Bound<'_, Self>, value: &Bound<'_, PyAny>) -> PyResult<Option<PyExpr>> {
        Ok(match operands::argument(slf, value)? {
            Some(Argument::Node(expr) | Argument::Weak(expr)) => Some(PyExpr(expr)),
            _ => None,
        })
    }

    /// A stand-in for a node. With `is_scalar` and no axes, it stands for a scalar.
    #[pyo3(signature = (expr, is_scalar = false, order = None))]
    fn lazy<'py>(
        slf: &Bound<'py, Self>,
        expr: &PyExpr,
        is_scalar: bool,
        order: Order,
    ) -> PyResult<Bound<'py, Standin>> {
        Self::defer(slf, expr.0.clone(), is_scalar && expr.0.shape().is_empty(), order)
    }

    /// A stand-in that shares the memory of an array, which a graph must be able to read.
    fn hold<'py>(slf: &Bound<'py, Self>, array: Py<PyAny>) -> PyResult<Bound<'py, Standin>> {
        Self::create(slf, Standin { array: Some(array), ..Standin::default() })
    }

    /// A stand-in for a view of `base`.
    fn view<'py>(
        slf: &Bound<'py, Self>,
        base: Py<Standin>,
        phantom: Py<PyAny>,
    ) -> PyResult<Bound<'py, Standin>> {
        Self::create(slf, Standin { base: Some(base), phantom: Some(phantom), ..Standin::default() })
    }

    /// A stand-in for `full[mask]`. It owns both, so nothing else may write to them.
    fn selection<'py>(
        slf: &Bound<'py, Self>,
        full: Bound<'py, Standin>,
        mask: Bound<'py, Standin>,
    ) -> PyResult<Bound<'py, Standin>> {
        selection::new(slf, full, mask)
    }

    /// Whether two stand-ins are known to have one value.
    fn is_same(slf: &Bound<'_, Self>, a: &Bound<'_, Standin>, b: &Bound<'_, Standin>) -> PyResult<bool> {
        selection::is_same(slf, a, b)
    }

    /// Whether the arrays among the values, and in their lists, are known to give a result no other order.
    fn are_row_major(&self, values: Vec<Bound<'_, PyAny>>) -> bool {
        values.iter().all(|value| match value.cast_exact::<PyList>() {
            Ok(list) => list.iter().all(|item| Standin::is_row_major(&item)),
            Err(_) => value.cast_exact::<PyTuple>().map_or_else(
                |_| Standin::is_row_major(value),
                |tuple| tuple.iter().all(|item| Standin::is_row_major(&item)),
            ),
        })
    }

    /// The most elements in a NumPy array among the values, if they are all such arrays or Python's numbers.
    #[staticmethod]
    fn largest_plain(values: &Bound<'_, PyTuple>) -> Option<usize> {
        let is_number =
            |value: &Bound<PyAny>| value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>();
        let sizes =
            values.iter().filter(|value| !is_number(value)).map(|value| Some(plain_array(&value)?.0.len()));
        sizes.reduce(|a, b| Some(a?.max(b?)))?
    }

    /// The values, with one stand-in for each NumPy array that a graph can read. What `reach` overlaps is exposed.
    fn hold_arguments<'py>(
        slf: &Bound<'py, Self>,
        values: Vec<Bound<'py, PyAny>>,
        reach: &Reach,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut held: Vec<Bound<PyAny>> = Vec::with_capacity(values.len());
        for value in &values {
            let earlier = values.iter().zip(&held).find(|(other, _)| other.is(value));
            held.push(match (earlier, plain_array(value)) {
                (Some((_, standin)), _) => standin.clone(),
                (None, None) => value.clone(),
                (None, Some((array, _))) => {
                    if reach.overlaps(array) {
                        slf.borrow_mut().expose_range(extent(array));
                    }
                    Self::hold(slf, value.clone().unbind())?.into_any()
                }
            });
        }
        Ok(held)
    }

    /// Notes that other code may write, at any time, to the memory that a node reads.
    fn expose(&mut self, reader: &PyExpr) {
        self.expose_range(extent_of(&reader.0));
    }

    /// Notes that memory is new. What was exposed at its addresses has been freed.
    fn conceal(&mut self, reader: &PyExpr) {
        let new = extent_of(&reader.0);
        if self.exposed.len() < MAX_EXPOSED && self.is_range_exposed(&new) {
            let around = |it: &Range<usize>| [it.start..it.end.min(new.start), it.start.max(new.end)..it.end];
            self.exposed = self.exposed.iter().flat_map(around).filter(|it| !it.is_empty()).collect();
        }
    }

    fn is_exposed(&self, reader: &PyExpr) -> bool {
        self.is_range_exposed(&extent_of(&reader.0))
    }

    /// Notes a node that reads memory in place.
    fn note_reader(&mut self, reader: &PyExpr) {
        self.add_reader(&reader.0);
    }

    /// Starts the list of readers for a gradient, from the nodes that exist.
    fn find_readers(&mut self, py: Python<'_>) {
        let nodes: Vec<_> =
            self.live(py).iter().filter_map(|standin| standin.borrow().expr.clone()).collect();
        let inputs = Listing::new(&nodes).entries.into_iter().map(|entry| entry.expr);
        self.readers = inputs.filter(|node| node.tag::<Source>().is_some()).cloned().collect();
    }

    /// Removes and returns the listed readers whose memory overlaps that of this one.
    fn take_readers(&mut self, reader: &PyExpr) -> Vec<PyExpr> {
        let range = extent_of(&reader.0);
        self.readers.extract_if(.., |node| overlap(&extent_of(node), &range)).map(PyExpr).collect()
    }

    /// The stand-ins that are alive, oldest first.
    fn live<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, Standin>> {
        let mut live = self.settled.members(py);
        live.append(&mut self.pending.members(py));
        live.sort_by_key(|standin| standin.borrow().age);
        live
    }

    /// Starts a flush: the stand-ins that wait to be evaluated, but for those that a gradient is traced through.
    fn pending<'py>(slf: &Bound<'py, Self>) -> Vec<Bound<'py, Standin>> {
        let mut this = slf.borrow_mut();
        let mut pending = this.waiting(slf.py());
        let is_held = |node: &Expr| node.is_symbolic() || (this.holding > 0 && node.varies());
        pending.retain(|standin| !standin.borrow().expr.as_ref().is_some_and(is_held));
        this.weight = 0;
        let copies = std::mem::take(&mut this.copies);
        drop((this, copies));
        pending
    }

    /// Gives each stand-in the array that was computed from its node.
    fn store(
        &self,
        standins: Vec<Bound<'_, Standin>>,
        nodes: Vec<PyRef<'_, PyExpr>>,
        arrays: Vec<Py<PyAny>>,
    ) {
        for ((standin, node), array) in standins.iter().zip(&nodes).zip(arrays) {
            self.settle(standin, &node.0, array);
        }
    }

    /// Makes an evaluated stand-in pending again. Nothing else may hold its memory.
    fn make_pending(slf: &Bound<'_, Self>, standin: &Bound<'_, Standin>) -> PyResult<()> {
        let node = operands::node_of(slf, standin)?;
        let mut this = standin.borrow_mut();
        let former = (std::mem::replace(&mut this.expr, node), this.array.take());
        slf.borrow().enrol(&mut this, standin.as_ptr());
        drop((this, former));
        Ok(())
    }

    /// Ends the call in the usual case, in which the result is a NumPy array or a tuple of them, and no other
    /// value is pending. Returns the real result, or else None and changes nothing.
    fn finish_plain<'py>(
        slf: &Bound<'py, Self>,
        result: &Bound<'py, PyAny>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        const MOST_RESULTS: usize = 16;
        let (py, tuple) = (slf.py(), result.cast_exact::<PyTuple>().ok());
        let returned: SmallVec<[_; 4]> =
            tuple.map_or_else(|| [result.clone()].into_iter().collect(), |it| it.iter().collect());
        let pending = slf.borrow().waiting(py);
        let is_returned = |standin: &Bound<Standin>| returned.iter().any(|value| value.is(standin));
        if pending.len() != returned.len() || pending.len() > MOST_RESULTS || !pending.iter().all(is_returned)
        {
            return Ok(None);
        }
        let nodes: SmallVec<[_; 4]> =
            pending.iter().filter_map(|standin| standin.borrow().expr.clone()).collect();
        let orders: SmallVec<[_; 4]> = pending.iter().map(|standin| standin.borrow().order.clone()).collect();
        slf.borrow_mut().is_open = false;
        let host = slf.getattr(intern!(py, "host"))?.unbind();
        // SAFETY: no data is given.
        let arrays = unsafe { evaluate(py, &nodes, &orders, &[], Some(&host))? };
        for ((standin, node), array) in pending.iter().zip(&nodes).zip(arrays) {
            slf.borrow().settle(standin, node, array.into_any().unbind());
        }
        let real = |value: &Bound<'py, PyAny>| {
            let standin = value.cast::<Standin>()?.borrow();
            let array = standin.array.as_ref().into_bound_py_any(py)?;
            if standin.is_scalar { array.get_item(PyTuple::empty(py)) } else { Ok(array) }
        };
        let mut reals = returned.iter().map(real).collect::<PyResult<SmallVec<[_; 4]>>>()?;
        Ok(if tuple.is_some() { Some(PyTuple::new(py, reals)?.into_any()) } else { reals.pop() })
    }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Trace>()?;
    module.add_function(wrap_pyfunction!(running, module)?)?;
    module.add_function(wrap_pyfunction!(set_running, module)?)
}

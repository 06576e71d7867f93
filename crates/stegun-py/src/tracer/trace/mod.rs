//! One call of a fused function: the stand-ins that are alive in it, and the memory that its nodes read.

mod memory;
mod noting;

use std::cell::RefCell;
use std::ops::Range;

use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, ffi, intern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stegun_graph::{Expr, Listing};
use stegun_ops::MAX_PARAMS;

use super::arrays::{extent, plain_array};
use super::evaluate::{Order, evaluate};
use super::expr::PyExpr;
use super::locked::{Locked, Peek, peek};
use super::registry::Registry;
use super::rules::Argument;
use super::source::{Source, extent_of, overlap};
use super::standin::Standin;
use super::tape::Tape;
use super::transmute::has_bare_instances;
use super::{elements, handing, operands, selection};
use crate::capture::{Reach, switch_gates};

/// A graph is evaluated in pieces of at most this many calls, or this many KiB of copied arrays.
const MAX_WEIGHT: usize = 1 << 18;
/// Past this many reads and writes of single elements, a function is taken to loop over them.
const MANY_ELEMENTS: usize = 64;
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
    has_bare_standins: bool,
    /// The stand-ins that are pending, and the others.
    pending: Registry,
    settled: Registry,
    /// How many stand-ins it has made, and how much is pending.
    created: Locked<u64>,
    weight: Locked<usize>,
    /// How many single elements have been read or written in memory.
    elements: Locked<usize>,
    tape: Locked<Tape>,
    /// The memory that other code may write to. A node reads a copy of it, and any other memory in place.
    exposed: Vec<Range<usize>>,
    /// The last copy of the array at each address.
    copies: FxHashMap<usize, Expr>,
    /// While a gradient is traced, the nodes that read memory in place.
    readers: Vec<Expr>,
    /// While its function runs, each list of gates that is open for it.
    opened: Option<SmallVec<[Py<PyList>; 2]>>,
    /// The elements of the largest argument.
    #[pyo3(get, set)]
    largest: usize,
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

    /// Whether a step may be done in memory: no derivative or recording needs it as a node.
    pub(super) fn may_use_memory(&self) -> bool {
        self.is_recording() && self.holding == 0
    }

    /// Whether no value is pending.
    pub(super) fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    #[inline]
    pub(super) fn count_element(trace: &Bound<'_, Self>) {
        // SAFETY: the thread is attached.
        peek(trace, |it| unsafe { it.elements.with(|count| *count += 1) });
    }

    pub(super) fn loops_over_elements(&self) -> bool {
        // SAFETY: only a thread that is attached has a trace.
        let count = unsafe { self.elements.with(|count| *count) };
        count > MANY_ELEMENTS && self.may_use_memory()
    }

    /// The classes of the stand-ins that a tape can have.
    pub(super) fn noted_kinds(&self) -> [*mut ffi::PyObject; 2] {
        [self.kinds[0].as_ptr(), self.kinds[1].as_ptr()]
    }

    /// Adds to the weight of what is pending, and gives the sum.
    fn weigh(&self, more: usize) -> usize {
        // SAFETY: only a thread that is attached has a trace.
        unsafe {
            self.weight.with(|weight| {
                *weight += more;
                *weight
            })
        }
    }

    fn is_heavy(&self) -> bool {
        self.weigh(0) > MAX_WEIGHT
    }

    #[inline(always)]
    pub(super) fn create<'py>(trace: &Bound<'py, Self>, fields: Standin) -> PyResult<Bound<'py, Standin>> {
        let is_index = fields.is_scalar && fields.expr.as_ref().is_some_and(|expr| expr.dtype().is_integer());
        // SAFETY: the trace is alive, and no Python code runs until this has been used.
        let this = unsafe { &*peek(trace, std::ptr::from_ref) };
        let kind = this.kinds[usize::from(fields.is_scalar) + usize::from(is_index)].as_ptr();
        let registry = if fields.is_pending() { &this.pending } else { &this.settled }.clone();
        this.weigh(usize::from(fields.is_pending()));
        // SAFETY: `new` checked that the class is a stand-in's. Its instances start as zeros, with these fields
        // after the header, as `bare_subclass` checks.
        unsafe {
            let age = this.created.with(|created| std::mem::replace(created, *created + 1));
            let standin = Bound::from_owned_ptr_or_err(trace.py(), ffi::PyType_GenericAlloc(kind.cast(), 0))?;
            let (trace, registration) = (Some(trace.clone().unbind()), Some(registry.add(standin.as_ptr())));
            standin.as_ptr().add(1).cast::<Standin>().write(Standin { trace, registration, age, ..fields });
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
        if peek(trace, Trace::is_heavy) {
            trace.call_method0(intern!(trace.py(), "flush"))?;
        }
        Self::create(
            trace,
            Standin { expr: Some(expr), is_scalar, order, is_own: true, ..Standin::default() },
        )
    }
}

#[pymethods]
impl Trace {
    #[new]
    #[pyo3(signature = (kinds, *others))]
    fn new(kinds: (Py<PyType>, Py<PyType>, Py<PyType>), others: &Bound<'_, PyTuple>) -> PyResult<Self> {
        let kinds: [_; 3] = kinds.into();
        let base = others.py().get_type::<Standin>();
        for kind in &kinds {
            // SAFETY: both are classes.
            if unsafe { ffi::PyType_IsSubtype(kind.as_ptr().cast(), base.as_type_ptr()) } == 0 {
                return Err(PyTypeError::new_err("a trace needs classes of stand-ins"));
            }
        }
        Ok(Trace {
            has_bare_standins: kinds[..2].iter().all(|kind| has_bare_instances(kind.bind(others.py()))),
            kinds,
            settled: Registry::default(),
            created: Locked::default(),
            pending: Registry::default(),
            weight: Locked::default(),
            elements: Locked::default(),
            tape: Locked::default(),
            exposed: Vec::new(),
            copies: FxHashMap::default(),
            readers: Vec::new(),
            opened: None,
            largest: 0,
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
        operands::apply(slf, function, &values.iter().collect::<SmallVec<[_; MAX_PARAMS]>>(), false)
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
    pub(super) fn hold<'py>(slf: &Bound<'py, Self>, array: Py<PyAny>) -> PyResult<Bound<'py, Standin>> {
        Self::create(slf, Standin { array: Some(array), ..Standin::default() })
    }

    /// The real arguments of a call whose first `count` have their elements, or are a list of such; else None.
    fn in_memory<'py>(
        slf: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: &Bound<'py, PyDict>,
        count: usize,
        takes_list: bool,
    ) -> Option<Bound<'py, PyTuple>> {
        handing::arguments(slf, (args, kwargs), count, takes_list)
    }

    /// Calls a function with no trace running, and gives a stand-in for the scalar or new array that it returns.
    fn call_host<'py>(
        slf: &Bound<'py, Self>,
        function: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        kwargs: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let outer = set_running(None);
        let result = function.call(args, Some(kwargs));
        set_running(outer);
        handing::adopt(slf, result?)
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

    /// Calls the function as the running trace, with gates open. With `holds`, its arrays first get stand-ins.
    fn call_open<'py>(
        slf: &Bound<'py, Self>,
        function: &Bound<'py, PyAny>,
        args: Bound<'py, PyTuple>,
        kwargs: &Bound<'py, PyDict>,
        reach: &Reach,
        gates: Bound<'py, PyList>,
        holds: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = slf.py();
        let args = if holds {
            PyTuple::new(py, Self::hold_arguments(slf, args.iter().collect(), reach)?)?
        } else {
            args
        };
        switch_gates(&gates, true)?;
        slf.borrow_mut().opened = Some([gates.unbind()].into_iter().collect());
        let outer = set_running(Some(slf.clone().unbind()));
        let result = function.call(args, Some(kwargs).filter(|it| !it.is_empty()));
        set_running(outer);
        let opened = slf.borrow_mut().opened.take();
        opened.iter().flatten().try_for_each(|gates| switch_gates(gates.bind(py), false))?;
        result
    }

    /// Opens more gates until the function of `call_open` returns. Says whether that is running.
    fn open_gates(slf: &Bound<'_, Self>, gates: Bound<'_, PyList>) -> PyResult<bool> {
        let is_new = slf.borrow().opened.as_ref().map(|opened| !opened.iter().any(|it| it.is(&gates)));
        if is_new == Some(true) {
            switch_gates(&gates, true)?;
            slf.borrow_mut().opened.get_or_insert_default().push(gates.unbind());
        }
        Ok(is_new.is_some())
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
    fn find_readers(slf: &Bound<'_, Self>) {
        Self::build(slf);
        let nodes: Vec<_> = slf.borrow().live(slf.py()).iter().filter_map(Standin::expr).collect();
        let inputs = Listing::new(&nodes).entries.into_iter().map(|entry| entry.expr);
        slf.borrow_mut().readers = inputs.filter(|node| node.tag::<Source>().is_some()).cloned().collect();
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
        Self::build(slf);
        let mut this = slf.borrow_mut();
        let mut pending = this.waiting(slf.py());
        let is_held = |node: &Expr| node.is_symbolic() || (this.holding > 0 && node.varies());
        pending.retain(|standin| !standin.borrow().expr.as_ref().is_some_and(is_held));
        this.weight = Locked::default();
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

    /// Ends the call in the usual case, in which the result is an array, a number or a tuple of them, and no other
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
        let is_simple = |value: &Bound<'py, PyAny>| match value.cast::<Standin>() {
            Ok(standin) => {
                pending.iter().any(|it| it.is(standin)) || elements::memory(slf, standin).is_some()
            }
            Err(_) => elements::is_number(value),
        };
        if returned.len() > MOST_RESULTS
            || !pending.iter().all(is_returned)
            || !returned.iter().all(is_simple)
        {
            return Ok(None);
        }
        slf.borrow_mut().is_open = false;
        if !(pending.is_empty() || Self::run_tape(slf, &pending)?) {
            let nodes: SmallVec<[_; 4]> = pending.iter().filter_map(Standin::expr).collect();
            let orders: SmallVec<[_; 4]> =
                pending.iter().map(|standin| standin.borrow().order.clone()).collect();
            let host = slf.getattr(intern!(py, "host"))?.unbind();
            // SAFETY: no data is given.
            let arrays = unsafe { evaluate(py, &nodes, &orders, &[], Some(&host))? };
            for ((standin, node), array) in pending.iter().zip(&nodes).zip(arrays) {
                slf.borrow().settle(standin, node, array.into_any().unbind());
            }
        }
        let real = |value: &Bound<'py, PyAny>| {
            let Ok(standin) = value.cast::<Standin>().map(Bound::borrow) else { return Ok(value.clone()) };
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

//! Gates: for as long as one is open, the calls of its function go to an interceptor first.
//!
//! A gate changes the function object in place, so every name for it is covered and none is rebound. A Python
//! function has its `__code__` exchanged. A compiled one has its vectorcall pointer (PEP 590) exchanged. A
//! compiled method is a new object at each access, so the entry point in its definition is exchanged. For a
//! function with no such pointer, as f2py makes, the `tp_call` of its type is exchanged.

use std::ffi::{c_int, c_ulong, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{ptr, slice};

use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{self, PyMethodDef, PyObject};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict, PyList, PyTuple, PyType};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use stegun_ops::MAX_PARAMS;

use crate::tracer::{Standin, call_ufunc, is_tracing, sole_receiver};

type Vectorcall =
    unsafe extern "C" fn(*mut PyObject, *const *mut PyObject, usize, *mut PyObject) -> *mut PyObject;

const HAS_VECTORCALL: c_ulong = 1 << 11;
/// The top bit of a vectorcall's count of arguments is a flag.
const COUNT_MASK: usize = usize::MAX >> 1;
/// `tp_vectorcall_offset` follows the header of a type, its name, two sizes and its destructor.
const VECTORCALL_OFFSET_AT: usize = size_of::<ffi::PyVarObject>() + 4 * size_of::<usize>();
/// `tp_call` is the ninth field after that.
const CALL_AT: usize = VECTORCALL_OFFSET_AT + 9 * size_of::<usize>();
/// It means nothing to a function, but with it the interpreter does not bypass a builtin's vectorcall pointer.
const UNSPECIALISED: c_int = ffi::METH_COEXIST;

/// How deep a list is searched. It may hold itself.
const LIST_DEPTH: usize = 4;

/// A word of a function object, and what it holds while the gate is closed and while it is open.
struct Word {
    address: usize,
    values: [usize; 2],
}

enum Switch {
    Words(Vec<Word>),
    Code {
        /// While it is closed, and while it is open.
        codes: [Py<PyAny>; 2],
        attributes: Py<PyDict>,
        /// The open code does not show it.
        signature: Py<PyAny>,
    },
}

#[pyclass(frozen, module = "stegun._core")]
pub(super) struct Gate {
    function: Py<PyAny>,
    switch: Switch,
    /// How many traces, in all threads, need it open.
    users: AtomicUsize,
}

/// A compiled function's own vectorcall pointer, if it has one, its interceptor, whether that is for lists, and
/// the number of its inputs if it is a ufunc.
type Entries = (Option<Vectorcall>, Py<PyAny>, bool, Option<usize>);

/// They are kept for good.
static COMPILED: Mutex<FxHashMap<usize, &'static Entries>> =
    Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The same for the types whose instances are called through `tp_call`.
static CALLABLE_TYPES: Mutex<FxHashMap<usize, &'static (ffi::ternaryfunc, Py<PyAny>)>> =
    Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The same for a class method. There is only one, since its entry point is not told which it is.
static CLASS_METHOD: OnceLock<(ffi::PyCFunctionWithKeywords, Py<PyAny>)> = OnceLock::new();

/// The same for a method of instances.
static METHOD: OnceLock<(ffi::PyCFunctionFastWithKeywords, Py<PyAny>)> = OnceLock::new();

#[pymethods]
impl Gate {
    /// A gate on a Python function, which runs `code` while it is open.
    #[staticmethod]
    fn on_code(function: Bound<'_, PyAny>, code: Py<PyAny>, signature: Py<PyAny>) -> PyResult<Gate> {
        let (codes, attributes) =
            ([function.getattr("__code__")?.unbind(), code], function.getattr("__dict__")?.extract()?);
        let switch = Switch::Code { codes, attributes, signature };
        Ok(Gate { function: function.unbind(), switch, users: AtomicUsize::new(0) })
    }

    /// The one gate on a compiled function. `interceptor(args, kwargs)` sees the calls that are made in a trace
    /// or on a stand-in, and returns `NotImplemented` to let one through.
    #[staticmethod]
    fn on_compiled(function: Bound<'_, PyAny>, interceptor: Py<PyAny>) -> PyResult<Gate> {
        let switch = Switch::Words(words_of(&function, interceptor, false)?);
        Ok(Gate { function: function.unbind(), switch, users: AtomicUsize::new(0) })
    }

    /// One gate on many compiled functions. `interceptor(function, args, kwargs)` sees only the calls that have
    /// a stand-in inside a list or a tuple.
    #[staticmethod]
    fn on_lists(functions: Bound<'_, PyList>, interceptor: Bound<'_, PyAny>) -> PyResult<Gate> {
        let words = functions.iter().map(|function| words_of(&function, interceptor.clone().unbind(), true));
        let switch = Switch::Words(words.collect::<PyResult<Vec<_>>>()?.into_iter().flatten().collect());
        Ok(Gate { function: functions.into_any().unbind(), switch, users: AtomicUsize::new(0) })
    }

    /// The one gate on all the instances of a compiled type, which have no vectorcall pointer.
    /// `interceptor(instance, args, kwargs)` sees the calls that are made in a trace, and returns `NotImplemented`
    /// to let one through.
    #[staticmethod]
    fn on_instances(kind: Bound<'_, PyType>, interceptor: Py<PyAny>) -> PyResult<Gate> {
        let mut types = CALLABLE_TYPES.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: every type has this field, and its place is checked against the slot's own value.
        let (slot, own) = unsafe {
            let slot = kind.as_ptr().byte_add(CALL_AT).cast::<Option<ffi::ternaryfunc>>();
            let stated = ffi::PyType_GetSlot(kind.as_type_ptr(), ffi::Py_tp_call);
            (slot, slot.read().filter(|&own| own as usize == stated.addr()))
        };
        let Some(own) = own.filter(|_| !types.contains_key(&kind.as_ptr().addr())) else {
            return Err(PyTypeError::new_err("this type has a gate already, or cannot have one"));
        };
        types.insert(kind.as_ptr().addr(), Box::leak(Box::new((own, interceptor))));
        std::mem::forget(kind.clone());
        let values = [own, intercept_instance].map(|entry| entry as usize);
        let switch = Switch::Words(vec![Word { address: slot.expose_provenance(), values }]);
        Ok(Gate { function: kind.into_any().unbind(), switch, users: AtomicUsize::new(0) })
    }

    /// The one gate on a compiled class method that takes a tuple and a dict. `interceptor(cls, args, kwargs)`
    /// sees the calls that are made in a trace, and returns `NotImplemented` to let one through.
    #[staticmethod]
    fn on_class_method(method: Bound<'_, PyCFunction>, interceptor: Py<PyAny>) -> PyResult<Gate> {
        const CONVENTION: c_int = ffi::METH_CLASS | ffi::METH_VARARGS | ffi::METH_KEYWORDS;
        // SAFETY: the first field of a builtin function is its definition. Its flags are checked before any call.
        let (slot, own, flags) = unsafe {
            let definition = method.as_ptr().add(1).cast::<*mut PyMethodDef>().read();
            let slot = &raw mut (*definition).ml_meth;
            (slot, (*slot).PyCFunctionWithKeywords, (*definition).ml_flags)
        };
        if flags & CONVENTION != CONVENTION || CLASS_METHOD.set((own, interceptor)).is_err() {
            return Err(PyTypeError::new_err("this method cannot have a gate"));
        }
        let values = [own, intercept_class_method].map(|entry| entry as usize);
        let switch = Switch::Words(vec![Word { address: slot.expose_provenance(), values }]);
        Ok(Gate { function: method.into_any().unbind(), switch, users: AtomicUsize::new(0) })
    }

    /// The one gate on a compiled method, for every instance. `interceptor(instance, args, kwargs)` sees only the
    /// calls whose first argument is a list or a tuple with a stand-in.
    #[staticmethod]
    fn on_method(method: Bound<'_, PyCFunction>, interceptor: Py<PyAny>) -> PyResult<Gate> {
        const CONVENTION: c_int = ffi::METH_FASTCALL | ffi::METH_KEYWORDS;
        // SAFETY: as above.
        let (slot, own, flags) = unsafe {
            let definition = method.as_ptr().add(1).cast::<*mut PyMethodDef>().read();
            let slot = &raw mut (*definition).ml_meth;
            (slot, (*slot).PyCFunctionFastWithKeywords, (*definition).ml_flags)
        };
        if flags != CONVENTION || METHOD.set((own, interceptor)).is_err() {
            return Err(PyTypeError::new_err("this method cannot have a gate"));
        }
        let values = [own, intercept_method].map(|entry| entry as usize);
        let switch = Switch::Words(vec![Word { address: slot.expose_provenance(), values }]);
        Ok(Gate { function: method.into_any().unbind(), switch, users: AtomicUsize::new(0) })
    }
}

/// Registers a compiled function, and gives the words that send its calls to [`intercept`].
fn words_of(function: &Bound<'_, PyAny>, interceptor: Py<PyAny>, is_for_lists: bool) -> PyResult<Vec<Word>> {
    let object = function.as_ptr();
    let inputs = is_for_lists.then(|| function.getattr("nin").ok()?.extract().ok()).flatten();
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: a type with this flag says where its instances keep the pointer. The first field of a builtin
    // function is its definition, which in a method follows its class and two names.
    let words = unsafe {
        let kind = ffi::Py_TYPE(object);
        let slot = (ffi::PyType_GetFlags(kind) & HAS_VECTORCALL != 0).then(|| {
            let offset = kind.byte_add(VECTORCALL_OFFSET_AT).cast::<isize>().read();
            object.byte_offset(offset).cast::<Option<Vectorcall>>()
        });
        // With no pointer of its own it is reached through `tp_call`, and Cython's would go back to the gate.
        let is_cythons = function.get_type().name()? == "cython_function_or_method";
        let is_free = !compiled.contains_key(&object.addr());
        let Some(slot) = slot.filter(|slot| is_free && !(is_cythons && slot.read().is_none())) else {
            return Err(PyTypeError::new_err("this function has a gate already, or cannot have one"));
        };
        let own = slot.read();
        compiled.insert(object.addr(), Box::leak(Box::new((own, interceptor, is_for_lists, inputs))));
        let values = [own.map_or(0, |own| own as usize), intercept as Vectorcall as usize];
        let mut words = vec![Word { address: slot.expose_provenance(), values }];
        let is_method = kind == &raw mut ffi::PyMethodDescr_Type;
        if is_method || function.is_exact_instance_of::<PyCFunction>() {
            let slot = object.add(1).cast::<*mut PyMethodDef>().add(if is_method { 3 } else { 0 });
            let mut copy = slot.read().read();
            copy.ml_flags |= UNSPECIALISED;
            let values = [slot.read(), Box::into_raw(Box::new(copy))].map(|it| it.expose_provenance());
            words.push(Word { address: slot.expose_provenance(), values });
        }
        words
    };
    // The table is keyed by the function's address, which must never be another object's.
    std::mem::forget(function.clone());
    Ok(words)
}

/// Whether a value is a list or a tuple with a stand-in, at most `depth` levels down.
fn lists_standin(value: &Bound<'_, PyAny>, depth: usize) -> bool {
    let is_found =
        |item: Bound<'_, PyAny>| item.is_instance_of::<Standin>() || lists_standin(&item, depth - 1);
    depth > 0
        && (value.cast_exact::<PyList>().is_ok_and(|list| list.iter().any(is_found))
            || value.cast_exact::<PyTuple>().is_ok_and(|tuple| tuple.iter().any(is_found)))
}

impl Gate {
    fn set(&self, py: Python<'_>, is_open: bool) -> PyResult<()> {
        match &self.switch {
            Switch::Words(words) => {
                for Word { address, values } in words {
                    // SAFETY: the word is in the function, which is alive, and either value is valid there.
                    unsafe {
                        ptr::with_exposed_provenance_mut::<usize>(*address)
                            .write(values[usize::from(is_open)])
                    };
                }
                Ok(())
            }
            Switch::Code { codes, attributes, signature } => {
                self.function.bind(py).setattr(intern!(py, "__code__"), &codes[usize::from(is_open)])?;
                let (attributes, name) = (attributes.bind(py), intern!(py, "__signature__"));
                match is_open {
                    _ if signature.is_none(py) => Ok(()),
                    true => attributes.set_item(name, signature),
                    false => attributes.del_item(name),
                }
            }
        }
    }
}

/// Opens the gates for one more trace, or closes those that no other trace needs.
#[pyfunction]
pub(crate) fn switch_gates(gates: &Bound<'_, PyList>, is_open: bool) -> PyResult<()> {
    for gate in gates {
        let gate = gate.cast_exact::<Gate>()?.get();
        // The interpreter's lock makes this one step.
        let others = gate.users.load(Relaxed) - usize::from(!is_open);
        gate.users.store(others + usize::from(is_open), Relaxed);
        if others == 0 {
            gate.set(gates.py(), is_open)?;
        }
    }
    Ok(())
}

/// # Safety
/// It is called by the vectorcall protocol, on a function of `COMPILED`.
unsafe extern "C" fn intercept(
    function: *mut PyObject,
    arguments: *const *mut PyObject,
    flagged_count: usize,
    keywords: *mut PyObject,
) -> *mut PyObject {
    let (own, interceptor, is_for_lists, inputs) =
        COMPILED.lock().unwrap_or_else(PoisonError::into_inner)[&function.addr()];
    // SAFETY: the thread is attached. The positional arguments are followed by a value for each keyword.
    unsafe {
        let py = Python::assume_attached();
        let count = flagged_count & COUNT_MASK;
        let names =
            Bound::from_borrowed_ptr_or_opt(py, keywords).map(|it| it.cast_into_unchecked::<PyTuple>());
        let total = count + names.as_ref().map_or(0, |names| names.len());
        let pointers = if total == 0 { &[] } else { slice::from_raw_parts(arguments, total) };
        let values = pointers.iter().map(|&value| Borrowed::from_ptr(py, value));
        let packed = || {
            let named = PyDict::new(py);
            for (name, value) in names.iter().flatten().zip(values.clone().skip(count)) {
                named.set_item(name, value)?;
            }
            PyResult::Ok((PyTuple::new(py, values.clone().take(count))?, named))
        };
        let guarded = |call: &dyn Fn() -> PyResult<*mut PyObject>| {
            Python::attach(|_| call().map_err(|error| error.restore(py)).unwrap_or(ptr::null_mut()))
        };
        // NumPy's dispatch would come to the same, at several times the cost of tracing the call.
        if *inputs == Some(total)
            && names.is_none()
            && let Some(standin) = sole_receiver(values.clone())
        {
            let operands: SmallVec<[_; MAX_PARAMS]> = values.clone().map(Borrowed::to_owned).collect();
            let ufunc = Borrowed::from_ptr(py, function);
            return guarded(&|| Ok(call_ufunc(&standin, &ufunc, &operands)?.into_ptr()));
        }
        let is_asked = match is_for_lists {
            true => is_tracing() && values.clone().any(|value| lists_standin(&value, LIST_DEPTH)),
            false => is_tracing() || values.clone().any(|value| value.is_instance_of::<Standin>()),
        };
        let ask = || match packed()? {
            (args, kwargs) if *is_for_lists => {
                interceptor.call1(py, (Borrowed::from_ptr(py, function), args, kwargs))
            }
            call => interceptor.call1(py, call),
        };
        if is_asked {
            match guarded(&|| Ok(ask()?.into_ptr())) {
                result if result == ffi::Py_NotImplemented() => ffi::Py_DecRef(result),
                result => return result,
            }
        }
        if let Some(own) = own {
            return own(function, arguments, flagged_count, keywords);
        }
        let call = ffi::PyType_GetSlot(ffi::Py_TYPE(function), ffi::Py_tp_call);
        let call = std::mem::transmute::<*mut c_void, ffi::ternaryfunc>(call);
        guarded(&|| packed().map(|(positional, named)| call(function, positional.as_ptr(), named.as_ptr())))
    }
}

/// # Safety
/// It is called in place of the `tp_call` of one of `CALLABLE_TYPES`.
unsafe extern "C" fn intercept_instance(
    function: *mut PyObject,
    arguments: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: the thread is attached, and only the keywords can be null.
    unsafe {
        // A subclass that is made while the gate is open inherits this entry point.
        let base = |&kind: &_| Some(ffi::PyType_GetSlot(kind, ffi::Py_tp_base).cast());
        let mut kinds = std::iter::successors(Some(ffi::Py_TYPE(function)), base);
        let types = CALLABLE_TYPES.lock().unwrap_or_else(PoisonError::into_inner);
        let (own, interceptor) =
            *kinds.find_map(|kind| types.get(&kind.addr())).expect("a base has the gate");
        drop(types);
        ask_or_call(interceptor, *own, function, arguments, keywords)
    }
}

/// # Safety
/// It is called in place of the entry point in `CLASS_METHOD`.
unsafe extern "C" fn intercept_class_method(
    class: *mut PyObject,
    arguments: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    let (own, interceptor) = CLASS_METHOD.wait();
    // SAFETY: the caller's promise.
    unsafe { ask_or_call(interceptor, *own, class, arguments, keywords) }
}

/// In a trace, the interceptor's answer. Otherwise, or if that is `NotImplemented`, the function's own.
///
/// # Safety
/// The thread is attached, and the pointers are the arguments of `own`. Only the keywords can be null.
unsafe fn ask_or_call(
    interceptor: &Py<PyAny>,
    own: ffi::ternaryfunc,
    first: *mut PyObject,
    arguments: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: the caller's promise.
    unsafe {
        let ask = |py: Python<'_>| {
            let [first, arguments] = [first, arguments].map(|it| Borrowed::from_ptr(py, it));
            let named =
                Bound::from_borrowed_ptr_or_opt(py, keywords).unwrap_or_else(|| PyDict::new(py).into_any());
            let answer = interceptor.call1(py, (first, arguments, named));
            answer.map(Py::into_ptr).map_err(|error| error.restore(py)).unwrap_or(ptr::null_mut())
        };
        match is_tracing().then(|| Python::attach(ask)) {
            Some(result) if result == ffi::Py_NotImplemented() => ffi::Py_DecRef(result),
            Some(result) => return result,
            None => {}
        }
        own(first, arguments, keywords)
    }
}

/// # Safety
/// It is called in place of the entry point in `METHOD`.
unsafe extern "C" fn intercept_method(
    instance: *mut PyObject,
    arguments: *const *mut PyObject,
    count: ffi::Py_ssize_t,
    keywords: *mut PyObject,
) -> *mut PyObject {
    let (own, interceptor) = METHOD.wait();
    // SAFETY: the thread is attached. The positional arguments are followed by a value for each keyword.
    unsafe {
        let py = Python::assume_attached();
        let value = |at: usize| Borrowed::from_ptr(py, *arguments.add(at));
        let ask = || {
            let named = PyDict::new(py);
            if let Some(names) = Bound::from_borrowed_ptr_or_opt(py, keywords) {
                for (at, name) in (count as usize..).zip(names.cast_into_unchecked::<PyTuple>()) {
                    named.set_item(name, value(at))?;
                }
            }
            let positional = PyTuple::new(py, (0..count as usize).map(value))?;
            interceptor.call1(py, (Borrowed::from_ptr(py, instance), positional, named)).map(Py::into_ptr)
        };
        if is_tracing() && count > 0 && lists_standin(&value(0), LIST_DEPTH) {
            match Python::attach(|_| ask().map_err(|error| error.restore(py))).unwrap_or(ptr::null_mut()) {
                result if result == ffi::Py_NotImplemented() => ffi::Py_DecRef(result),
                result => return result,
            }
        }
        own(instance, arguments, count, keywords)
    }
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Gate>()?;
    module.add_function(wrap_pyfunction!(switch_gates, module)?)
}

//! What a function can reach: its closure, the globals that its code names, and whatever those hold.
//!
//! This is the walk. `stegun.core.reach` gives each kind of object its role, and acts on the findings.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyDict, PyModule, PyString, PyTuple, PyType};
use pyo3::{ffi, intern};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tracer::{extent, overlap};

/// The most objects to visit that are the user's, beyond which the findings are in doubt.
const USERS_OBJECTS: usize = 4096;
/// The table of roles keeps its keys alive, so it is emptied at this size.
const MAX_ROLES: usize = 4096;

/// What it means to meet a code object, a module, a class, a builtin function, or an instance of a class.
#[derive(FromPyObject)]
struct Role {
    /// Whether to go on into what it holds.
    is_entered: bool,
    /// Whether it is, or brings in, the code of a library that may not know stand-ins.
    is_library: bool,
    /// Whether it is, or brings in, a function that has a gate.
    is_gated: bool,
    /// Whether it can reach objects in ways that this walk cannot follow.
    is_opaque: bool,
    /// Whether it is to be listed in `notable`.
    is_notable: bool,
    /// Names to look up in every namespace that is met.
    names: Vec<Py<PyString>>,
}

/// Walks from roots, and remembers the role of each kind of object.
#[pyclass(frozen, module = "stegun._core")]
struct Surveyor {
    /// Called with an object, and whether the role is that of its instances.
    role_of: Py<PyAny>,
    function_type: Py<PyType>,
    roles: Mutex<FxHashMap<(usize, bool), Known>>,
}

/// A role, and its object, whose address is the key.
type Known = (Arc<Role>, Py<PyAny>);

/// The findings of one walk.
#[pyclass(frozen, module = "stegun._core")]
#[derive(Default)]
pub(crate) struct Reach {
    #[pyo3(get)]
    meets_library: bool,
    #[pyo3(get)]
    meets_gates: bool,
    /// Whether the function may reach objects that were not visited.
    #[pyo3(get)]
    is_in_doubt: bool,
    /// Whether some of what a library's objects hold was not visited.
    is_partial: bool,
    #[pyo3(get)]
    notable: Vec<Py<PyAny>>,
    /// The objects that hold one of those that were sought.
    #[pyo3(get)]
    holders: Vec<Py<PyAny>>,
    visited: FxHashSet<usize>,
    memory: Vec<Range<usize>>,
}

#[pymethods]
impl Reach {
    /// Whether the function may have another way to the array's memory.
    pub fn overlaps(&self, array: &Bound<'_, PyUntypedArray>) -> bool {
        let own = extent(array);
        self.is_in_doubt || self.is_partial || self.memory.iter().any(|it| overlap(it, &own))
    }

    /// Whether the function may have another way to the object.
    fn includes(&self, value: &Bound<'_, PyAny>) -> bool {
        self.is_in_doubt || self.visited.contains(&value.as_ptr().addr())
    }
}

type Object<'py> = Bound<'py, PyAny>;

struct Walk<'a, 'py> {
    surveyor: &'a Surveyor,
    reach: Reach,
    sought: &'a [usize],
    /// What is still to be visited: the user's objects, and those inside a library's.
    queues: [Vec<Object<'py>>; 2],
    /// Kept alive, so that no address in `visited` is reused.
    done: Vec<Object<'py>>,
    names: Vec<Bound<'py, PyString>>,
    /// Each with the number of names that have been looked up in it.
    namespaces: Vec<(Object<'py>, Bound<'py, PyDict>, usize)>,
}

#[pymethods]
impl Surveyor {
    #[new]
    fn new(role_of: Py<PyAny>, function_type: Py<PyType>) -> Self {
        Surveyor { role_of, function_type, roles: Mutex::default() }
    }

    /// Walks from the roots, through at most `library_objects` that a library's objects hold. `sought` has the
    /// ids of the objects whose holders are wanted.
    #[pyo3(signature = (roots, library_objects, sought = Vec::new()))]
    fn survey(
        &self,
        roots: &Bound<'_, PyTuple>,
        library_objects: usize,
        mut sought: Vec<usize>,
    ) -> PyResult<Reach> {
        sought.sort_unstable();
        let mut walk = Walk {
            surveyor: self,
            reach: Reach::default(),
            sought: &sought,
            queues: [Vec::with_capacity(8), Vec::new()],
            done: Vec::with_capacity(16),
            names: Vec::with_capacity(16),
            namespaces: Vec::new(),
        };
        walk.queues[0].extend(roots);
        walk.reach.visited.reserve(28);
        walk.reach.is_in_doubt |= !walk.drain(false, USERS_OBJECTS)?;
        walk.reach.is_partial |= !walk.drain(true, library_objects)?;
        Ok(walk.reach)
    }

    /// Forgets the roles, which have changed.
    fn forget(&self) {
        let forgotten = std::mem::take(&mut *self.roles.lock().unwrap_or_else(PoisonError::into_inner));
        drop(forgotten);
    }
}

impl Surveyor {
    fn role(&self, object: &Object<'_>, of_instances: bool) -> PyResult<Arc<Role>> {
        // No Python code runs under the lock.
        let roles = || self.roles.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (object.as_ptr().addr(), of_instances);
        if let Some((role, _)) = roles().get(&key) {
            return Ok(role.clone());
        }
        let role = Arc::new(self.role_of.bind(object.py()).call1((object, of_instances))?.extract::<Role>()?);
        if roles().len() >= MAX_ROLES {
            self.forget();
        }
        let replaced = roles().insert(key, (role.clone(), object.clone().unbind()));
        drop(replaced);
        Ok(role)
    }
}

impl<'py> Walk<'_, 'py> {
    /// Visits a queue until it is empty, and says whether that took no more than `budget` objects.
    fn drain(&mut self, is_inside: bool, mut budget: usize) -> PyResult<bool> {
        loop {
            let queued = self.queues[usize::from(is_inside)].pop();
            let Some(object) = queued.or_else(|| if is_inside { self.queues[0].pop() } else { None }) else {
                if self.look_up_names()? { continue } else { return Ok(true) }
            };
            if budget == 0 {
                return Ok(false);
            }
            budget -= 1;
            if self.reach.visited.insert(object.as_ptr().addr()) {
                self.visit(&object, is_inside)?;
                self.done.push(object);
            }
        }
    }

    /// Looks up the names that are new to each namespace, and says whether there were any.
    fn look_up_names(&mut self) -> PyResult<bool> {
        let mut has_news = false;
        for (owner, namespace, known) in &mut self.namespaces {
            for name in &self.names[std::mem::replace(known, self.names.len())..] {
                if let Some(value) = namespace.get_item(name)? {
                    if self.sought.binary_search(&value.as_ptr().addr()).is_ok() {
                        self.reach.holders.push(owner.clone().unbind());
                    }
                    self.queues[0].push(value);
                    has_news = true;
                }
            }
        }
        Ok(has_news)
    }

    fn add_namespace(&mut self, owner: &Object<'py>, namespace: Object<'py>) {
        if let Ok(namespace) = namespace.cast_into::<PyDict>()
            && !self.namespaces.iter().any(|(_, known, _)| known.is(&namespace))
        {
            self.namespaces.push((owner.clone(), namespace, 0));
        }
    }

    fn visit(&mut self, object: &Object<'py>, is_inside: bool) -> PyResult<()> {
        let py = object.py();
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            self.reach.memory.push(extent(array));
            self.reach.is_partial |= !is_inside && array.dtype().has_object();
        }
        let is_function = object.get_type().is(&self.surveyor.function_type);
        let is_namespace = object.is_instance_of::<PyModule>() || object.is_instance_of::<PyType>();
        let role = if is_function {
            self.surveyor.role(&object.getattr(intern!(py, "__code__"))?, false)?
        } else if is_namespace || (object.is_instance_of::<PyCFunction>() && !is_bound(object)) {
            self.surveyor.role(object, false)?
        } else {
            self.surveyor.role(object.get_type().as_any(), true)?
        };
        if !is_inside {
            self.reach.meets_library |= role.is_library;
            self.reach.meets_gates |= role.is_gated;
            self.reach.is_in_doubt |= role.is_opaque;
            if role.is_notable {
                self.reach.notable.push(object.clone().unbind());
            }
        }
        for name in role.names.iter().map(|name| name.bind(py)) {
            if self.reach.visited.insert(name.as_ptr().addr() + 1) {
                self.names.push(name.clone());
            }
        }

        if is_function {
            if role.is_entered {
                let scope = object.getattr(intern!(py, "__globals__"))?;
                self.add_namespace(&scope, scope.clone());
            }
            // Even a library's function may hold the user's, as a decorator's does.
            let own =
                [intern!(py, "__closure__"), intern!(py, "__defaults__"), intern!(py, "__kwdefaults__")];
            for name in &own[..if role.is_entered { 3 } else { 1 }] {
                let held = object.getattr(*name)?;
                if !held.is_none() {
                    self.queues[usize::from(is_inside)].push(held);
                }
            }
            if role.is_entered {
                self.queues[usize::from(is_inside)].push(object.getattr(intern!(py, "__dict__"))?);
            }
        } else if role.is_entered && object.is_instance_of::<PyModule>() {
            let scope = object.getattr(intern!(py, "__dict__"))?;
            self.add_namespace(&scope, scope.clone());
        } else if role.is_entered && is_namespace {
            // `__dict__` is a proxy, and the dict is all that this holds.
            referents(&object.getattr(intern!(py, "__dict__"))?)
                .into_iter()
                .for_each(|it| self.add_namespace(object, it));
            self.queues[usize::from(is_inside)].push(object.getattr(intern!(py, "__bases__"))?);
        } else if role.is_entered {
            let held = referents(object);
            if held.iter().any(|it| self.sought.binary_search(&it.as_ptr().addr()).is_ok()) {
                self.reach.holders.push(object.clone().unbind());
            }
            self.queues[usize::from(is_inside || role.is_library)].extend(held);
        }
        Ok(())
    }
}

/// Whether a builtin function is a method, such as the `append` of one list.
fn is_bound(function: &Object<'_>) -> bool {
    let owner = function.getattr(intern!(function.py(), "__self__"));
    owner.is_ok_and(|owner| !owner.is_none() && !owner.is_instance_of::<PyModule>())
}

/// What an object that is not a class holds, as `gc.get_referents` finds it, up to more than any walk visits.
fn referents<'py>(object: &Object<'py>) -> Vec<Object<'py>> {
    const MOST: usize = 1 << 16;
    unsafe extern "C" fn collect(held: *mut ffi::PyObject, found: *mut c_void) -> c_int {
        // SAFETY: this is the list below, and the object is alive.
        unsafe {
            let found = &mut *found.cast::<Vec<Object>>();
            // Numbers hold nothing, and long lists of them are common.
            if ffi::PyFloat_CheckExact(held) == 0 && ffi::PyLong_CheckExact(held) == 0 {
                found.push(Bound::from_borrowed_ptr(Python::assume_attached(), held));
            }
            c_int::from(found.len() > MOST)
        }
    }
    let mut found = Vec::new();
    // SAFETY: a type with this flag has that slot, which only reads.
    unsafe {
        let kind = ffi::Py_TYPE(object.as_ptr());
        if ffi::PyType_GetFlags(kind) & ffi::Py_TPFLAGS_HAVE_GC != 0 {
            let slot = ffi::PyType_GetSlot(kind, ffi::Py_tp_traverse);
            if let Some(traverse) = std::mem::transmute::<*mut c_void, Option<ffi::traverseproc>>(slot) {
                traverse(object.as_ptr(), collect, (&raw mut found).cast());
            }
        }
    }
    found
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Surveyor>()?;
    module.add_class::<Reach>()
}

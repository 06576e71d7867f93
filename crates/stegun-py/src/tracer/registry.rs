//! The stand-ins of a trace that are alive. Weak references would do, at a good part of the cost of an op.

use std::ptr::with_exposed_provenance_mut;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::ffi;
use pyo3::prelude::*;
use smallvec::SmallVec;

use super::standin::Standin;

#[derive(Default)]
struct Slots {
    /// The address of a stand-in, or 0.
    addresses: SmallVec<[usize; 24]>,
    free: SmallVec<[u32; 24]>,
}

#[derive(Clone, Default)]
pub(super) struct Registry(Arc<Mutex<Slots>>);

/// A stand-in's slot in a registry, which it gives up when it is dropped.
pub(super) struct Registration(Registry, u32);

impl Drop for Registration {
    fn drop(&mut self) {
        let mut slots = self.0.slots();
        slots.addresses[self.1 as usize] = 0;
        slots.free.push(self.1);
    }
}

impl Registry {
    /// No Python code runs under the lock.
    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The result must be kept in that stand-in.
    pub fn add(&self, standin: *mut ffi::PyObject) -> Registration {
        let mut slots = self.slots();
        let slot = slots.free.pop().unwrap_or_else(|| {
            slots.addresses.push(0);
            slots.addresses.len() as u32 - 1
        });
        slots.addresses[slot as usize] = standin.expose_provenance();
        Registration(self.clone(), slot)
    }

    pub fn members<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, Standin>> {
        let slots = self.slots();
        let objects =
            slots.addresses.iter().filter(|&&at| at != 0).map(|&at| with_exposed_provenance_mut(at));
        // SAFETY: a stand-in is in its slot until its fields are dropped. One that is being destroyed has no references.
        unsafe {
            let alive = objects.filter(|&object| ffi::Py_REFCNT(object) > 0);
            alive.map(|object| Bound::from_borrowed_ptr(py, object).cast_into_unchecked()).collect()
        }
    }
}

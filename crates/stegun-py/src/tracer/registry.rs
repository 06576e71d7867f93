//! The stand-ins of a trace that are alive. Weak references would do, at a good part of the cost of an op.

use std::ptr::with_exposed_provenance_mut;
use std::rc::Rc;

use pyo3::ffi;
use pyo3::prelude::*;
use smallvec::SmallVec;

use super::locked::Locked;
use super::standin::Standin;

#[derive(Default)]
struct Slots {
    /// The address of a stand-in, or 0.
    addresses: SmallVec<[usize; 24]>,
    free: SmallVec<[u32; 24]>,
}

#[derive(Clone, Default)]
pub(super) struct Registry(Rc<Locked<Slots>>);

// SAFETY: only the fields of Python's objects hold one, so the interpreter's lock guards its count too.
unsafe impl Send for Registry {}
// SAFETY: as above.
unsafe impl Sync for Registry {}

/// A stand-in's slot in a registry, which it gives up when it is dropped.
pub(super) struct Registration(Registry, u32);

impl Registration {
    pub fn slot(&self) -> u32 {
        self.1
    }
}

impl Drop for Registration {
    #[inline]
    fn drop(&mut self) {
        self.0.with(|slots| {
            slots.addresses[self.1 as usize] = 0;
            slots.free.push(self.1);
        });
    }
}

impl Registry {
    fn with<R>(&self, work: impl FnOnce(&mut Slots) -> R) -> R {
        // SAFETY: only the fields of Python's objects hold a registry, and no work in this file runs Python code.
        unsafe { self.0.with(work) }
    }

    /// The result must be kept in that stand-in.
    #[inline]
    pub fn add(self, standin: *mut ffi::PyObject) -> Registration {
        let slot = self.with(|slots| {
            let slot = slots.free.pop().unwrap_or_else(|| {
                slots.addresses.push(0);
                slots.addresses.len() as u32 - 1
            });
            slots.addresses[slot as usize] = standin.expose_provenance();
            slot
        });
        Registration(self, slot)
    }

    pub fn is_empty(&self) -> bool {
        self.with(|slots| slots.addresses.len() == slots.free.len())
    }

    pub fn members<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, Standin>> {
        (0..self.with(|slots| slots.addresses.len() as u32)).filter_map(|slot| self.get(py, slot)).collect()
    }

    #[inline]
    pub fn get<'py>(&self, py: Python<'py>, slot: u32) -> Option<Bound<'py, Standin>> {
        let object: *mut ffi::PyObject =
            with_exposed_provenance_mut(self.with(|slots| slots.addresses[slot as usize]));
        // SAFETY: a stand-in is in its slot until its fields are dropped. One that is being destroyed has no references.
        unsafe {
            (!object.is_null() && ffi::Py_REFCNT(object) > 0)
                .then(|| Bound::from_borrowed_ptr(py, object).cast_into_unchecked())
        }
    }
}

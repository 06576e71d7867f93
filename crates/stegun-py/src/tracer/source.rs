//! The memory that an input node reads: a NumPy array's, or another library's on any device.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use stegun_graph::{Expr, Strides};
use stegun_ops::DType;

use super::arrays::address;
use super::expr::raise;

struct Place {
    /// What keeps the memory alive.
    owner: Py<PyAny>,
    address: usize,
    /// In bytes.
    strides: Strides,
}

/// The tag of an input that reads memory in place.
pub(super) struct Source(Mutex<Place>);

impl Source {
    pub fn node(
        owner: &Bound<'_, PyAny>,
        address: usize,
        dtype: DType,
        shape: &[usize],
        strides: &[isize],
    ) -> PyResult<Expr> {
        let place = Place { owner: owner.clone().unbind(), address, strides: Strides::from_slice(strides) };
        Expr::input(Source(Mutex::new(place)), dtype, shape).map_err(raise)
    }

    /// Whether a node reads just this array, as it now is.
    pub fn reads(node: &Expr, array: &Bound<'_, PyUntypedArray>, dtype: DType) -> bool {
        let is_there = |place: MutexGuard<Place>| {
            place.address == address(array).addr() && *place.strides == *array.strides()
        };
        (node.dtype(), node.shape()) == (dtype, array.shape())
            && node.tag().map(Source::place).is_some_and(is_there)
    }

    fn place(&self) -> MutexGuard<'_, Place> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn owner(&self, py: Python<'_>) -> Py<PyAny> {
        self.place().owner.clone_ref(py)
    }

    pub fn address(&self) -> usize {
        self.place().address
    }

    pub fn strides(&self) -> Strides {
        self.place().strides.clone()
    }

    /// Reads the memory of `other` from now on, which has the same dtype and shape.
    pub fn redirect(&self, py: Python<'_>, other: &Source) {
        let place = Place { owner: other.owner(py), address: other.address(), strides: other.strides() };
        // Dropping the former owner can run Python code, which must not find the lock held.
        let former = std::mem::replace(&mut *self.place(), place);
        drop(former);
    }
}

/// The addresses that the elements of an array lie among.
pub(super) fn span(first: usize, element_bytes: usize, shape: &[usize], strides: &[isize]) -> Range<usize> {
    let (mut start, mut end) = (first, first.wrapping_add(element_bytes));
    for (&length, &stride) in shape.iter().zip(strides) {
        let side = if stride < 0 { &mut start } else { &mut end };
        *side = side.wrapping_add_signed(stride.wrapping_mul(length as isize - 1));
    }
    if shape.contains(&0) { 0..0 } else { start..end }
}

/// The addresses that a node reads in place.
pub(super) fn extent_of(node: &Expr) -> Range<usize> {
    let place = node.tag().map(Source::place);
    place.map_or(0..0, |place| span(place.address, node.dtype().size(), node.shape(), &place.strides))
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

//! How a trace reads an array: in place, or through a copy if other code may write to it.

use std::ops::Range;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use stegun_graph::Expr;
use stegun_ops::DType;

use super::{MAX_EXPOSED, Trace};
use crate::tracer::arrays::{SMALL_BYTES, address, borrow, extent, is_copy_of, is_swapped, snapshot};
use crate::tracer::locked::peek;
use crate::tracer::source::{Source, overlap};

impl Trace {
    pub(super) fn is_range_exposed(&self, range: &Range<usize>) -> bool {
        self.exposed.len() > MAX_EXPOSED || self.exposed.iter().any(|it| overlap(it, range))
    }

    pub(super) fn expose_range(&mut self, range: Range<usize>) {
        let is_known = self.exposed.iter().any(|it| it.start <= range.start && range.end <= it.end);
        if !is_known && self.exposed.len() <= MAX_EXPOSED {
            self.exposed.push(range);
        }
    }

    /// A node with the present value of an array that may change before the graph has read it.
    pub(in crate::tracer) fn snapshot(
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
        this.weigh(copied / 1024);
        let former = (copied > 0).then(|| this.copies.insert(key, copy.clone()));
        drop((this, former));
        Ok(copy)
    }

    /// The node for a stand-in's memory, and whether that reads it in place, as `known` did if it was made before.
    pub(in crate::tracer) fn read(
        trace: &Bound<'_, Self>,
        array: &Bound<'_, PyUntypedArray>,
        dtype: DType,
        known: Option<Expr>,
    ) -> PyResult<(Expr, bool)> {
        let is_small = array.len() * dtype.size() <= SMALL_BYTES;
        let is_exposed =
            || !peek(trace, |it| it.exposed.is_empty()) && trace.borrow().is_range_exposed(&extent(array));
        if is_small || is_swapped(array) || is_exposed() {
            return Ok((Self::snapshot(trace, array, dtype)?, false));
        }
        if let Some(node) = known.filter(|node| Source::reads(node, array, dtype)) {
            return Ok((node, true));
        }
        let node = borrow(array, dtype)?;
        trace.borrow_mut().add_reader(&node);
        Ok((node, true))
    }

    pub(super) fn add_reader(&mut self, node: &Expr) {
        if self.holding > 0 {
            self.readers.push(node.clone());
        }
    }
}

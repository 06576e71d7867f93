//! Attribute lookup on a module whose names are swapped, which a traced function does before every call.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

/// Passes for a module. An attribute of a type that `swappers` maps to None is returned as it is, and any
/// other goes through `swap(value, module)`.
#[pyclass(subclass, frozen, name = "ModuleBase", module = "stegun._core")]
pub(super) struct Module {
    #[pyo3(get, name = "_original")]
    original: Py<PyAny>,
    swappers: Py<PyDict>,
    swap: Py<PyAny>,
}

#[pymethods]
impl Module {
    #[new]
    fn new(original: Py<PyAny>, swappers: Py<PyDict>, swap: Py<PyAny>) -> Self {
        Module { original, swappers, swap }
    }

    fn __getattribute__<'py>(&self, name: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
        let py = name.py();
        let value = self.original.bind(py).getattr(name)?;
        if self.swappers.bind(py).get_item(value.get_type())?.is_some_and(|swapper| swapper.is_none()) {
            return Ok(value);
        }
        self.swap.bind(py).call1((value, &self.original))
    }
}

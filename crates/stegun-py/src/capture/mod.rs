//! Seeing the calls and writes of a traced function that no dispatch protocol reports.

mod gate;
mod reach;

pub(crate) use gate::switch_gates;
use pyo3::prelude::*;
pub(crate) use reach::Reach;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    gate::register(module)?;
    reach::register(module)
}

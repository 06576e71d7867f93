//! A program with its plan and its frozen inputs, which runs again on new arguments with no tracing.

use std::sync::Arc;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use smallvec::SmallVec;
use stegun_graph::plan::{OutputOrder, Plan};
use stegun_graph::{Program, ScalarBits, Strides, Type, c_strides};
use stegun_ops::DType;

use super::arrays::{address, is_swapped, plain_array};
use super::evaluate::{Addresses, Order, output_orders, run_into_new};
use super::expr::raise;
use super::program::PyProgram;

/// The inputs of its program are the arguments of a call, and then the frozen arrays.
#[pyclass(frozen, module = "stegun._core")]
pub(super) struct Replay {
    program: Program,
    scalars: Vec<ScalarBits>,
    frozen: Vec<Py<PyAny>>,
    orders: Vec<OutputOrder>,
    host: Py<PyAny>,
    /// The plan for the strides of the first call.
    plan: Arc<Plan>,
}

/// The address and the strides of an array of this type. A float is put in `cell`.
fn place<'a>(value: &'a Bound<'_, PyAny>, slot: &Type, cell: &'a mut f64) -> PyResult<(usize, &'a [isize])> {
    let fits = |(array, dtype): &(&Bound<PyUntypedArray>, DType)| {
        *dtype == slot.dtype && array.shape() == &slot.shape[..] && !is_swapped(array)
    };
    if let Some((array, _)) = plain_array(value).filter(fits) {
        return Ok((address(array).expose_provenance(), array.strides()));
    }
    if slot.dtype != DType::F64 || !slot.shape.is_empty() {
        return Err(PyValueError::new_err("an argument does not have the type that was recorded"));
    }
    *cell = value.extract()?;
    Ok((std::ptr::from_ref(cell).expose_provenance(), &[]))
}

#[pymethods]
impl Replay {
    #[new]
    fn new(
        py: Python<'_>,
        program: &PyProgram,
        examples: Vec<Py<PyAny>>,
        frozen: Vec<Py<PyAny>>,
        orders: Vec<Order>,
        host: Py<PyAny>,
    ) -> PyResult<Self> {
        let PyProgram(program, scalars) = program;
        let strides = |(value, slot): (&Py<PyAny>, &Type)| {
            plain_array(value.bind(py))
                .map_or_else(|| c_strides(&slot.shape, 1), |(array, _)| array.strides().into())
        };
        let strides = examples.iter().chain(&frozen).zip(program.inputs()).map(strides).collect();
        let orders = output_orders(&orders).into_vec();
        let plan = program.plan(scalars, strides, &orders).map_err(raise)?;
        Ok(Replay { program: program.clone(), scalars: scalars.clone(), frozen, orders, host, plan })
    }

    /// The outputs for these arrays and floats.
    fn __call__<'py>(
        &self,
        py: Python<'py>,
        arguments: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
        let slots = self.program.inputs();
        if arguments.len() + self.frozen.len() != slots.len() {
            return Err(PyValueError::new_err("the number of arguments is not the one that was recorded"));
        }
        let mut cells = SmallVec::<[f64; 16]>::from_elem(0.0, slots.len());
        let values = arguments.iter().chain(self.frozen.iter().map(|array| array.bind(py)));
        let places = values.zip(slots).zip(&mut cells).map(|((value, slot), cell)| place(value, slot, cell));
        let places = places.collect::<PyResult<SmallVec<[_; 16]>>>()?;
        let is_usual =
            places.iter().zip(&self.plan.buffers).all(|((_, strides), buffer)| **strides == *buffer.strides);
        let other;
        let plan = if is_usual {
            &self.plan
        } else {
            let strides = places.iter().map(|(_, strides)| Strides::from_slice(strides)).collect();
            other = self.program.plan(&self.scalars, strides, &self.orders).map_err(raise)?;
            &other
        };
        let addresses: Addresses = places.iter().map(|&(address, _)| address).collect();
        // SAFETY: each input has its slot's type and the plan's strides, and is held until the end.
        unsafe { run_into_new(py, plan, &self.scalars, addresses, Some(&self.host)) }
    }

    /// A line for each stage.
    fn __str__(&self) -> String {
        self.plan.to_string()
    }
}

//! Computing nodes, into new NumPy arrays or into memory that another library allocates.

use std::ptr::{with_exposed_provenance, with_exposed_provenance_mut};
use std::sync::Arc;

use numpy::PyUntypedArray;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use smallvec::SmallVec;
use stegun::executor;
use stegun_graph::plan::{OutputOrder, Plan, Target, prepare};
use stegun_graph::{Arguments, Expr, Listing, Primitive, ScalarBits, c_strides};

use super::arrays::{address, allocate, zeros};
use super::cuda;
use super::expr::{PyExpr, raise, unwrap_all};
use super::host::Library;
use super::source::Source;

/// The work, in additions, above which other Python threads may run meanwhile.
const WORK_WITHOUT_GIL: usize = 1 << 16;

/// The axes of an output from the outermost in memory to the innermost. `None` is row-major.
pub(super) type Order = Option<Vec<usize>>;

/// The address of each input, and then of each output.
pub(super) type Addresses = SmallVec<[usize; 16]>;

pub(super) fn plan(outputs: &[Expr], orders: &[Order], target: Target) -> PyResult<(Arc<Plan>, Arguments)> {
    let strides = |input: &Expr| {
        input.tag::<Source>().map_or_else(|| c_strides(input.shape(), input.dtype().size()), Source::strides)
    };
    prepare(outputs, strides, &output_orders(orders), target).map_err(raise)
}

pub(super) fn output_orders(orders: &[Order]) -> SmallVec<[OutputOrder; 4]> {
    let order =
        |axes: &Order| axes.as_deref().map_or(OutputOrder::RowMajor, |axes| OutputOrder::Axes(axes.into()));
    orders.iter().map(order).collect()
}

/// `given` has the data of any declared inputs, by [`Expr::id`].
fn input_addresses(arguments: &Arguments, given: &[(usize, *const u8)]) -> PyResult<Addresses> {
    let find = |input: &Expr| {
        let other = || {
            let constant = input.constant_bytes().map(<[u8]>::as_ptr);
            Some(
                constant
                    .or_else(|| Some(given.iter().find(|(id, _)| *id == input.id())?.1))?
                    .expose_provenance(),
            )
        };
        let found = input.tag::<Source>().map(Source::address).or_else(other);
        found.ok_or_else(|| PyValueError::new_err("an input of the graph has no data"))
    };
    arguments.inputs.iter().map(find).collect()
}

/// The system has pages of zeros for nothing, until they are used.
fn is_large_zeros(node: &Expr) -> bool {
    const LARGE: usize = 1 << 15;
    matches!(node.primitive(), Some(Primitive::Broadcast(_)))
        && node.size() >= LARGE
        && node.operands()[0].as_f64().is_some_and(|value| value.to_bits() == 0)
}

/// Computes the nodes together, into NumPy arrays.
///
/// # Safety
/// The data in `given` is dense, has its input's type, and is alive for the call.
pub(super) unsafe fn evaluate<'py>(
    py: Python<'py>,
    outputs: &[Expr],
    orders: &[Order],
    given: &[(usize, *const u8)],
    host: Option<&Py<PyAny>>,
) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
    let is_row_major = |at: usize| orders.get(at).is_none_or(Option::is_none);
    if let Some(at) = (0..outputs.len()).find(|&at| is_large_zeros(&outputs[at]) && is_row_major(at)) {
        fn without<T: Clone>(items: &[T], at: usize) -> Vec<T> {
            items.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1.clone()).collect()
        }
        // SAFETY: the caller's promise.
        let mut arrays = unsafe { evaluate(py, &without(outputs, at), &without(orders, at), given, host)? };
        arrays.insert(at, zeros(py, &outputs[at])?);
        return Ok(arrays);
    }
    let (plan, arguments) = plan(outputs, orders, Target::Cpu)?;
    // SAFETY: each input's node keeps its memory alive.
    unsafe { run_into_new(py, &plan, &arguments.scalars, input_addresses(&arguments, given)?, host) }
}

/// Runs a plan on the inputs at these addresses, into new NumPy arrays.
///
/// # Safety
/// As for [`run`], on the side of the inputs.
pub(super) unsafe fn run_into_new<'py>(
    py: Python<'py>,
    plan: &Plan,
    scalars: &[ScalarBits],
    mut addresses: Addresses,
    host: Option<&Py<PyAny>>,
) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
    let mut arrays = Vec::with_capacity(plan.outputs.len());
    for buffer in plan.output_buffers() {
        let array = allocate(py, &buffer.value_type, &buffer.strides)?;
        addresses.push(address(&array).expose_provenance());
        arrays.push(array);
    }
    // SAFETY: the caller's promise, and the outputs are new.
    unsafe { run(py, plan, scalars, &addresses, host) }.map(|()| arrays)
}

/// Computes the nodes together, into NumPy arrays. All their inputs are in main memory.
#[pyfunction]
fn compute<'py>(
    py: Python<'py>,
    outputs: Vec<Bound<'py, PyExpr>>,
    orders: Vec<Order>,
    host: Py<PyAny>,
) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
    // SAFETY: no data is given.
    unsafe { evaluate(py, &unwrap_all(&outputs), &orders, &[], Some(&host)) }
}

/// Computes the nodes together, on the CPU or else on a stream of `gpu`, where all their inputs must be.
///
/// `allocate(dtype, shape, strides)` gives the address of each output in turn. Those strides count elements.
#[pyfunction]
#[pyo3(signature = (outputs, orders, allocate, gpu, host = None))]
fn launch(
    py: Python<'_>,
    outputs: Vec<Bound<'_, PyExpr>>,
    orders: Vec<Order>,
    allocate: &Bound<'_, PyAny>,
    gpu: Option<cuda::Gpu>,
    host: Option<Py<PyAny>>,
) -> PyResult<()> {
    let outputs = unwrap_all(&outputs);
    let (plan, arguments) = plan(&outputs, &orders, if gpu.is_some() { Target::Gpu } else { Target::Cpu })?;
    let mut addresses = input_addresses(&arguments, &[])?;
    for (output, &buffer) in outputs.iter().zip(&plan.outputs) {
        let size = output.dtype().size() as isize;
        let strides: Vec<_> = plan.buffers[buffer].strides.iter().map(|stride| stride / size).collect();
        addresses.push(allocate.call1((output.dtype().name(), output.shape(), strides))?.extract()?);
    }
    for (node, address) in arguments.inputs.iter().chain(&outputs).zip(&mut addresses) {
        let size = node.dtype().size();
        if node.size() == 0 {
            *address = size;
        } else if *address == 0 {
            return Err(PyValueError::new_err("an array has no data"));
        } else if gpu.is_some() && *address % size != 0 {
            return Err(PyValueError::new_err(
                "an array on the GPU is not aligned to its elements: copy it first",
            ));
        }
    }
    // SAFETY: the callers, the fronts for PyTorch and CuPy, hold the arrays and have checked their device.
    unsafe {
        match &gpu {
            Some(gpu) => cuda::run(py, &plan, &arguments, &addresses, gpu),
            None => run(py, &plan, &arguments.scalars, &addresses, host.as_ref()),
        }
    }
}

/// Runs a plan on the CPU, until it is done or a signal's handler raises.
///
/// # Safety
/// As for [`executor::run`]. As in NumPy's own loops, a thread that writes to an input meanwhile gets
/// unspecified numbers.
pub(super) unsafe fn run(
    py: Python<'_>,
    plan: &Plan,
    scalars: &[ScalarBits],
    addresses: &[usize],
    host: Option<&Py<PyAny>>,
) -> PyResult<()> {
    let (mut signal, mut host) = (None, host.map(|methods| Library { methods, error: None }));
    let mut run = || {
        let (inputs, outputs) = addresses.split_at(addresses.len() - plan.outputs.len());
        let inputs: SmallVec<[_; 16]> = inputs.iter().map(|&at| with_exposed_provenance(at)).collect();
        let outputs: SmallVec<[_; 16]> = outputs.iter().map(|&at| with_exposed_provenance_mut(at)).collect();
        let should_stop = || {
            signal = Python::attach(|py| py.check_signals()).err();
            signal.is_some()
        };
        // SAFETY: the caller's promise.
        unsafe {
            executor::run(plan, scalars, &inputs, &outputs, host.as_mut().map(|it| it as _), should_stop)
        }
    };
    let finished = if executor::cost(plan) > WORK_WITHOUT_GIL { py.detach(run) } else { run() };
    finished.map_err(|error| {
        signal.or(host.and_then(|it| it.error)).unwrap_or_else(|| PyMemoryError::new_err(error.to_string()))
    })
}

/// The simplified graph of the nodes as text, and a line for each stage of its plan.
#[pyfunction]
fn describe(outputs: Vec<Bound<'_, PyExpr>>, orders: Vec<Order>) -> PyResult<(String, Vec<String>)> {
    let outputs = unwrap_all(&outputs);
    let stages = plan(&outputs, &orders, Target::Cpu)?.0.to_string();
    Ok((Listing::simplified(&outputs).to_string(), stages.lines().map(String::from).collect()))
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compute, module)?)?;
    module.add_function(wrap_pyfunction!(launch, module)?)?;
    module.add_function(wrap_pyfunction!(describe, module)?)
}

//! Computing nodes into new NumPy arrays.

use numpy::PyUntypedArray;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use smallvec::SmallVec;
use stegun::executor;
use stegun_graph::plan::{OutputOrder, Plan, Target, prepare};
use stegun_graph::{Arguments, Expr, Listing, ScalarBits, c_strides};

use super::arrays::{Source, address, allocate};
use super::expr::{PyExpr, raise, unwrap_all};

/// The work, in additions, above which other Python threads may run meanwhile.
const WORK_WITHOUT_GIL: usize = 1 << 16;

fn plan(outputs: &[Expr], order: OutputOrder) -> PyResult<(std::sync::Arc<Plan>, Arguments)> {
    let strides = |input: &Expr| match input.tag::<Source>() {
        Some(source) => source.strides.clone(),
        None => c_strides(input.shape(), input.dtype().size()),
    };
    prepare(outputs, strides, &vec![order; outputs.len()], Target::Cpu).map_err(raise)
}

/// Computes the nodes together. `given` has the data of any declared inputs, by [`Expr::id`].
///
/// # Safety
/// That data is dense, has its input's type, and is alive for the call.
pub(super) unsafe fn evaluate<'py>(
    py: Python<'py>,
    outputs: &[Expr],
    order: OutputOrder,
    given: &[(usize, *const u8)],
) -> PyResult<Vec<Bound<'py, PyUntypedArray>>> {
    let (plan, arguments) = plan(outputs, order)?;
    let mut addresses = SmallVec::<[usize; 16]>::new();
    for input in &arguments.inputs {
        addresses.push(match input.tag::<Source>() {
            Some(source) => source.address,
            None => {
                let constant = input.constant_bytes().map(<[u8]>::as_ptr);
                let data = constant.or_else(|| Some(given.iter().find(|(id, _)| *id == input.id())?.1));
                data.ok_or_else(|| PyValueError::new_err("an input of the graph has no data"))?
                    .expose_provenance()
            }
        });
    }
    let mut arrays = Vec::with_capacity(outputs.len());
    for (output, &buffer) in outputs.iter().zip(&plan.outputs) {
        let array = allocate(py, output, &plan.buffers[buffer].strides)?;
        addresses.push(address(&array).expose_provenance());
        arrays.push(array);
    }
    // SAFETY: each input's node keeps its array alive, and the outputs are new.
    unsafe { run(py, &plan, &arguments.scalars, &addresses) }.map(|()| arrays)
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
) -> PyResult<()> {
    let mut signal = None;
    let mut run = || {
        let (inputs, outputs) = addresses.split_at(addresses.len() - plan.outputs.len());
        let inputs: SmallVec<[_; 16]> =
            inputs.iter().map(|&at| std::ptr::with_exposed_provenance(at)).collect();
        let outputs: SmallVec<[_; 16]> =
            outputs.iter().map(|&at| std::ptr::with_exposed_provenance_mut(at)).collect();
        let should_stop = || {
            signal = Python::attach(|py| py.check_signals()).err();
            signal.is_some()
        };
        // SAFETY: the caller's promise.
        unsafe { executor::run(plan, scalars, &inputs, &outputs, should_stop) }
    };
    let finished = if executor::cost(plan) > WORK_WITHOUT_GIL { py.detach(run) } else { run() };
    finished.map_err(|error| signal.unwrap_or_else(|| PyMemoryError::new_err(error.to_string())))
}

/// The simplified graph of the nodes as text, and a line for each stage of its plan.
#[pyfunction]
pub(super) fn describe(outputs: Vec<Bound<'_, PyExpr>>) -> PyResult<(String, Vec<String>)> {
    let outputs = unwrap_all(&outputs);
    let stages = plan(&outputs, OutputOrder::LikeInputs)?.0.to_string();
    Ok((Listing::simplified(&outputs).to_string(), stages.lines().map(String::from).collect()))
}

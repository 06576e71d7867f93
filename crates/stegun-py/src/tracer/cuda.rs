//! Plans on a GPU, with the stream and the allocator of the library that owns the arrays.

use std::path::PathBuf;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use stegun_cuda::{CudaError, Device, Queue};
use stegun_graph::plan::{Plan, Target, prepare};
use stegun_graph::{Arguments, Expr, c_strides};

use super::expr::{PyExpr, raise, unwrap_all};

/// A GPU's number, a stream's handle, and a function that gives so many new bytes: their address and owner.
#[derive(FromPyObject)]
pub(super) struct Gpu(usize, usize, Py<PyAny>);

struct Failure(PyErr);

impl From<CudaError> for Failure {
    fn from(error: CudaError) -> Self {
        Failure(match error {
            CudaError::OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
            _ => PyRuntimeError::new_err(error.to_string()),
        })
    }
}

/// Queues the plan. `addresses` has the inputs and then the outputs.
///
/// # Safety
/// As for [`stegun_cuda::run`].
pub(super) unsafe fn run(
    py: Python<'_>,
    plan: &Plan,
    arguments: &Arguments,
    addresses: &[usize],
    gpu: &Gpu,
) -> PyResult<()> {
    let Gpu(ordinal, stream, scratch) = gpu;
    let (inputs, outputs) = addresses.split_at(arguments.inputs.len());
    let on_device = |(node, &at): (&Expr, &usize)| node.constant_bytes().is_none().then_some(at as u64);
    let inputs: Vec<_> = arguments.inputs.iter().zip(inputs).map(on_device).collect();
    let outputs: Vec<_> = outputs.iter().map(|&at| at as u64).collect();
    // PyO3 puts off the release of an owner until the thread is next attached, as it is for each allocation.
    let mut allocate = |bytes| {
        Python::attach(|py| scratch.call1(py, (bytes,))?.extract::<(u64, Py<PyAny>)>(py)).map_err(Failure)
    };
    let queued = py.detach(|| {
        let mut queue = Queue { device: Device::get(*ordinal)?, stream: *stream, allocate: &mut allocate };
        // SAFETY: the caller's promise.
        unsafe { stegun_cuda::run(plan, arguments, &inputs, &outputs, &mut queue) }
    });
    queued.map_err(|Failure(error)| error)
}

/// Compiles the kernels of the nodes for a compute capability, with no GPU, and gives the assembler's reports.
#[pyfunction]
fn cuda_compile(py: Python<'_>, outputs: Vec<Bound<'_, PyExpr>>, architecture: u32) -> PyResult<Vec<String>> {
    let outputs = unwrap_all(&outputs);
    let strides = |input: &Expr| c_strides(input.shape(), input.dtype().size());
    let (plan, _) = prepare(&outputs, strides, &[], Target::Gpu).map_err(raise)?;
    let reports = py.detach(|| {
        let report = |source: &String| Ok(stegun_cuda::compile(source, architecture)?.log);
        stegun_cuda::sources(&plan)?.iter().map(report).collect()
    });
    Result::map_err(reports, |Failure(error)| error)
}

/// Adds a copy of NVRTC that the system's loader would not find.
#[pyfunction]
fn cuda_offer_compiler(path: PathBuf) {
    stegun_cuda::offer_compiler(path);
}

/// How many kernels this process has compiled for a GPU.
#[pyfunction]
fn cuda_kernels_compiled() -> usize {
    stegun_cuda::kernels_compiled()
}

pub(super) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(cuda_compile, module)?)?;
    module.add_function(wrap_pyfunction!(cuda_offer_compiler, module)?)?;
    module.add_function(wrap_pyfunction!(cuda_kernels_compiled, module)?)
}

//! Runs a plan on the CPU. This is for bindings; [`crate::graph`] is the safe way in.

mod array;
mod branches;
mod calls;
mod compiler;
mod indexed;
mod lanes;
mod machine;
mod memory;
mod prefetch;
mod quotients;
mod reduce;
mod routine;
mod runs;
mod schedule;
mod tasks;
mod totals;
mod vectors;

pub use calls::Host;
pub use memory::{CACHE_LINE, Memory};
use smallvec::{SmallVec, smallvec};
use stegun_graph::ScalarBits;
use stegun_graph::plan::Plan;
use stegun_ops::interrupt::{interruptible, is_interrupted};

/// Why a plan did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// An array of this many bytes could not be allocated.
    #[error("cannot allocate {0} bytes")]
    OutOfMemory(usize),
    /// The caller asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// A step needed a host, which failed or was not given.
    #[error("a step that needs a library of linear algebra failed, or had none")]
    Host,
}

/// Runs every stage, given the first element of each input and output. Any other buffer lives only as long as it
/// is needed. `should_stop` is called on this thread now and then.
///
/// # Safety
/// The scalars and inputs are those that came with the plan, in order. Each pointer is valid for its buffer's
/// shape and strides. Outputs overlap nothing, and nothing else writes to the inputs meanwhile.
pub unsafe fn run(
    plan: &Plan,
    scalars: &[ScalarBits],
    inputs: &[*const u8],
    outputs: &[*mut u8],
    host: Option<&mut dyn Host>,
    mut should_stop: impl FnMut() -> bool,
) -> Result<(), RunError> {
    // SAFETY: the caller's promise.
    let work = || unsafe { run_stages(plan, scalars, inputs, outputs, host) };
    interruptible(&mut should_stop, work).unwrap_or(Err(RunError::Interrupted))
}

/// # Safety
/// As for [`run`].
unsafe fn run_stages(
    plan: &Plan,
    scalars: &[ScalarBits],
    inputs: &[*const u8],
    outputs: &[*mut u8],
    mut host: Option<&mut dyn Host>,
) -> Result<(), RunError> {
    let mut data: SmallVec<[*mut u8; 16]> = smallvec![std::ptr::null_mut(); plan.buffers.len()];
    data.iter_mut().zip(inputs).for_each(|(pointer, input)| *pointer = input.cast_mut());
    plan.outputs.iter().zip(outputs).for_each(|(&buffer, &output)| data[buffer] = output);
    let mut temporaries: Vec<Option<Memory>> = Vec::new();
    if data.iter().any(|pointer| pointer.is_null()) {
        temporaries.resize_with(data.len(), || None);
    }
    for (index, stage) in plan.stages.iter().enumerate() {
        for store in &stage.stores {
            let buffer = store.access.buffer;
            let array = &plan.buffers[buffer].value_type;
            if data[buffer].is_null() {
                data[buffer] = temporaries[buffer].insert(Memory::new(array.bytes())?).data();
            }
            // SAFETY: a buffer that is written is dense.
            unsafe {
                match store.reduction {
                    Some(reduction) => reduce::start(reduction, array.dtype, data[buffer], array.size()),
                    None if store.is_partial => data[buffer].write_bytes(0, array.bytes()),
                    None => {}
                }
            }
        }
        // SAFETY: the caller's promise, and the plan's that its accesses stay within their buffers.
        unsafe {
            match &stage.call {
                Some(call) => calls::run(plan, stage, call, &data, &mut host)?,
                None => tasks::run_stage(plan, stage, scalars, &data)?,
            }
        }
        for load in stage.loads.iter().filter(|load| plan.buffers[load.buffer].last_stage == index) {
            temporaries.get_mut(load.buffer).map(Option::take);
        }
        if index % 16 == 15 && is_interrupted() {
            return Err(RunError::Interrupted);
        }
    }
    Ok(())
}

/// A rough cost of running a plan, in additions.
pub fn cost(plan: &Plan) -> usize {
    plan.stages.iter().fold(0, |total: usize, stage| total.saturating_add(tasks::work(stage)))
}

//! Runs a plan on the CPU. This is for bindings; [`crate::graph`] is the safe way in.

mod array;
mod branches;
mod lanes;
mod machine;
mod memory;
mod prefetch;
mod program;
mod reduce;
mod tasks;

use std::time::{Duration, Instant};

pub use memory::{CACHE_LINE, Memory};
use stegun_graph::plan::{OutputOrder, Plan};
use stegun_graph::{Expr, Strides};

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
}

/// The bytes of temporaries that the last-level cache can be trusted to hold.
const CACHE_BYTES: usize = 12 << 20;

/// Plans `outputs` for this executor, given the strides in bytes of each input.
pub fn plan(outputs: &[Expr], input_strides: impl Fn(&Expr) -> Strides, order: OutputOrder) -> Plan<'_> {
    Plan::with_cache(outputs, input_strides, order, CACHE_BYTES)
}

/// How often a long run asks whether to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// Runs every stage. `data` has the first element of each input and output buffer, and null for the others,
/// which live only as long as they are needed. `should_stop` is called on this thread now and then.
///
/// # Safety
/// Each pointer is valid for its buffer's shape and strides. Outputs overlap nothing, and nothing else writes
/// to the inputs meanwhile.
pub unsafe fn run(
    plan: &Plan,
    data: &mut [*mut u8],
    mut should_stop: impl FnMut() -> bool,
) -> Result<(), RunError> {
    let mut last_poll = None;
    let mut poll = || {
        let is_due = last_poll.get_or_insert_with(Instant::now).elapsed() > POLL_INTERVAL;
        if is_due {
            last_poll = None;
        }
        is_due && should_stop()
    };
    let mut temporaries: Vec<(Option<Memory>, usize)> = Vec::new();
    if data.iter().any(|pointer| pointer.is_null()) {
        temporaries.resize_with(data.len(), || (None, 0));
        let loads = plan.stages.iter().flat_map(|stage| &stage.loads);
        loads.for_each(|load| temporaries[load.buffer].1 += 1);
    }
    for (index, stage) in plan.stages.iter().enumerate() {
        for store in &stage.stores {
            let buffer = store.access.buffer;
            let expr = plan.buffers[buffer].expr;
            let bytes = expr.size() * expr.dtype().size();
            if data[buffer].is_null() {
                data[buffer] = temporaries[buffer].0.insert(Memory::new(bytes)?).data();
            }
            // SAFETY: a buffer that is written is dense.
            unsafe {
                match store.reduction {
                    Some(reduction) => reduce::start(reduction, expr.dtype(), data[buffer], expr.size()),
                    None if store.is_partial => data[buffer].write_bytes(0, bytes),
                    None => {}
                }
            }
        }
        // SAFETY: the caller's promise, and the plan's that its accesses stay within their buffers.
        unsafe { tasks::run_stage(plan, stage, data, &mut poll)? };
        for load in &stage.loads {
            if let Some((memory, readers)) = temporaries.get_mut(load.buffer) {
                *readers -= 1;
                memory.take_if(|_| *readers == 0);
            }
        }
        if index % 16 == 15 && poll() {
            return Err(RunError::Interrupted);
        }
    }
    Ok(())
}

/// A rough cost of running a plan, in additions.
pub fn cost(plan: &Plan) -> usize {
    plan.stages.iter().fold(0, |total: usize, stage| total.saturating_add(tasks::work(stage)))
}

//! Splitting a stage among threads. The split depends only on its shape, and so does every sum.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use smallvec::SmallVec;
use stegun_graph::plan::{Plan, Stage, Store};
use stegun_ops::Strided;

use super::machine::Machine;
use super::program::Program;
use super::{Memory, RunError, reduce};
use crate::threads::{MAX_TASKS, share};

/// The fewest elements in a task, and a multiple of every tile.
const MIN_TASK: usize = 4096;

/// The work, in additions, that pays for waking one more thread.
const WORK_A_THREAD: usize = 1 << 19;

/// The most running values that all the tasks keep for one reduction.
const MAX_PARTIALS: usize = 1 << 18;

/// A reduction with no more results than this gives each task its own, however the loop is ordered.
const FEW_RESULTS: usize = 64;

pub(super) fn work(stage: &Stage) -> usize {
    stage.shape.iter().product::<usize>().saturating_mul(stage.cost())
}

/// The running values of one reduction for every task but the first, which uses the buffer itself.
struct Partials<'a> {
    index: usize,
    store: &'a Store,
    /// The buffer, as a flat array.
    len: usize,
    memory: Memory,
    data: *mut u8,
}

// SAFETY: each task uses its own part of `data`.
unsafe impl Sync for Partials<'_> {}

/// The number of elements in a task, and the reductions in which two tasks can meet, with their lengths.
fn split(plan: &Plan, stage: &Stage, len: usize) -> (usize, SmallVec<[(usize, usize); 4]>) {
    let (mut least, mut granule, mut shared) = (len.div_ceil(MAX_TASKS), MIN_TASK, SmallVec::new());
    for (index, store) in stage.stores.iter().enumerate().filter(|(_, store)| store.reduction.is_some()) {
        let results = plan.buffers[store.access.buffer].expr.size();
        if store.access.layout.strides[0] == 0 || results <= FEW_RESULTS {
            least = least.max(len.div_ceil((MAX_PARTIALS / results).max(1))).max(results.saturating_mul(8));
            shared.push((index, results));
        } else {
            // Tasks that split only the outermost axis have no running value in common.
            granule = len / stage.shape[0];
        }
    }
    (least.clamp(MIN_TASK, len).next_multiple_of(granule), shared)
}

/// # Safety
/// `data` is valid for every access of the stage, and its reductions have been started.
pub(super) unsafe fn run_stage(
    plan: &Plan,
    stage: &Stage,
    data: &[*mut u8],
    poll: &mut dyn FnMut() -> bool,
) -> Result<(), RunError> {
    let len: usize = stage.shape.iter().product();
    if len == 0 {
        return Ok(());
    }
    // SAFETY: the caller's promise.
    let program = unsafe { Program::new(plan, stage, data) };
    let mut lead = Machine::new(&program)?;
    if len <= MIN_TASK {
        // SAFETY: the caller's promise.
        return if unsafe { lead.run(0..len, poll) } { Ok(()) } else { Err(RunError::Interrupted) };
    }

    let (task_len, shared) = split(plan, stage, len);
    let tasks = len.div_ceil(task_len);
    let mut partials = Vec::new();
    for (index, len) in shared {
        let store = &stage.stores[index];
        let mut memory = Memory::new((tasks - 1) * len * stage.instructions[store.value].dtype.size())?;
        partials.push(Partials { index, store, len, data: memory.data(), memory });
    }
    let dtype = |partials: &Partials| stage.instructions[partials.store.value].dtype;
    let place = |partials: &Partials, task: usize| {
        partials.data.wrapping_add((task - 1) * partials.len * dtype(partials).size())
    };

    let (next, stopped) = (AtomicUsize::new(1), AtomicBool::new(false));
    let take_tasks = |machine: &mut Machine, mut task: usize, should_stop: &mut dyn FnMut() -> bool| {
        while task < tasks && !stopped.load(Relaxed) {
            // SAFETY: the caller's promise. Tasks write to different places, by `split`.
            unsafe {
                for partials in partials.iter().filter(|_| task > 0) {
                    let reduction = partials.store.reduction.expect("only reductions are shared");
                    reduce::start(reduction, dtype(partials), place(partials, task), partials.len);
                    machine.redirect(partials.index, place(partials, task));
                }
                if !machine.run(task * task_len..len.min((task + 1) * task_len), should_stop) {
                    stopped.store(true, Relaxed);
                }
            }
            task = next.fetch_add(1, Relaxed);
        }
    };
    let help = || {
        if let Ok(mut machine) = Machine::new(&program) {
            take_tasks(&mut machine, next.fetch_add(1, Relaxed), &mut || stopped.load(Relaxed));
        }
    };
    share(tasks.min(work(stage) / WORK_A_THREAD), || take_tasks(&mut lead, 0, poll), help);
    if stopped.into_inner() {
        return Err(RunError::Interrupted);
    }

    for partials in &partials {
        let (dtype, Store { access, reduction: Some(reduction), .. }) = (dtype(partials), partials.store)
        else {
            continue;
        };
        let (shape, strides) = ([tasks - 1, partials.len], [0, dtype.size() as isize]);
        let (shape, strides) =
            if partials.len == 1 { (&shape[..1], &strides[..1]) } else { (&shape[..], &strides[..]) };
        let running = Strided { data: data[access.buffer], dtype, shape, strides };
        // SAFETY: every task has filled its part, and finished.
        unsafe {
            reduce::fold(*reduction, &running, 0, (tasks - 1) * partials.len, partials.memory.as_ptr())
        };
    }
    Ok(())
}

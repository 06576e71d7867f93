//! Splitting a stage among threads. The split depends only on its shape, and so does every sum.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use stegun_graph::plan::{Plan, Stage, Store};
use stegun_graph::{Reduction, ScalarBits};
use stegun_ops::{DType, SimdLevel, Strided};

use super::machine::Machine;
use super::routine::Routine;
use super::schedule::Schedule;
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
struct Partials {
    /// An index into the stores of the stage.
    store: usize,
    reduction: Reduction,
    dtype: DType,
    /// The running values a task.
    len: usize,
    data: *mut u8,
    _memory: Memory,
}

// SAFETY: each task uses its own part of `data`.
unsafe impl Sync for Partials {}

impl Partials {
    fn new(plan: &Plan, stage: &Stage, store: usize, tasks: usize) -> Result<Partials, RunError> {
        let Store { access, reduction, .. } = &stage.stores[store];
        let result = &plan.buffers[access.buffer].value_type;
        let (dtype, len, reduction) =
            (result.dtype, result.size(), reduction.expect("only reductions are shared"));
        let mut memory = Memory::new((tasks - 1) * len * dtype.size())?;
        Ok(Partials { store, reduction, dtype, len, data: memory.data(), _memory: memory })
    }

    fn of_task(&self, task: usize) -> *mut u8 {
        self.data.wrapping_add((task - 1) * self.len * self.dtype.size())
    }

    /// # Safety
    /// `buffer` is the reduction's, and every task has filled its part and finished.
    unsafe fn fold_into(&self, buffer: *mut u8, tasks: usize) {
        let (shape, strides) = ([tasks - 1, self.len], [0, self.dtype.size() as isize]);
        let axes = if self.len == 1 { 1 } else { 2 };
        let running =
            Strided { data: buffer, dtype: self.dtype, shape: &shape[..axes], strides: &strides[..axes] };
        // SAFETY: the caller's promise.
        unsafe { reduce::fold(self.reduction, &running, 0, (tasks - 1) * self.len, self.data) };
    }
}

/// The number of elements in a task, and the stores of the reductions in which two tasks can meet.
fn split(plan: &Plan, routine: &Routine, len: usize) -> (usize, Vec<usize>) {
    if len <= MIN_TASK {
        return (len, Vec::new());
    }
    let (stage, mut least, mut shared) = (routine.stage, len.div_ceil(MAX_TASKS), Vec::new());
    let mut granule = routine.rows.map(|rows| rows.span).filter(|&span| span < MIN_TASK).unwrap_or(MIN_TASK);
    for (index, store) in stage.stores.iter().enumerate().filter(|(_, store)| store.reduction.is_some()) {
        let results = plan.buffers[store.access.buffer].value_type.size();
        if store.access.layout.strides[0] == 0 || results <= FEW_RESULTS {
            least = least.max(len.div_ceil((MAX_PARTIALS / results).max(1))).max(results.saturating_mul(8));
            shared.push(index);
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
    scalars: &[ScalarBits],
    data: &[*mut u8],
) -> Result<(), RunError> {
    let len: usize = stage.shape.iter().product();
    if len == 0 {
        return Ok(());
    }
    // This is not `get_or_init`, which `fork` could leave waiting.
    if stage.prepared.get().is_none() {
        _ = stage.prepared.set(Box::new(Schedule::new(plan, stage)));
    }
    let kept = stage.prepared.get().and_then(|it| it.downcast_ref::<Schedule>());
    let other;
    let schedule = match kept.filter(|schedule| schedule.level == SimdLevel::current()) {
        Some(schedule) => schedule,
        None => {
            other = Schedule::new(plan, stage);
            &other
        }
    };
    // SAFETY: the caller's promise.
    let routine = unsafe { Routine::new(plan, stage, schedule, data) };
    let mut lead = Machine::new(&routine, scalars)?;
    let (task_len, shared) = split(plan, &routine, len);
    let tasks = len.div_ceil(task_len);
    if tasks == 1 {
        // SAFETY: the caller's promise.
        return if unsafe { lead.run(0..len) } { Ok(()) } else { Err(RunError::Interrupted) };
    }
    let partials = shared.into_iter().map(|store| Partials::new(plan, stage, store, tasks));
    let partials = partials.collect::<Result<Vec<_>, _>>()?;

    let (next, stopped, decided) = (AtomicUsize::new(1), AtomicBool::new(false), AtomicBool::new(false));
    let take_tasks = |machine: &mut Machine, mut task: usize| {
        while task < tasks && !stopped.load(Relaxed) {
            // SAFETY: the caller's promise. Tasks write to different places, by `split`.
            unsafe {
                for partials in partials.iter().filter(|_| task > 0) {
                    reduce::start(partials.reduction, partials.dtype, partials.of_task(task), partials.len);
                    machine.redirect(partials.store, partials.of_task(task));
                }
                if !decided.load(Relaxed) {
                    if !machine.run(task * task_len..len.min((task + 1) * task_len)) {
                        stopped.store(true, Relaxed);
                    } else if machine.is_decided() {
                        decided.store(true, Relaxed);
                    }
                }
            }
            task = next.fetch_add(1, Relaxed);
        }
    };
    let help = || {
        if let Ok(mut machine) = Machine::new(&routine, scalars) {
            take_tasks(&mut machine, next.fetch_add(1, Relaxed));
        }
    };
    share(tasks.min(work(stage) / WORK_A_THREAD), || take_tasks(&mut lead, 0), help);
    if stopped.into_inner() {
        return Err(RunError::Interrupted);
    }
    for partials in &partials {
        // SAFETY: the tasks are done.
        unsafe { partials.fold_into(data[stage.stores[partials.store].access.buffer], tasks) };
    }
    Ok(())
}

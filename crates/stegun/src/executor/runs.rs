//! Grouping the cheap steps of a stage into runs, each of which becomes one loop of machine code.

use std::ops::Range;
use std::sync::Arc;

use stegun_graph::plan::Stage;
use stegun_ops::DType;

use super::branches::Branch;
use super::compiler::{self, Code};
use super::prefetch;
use super::schedule::{Step, Work};

/// A longer run would gain nothing, and might not fit the cache of instructions.
const MAX_RUN: usize = 192;

pub(super) struct Run {
    pub code: Arc<Code>,
    /// The values that it reads from memory.
    pub inputs: Vec<usize>,
    /// Those of its values that are read later, or stored.
    pub results: Vec<RunResult>,
}

pub(super) struct RunResult {
    pub value: usize,
    /// Where its register starts in the scratch memory.
    pub register: usize,
    pub stores: Range<usize>,
}

struct Grouping<'a> {
    stage: &'a Stage,
    branches: &'a [Branch],
    block_bytes: usize,
    /// Whether the stage is only cheap steps, whose results go out to memory.
    is_streaming: bool,
    /// For each value, how many times it is read by steps that are not yet placed, or by the search for a branch.
    readers: Vec<usize>,
    /// Whether each value is made by one of the waiting steps.
    is_waiting: Vec<bool>,
    placed: Vec<Step>,
}

/// The steps, with each run as one. A step that does not depend on the run before it goes first, so that the run
/// can go on.
pub(super) fn group(stage: &Stage, steps: Vec<Step>, branches: &[Branch], block_bytes: usize) -> Vec<Step> {
    let mut readers = vec![0; stage.instructions.len()];
    steps.iter().flat_map(|step| step.reads(branches)).for_each(|value| readers[value] += 1);
    let is_waiting = vec![false; readers.len()];
    let is_streaming = prefetch::helps_one_pass(stage)
        && stage.stores.iter().all(|store| store.reduction.is_none())
        && steps.iter().all(|step| {
            matches!(step.work, Work::Load(_)) || compiler::is_cheap(stage, step.value).is_some()
        });
    let mut grouping =
        Grouping { stage, branches, block_bytes, is_streaming, readers, is_waiting, placed: Vec::new() };
    let (mut waiting, mut float) = (Vec::new(), DType::Bool);
    for step in steps {
        let dtype = compiler::is_cheap(stage, step.value).filter(|_| matches!(step.work, Work::Call(_)));
        let ends_run = match dtype {
            Some(dtype) => {
                let is_other_float = dtype != float && dtype.is_float() && float.is_float();
                is_other_float
                    || waiting.len() == MAX_RUN
                    || waiting.last().is_some_and(|it: &Step| it.branch != step.branch)
            }
            None => step.reads(branches).any(|value| grouping.is_waiting[value]),
        };
        if ends_run {
            grouping.place_run(std::mem::take(&mut waiting));
            float = DType::Bool;
        }
        match dtype {
            Some(dtype) => {
                float = if dtype.is_float() { dtype } else { float };
                grouping.is_waiting[step.value] = true;
                waiting.push(step);
            }
            None => grouping.place(step),
        }
    }
    grouping.place_run(waiting);
    grouping.placed
}

impl Grouping<'_> {
    fn place(&mut self, step: Step) {
        self.forget(&step);
        self.placed.push(step);
    }

    fn forget(&mut self, step: &Step) {
        step.reads(self.branches).for_each(|value| self.readers[value] -= 1);
        self.is_waiting[step.value] = false;
    }

    /// A run that needs too many registers is cut in halves.
    fn place_run(&mut self, mut members: Vec<Step>) {
        if members.len() < if self.is_streaming { 1 } else { 2 } {
            return members.into_iter().for_each(|step| self.place(step));
        }
        members.iter().for_each(|step| self.forget(step));
        let is_result = |step: &&Step| self.readers[step.value] > 0 || !step.stores.is_empty();
        let result = |step: &Step| RunResult { value: step.value, register: 0, stores: step.stores.clone() };
        let results: Vec<_> = members.iter().filter(is_result).map(result).collect();
        let values: Vec<_> = members.iter().map(|step| step.value).collect();
        let stored: Vec<_> = results.iter().map(|result| result.value).collect();
        let (listing, inputs) = compiler::lower(self.stage, &values, &stored, self.block_bytes);
        if let Some(code) = compiler::compile(listing.streaming(self.is_streaming)) {
            let branch = members[0].branch;
            let work = Work::Run(Box::new(Run { code, inputs, results }));
            return self.placed.push(Step { branch, ..Step::new(work, values[0], 0..0) });
        }
        members.iter().flat_map(|step| step.reads(self.branches)).for_each(|value| self.readers[value] += 1);
        if members.len() == 1 {
            return self.place(members.remove(0));
        }
        let later = members.split_off(members.len() / 2);
        self.place_run(members);
        self.place_run(later);
    }
}

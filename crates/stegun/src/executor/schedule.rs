//! The steps of a stage, with their kernels and registers. They hold no address, so they are kept with the plan.

use std::ops::Range;

use smallvec::SmallVec;
use stegun_graph::Reduction;
use stegun_graph::plan::{Action, Instruction, Joint, Plan, Stage, Store};
use stegun_ops::{
    BLOCK, DType, JointKernel, Kernel, MAX_PARAMS, MAX_RESULTS, SimdLevel, cast_kernel, merged_kernel, ops,
};

use super::array::Array;
use super::branches::{self, Branch, TRUNK};
use super::lanes::MAX_LANES;
use super::memory::CACHE_LINE;
use super::prefetch::{self, Lines};
use super::runs::{self, Run};
use super::{compiler, quotients, totals};

/// The most bytes in a register.
const TILE_BYTES: usize = 8 * MAX_LANES;

/// A shorter loop is over before joining ops or skipping branches would pay for itself.
const LONG_LOOP: usize = 64;

/// The elements of a tile in a loop of one pass, which keeps nothing in the cache for a later one.
const LONG_TILE: usize = 4096;

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub kernel: Kernel,
    /// The positions of instructions. Past `arity`, the last is repeated.
    pub operands: [usize; MAX_PARAMS],
    pub arity: usize,
    pub is_costly: bool,
}

impl Call {
    fn new(kernel: Kernel, given: &[usize], is_costly: bool) -> Call {
        let mut operands = [given[given.len() - 1]; MAX_PARAMS];
        operands.iter_mut().zip(given).for_each(|(operand, &given)| *operand = given);
        Call { kernel, operands, arity: given.len(), is_costly }
    }
}

/// A kernel that makes the values of several instructions.
pub(super) struct JointCall {
    pub kernel: JointKernel,
    /// For each result, its instruction if it is needed, and where its register starts.
    pub results: SmallVec<[(Option<usize>, usize); MAX_RESULTS]>,
}

pub(super) enum Work {
    Load(usize),
    Gather {
        load: usize,
        position: usize,
    },
    /// The positions and the values of its store.
    Placed([usize; 2]),
    Call(Call),
    /// A cast that only reductions read, which take its operand as it is.
    Narrow(usize),
    /// The first of the instructions of a joint, on the operands of its own call.
    Joint(Call, Box<JointCall>),
    /// Another of them, whose value is already in a register.
    Part,
    /// Several cheap instructions, which does its own stores.
    Run(Box<Run>),
    /// A scalar, which is in its register from the start, or an op that was merged into its reader.
    Nothing,
}

pub(super) struct Step {
    pub work: Work,
    /// The instruction whose value this makes.
    pub value: usize,
    /// Where its register starts in the scratch memory.
    pub register: usize,
    pub branch: usize,
    pub stores: Range<usize>,
    /// The memory to ask for first.
    pub ahead: Vec<Lines>,
}

impl Step {
    pub(super) fn new(work: Work, value: usize, stores: Range<usize>) -> Step {
        Step { work, value, register: 0, branch: TRUNK, stores, ahead: Vec::new() }
    }

    /// Its operands, and the conditions of its branch.
    pub(super) fn reads<'a>(&'a self, branches: &'a [Branch]) -> impl Iterator<Item = usize> + 'a {
        let outwards = std::iter::successors(Some(self.branch), |&branch| Some(branches.get(branch)?.parent));
        let conditions =
            outwards.take_while(|&branch| branch != TRUNK).map(|branch| branches[branch].condition);
        self.operands().iter().copied().chain(conditions)
    }

    fn operands(&self) -> &[usize] {
        match &self.work {
            Work::Call(call) | Work::Joint(call, _) => &call.operands[..call.arity],
            Work::Gather { position, .. } | Work::Narrow(position) => std::slice::from_ref(position),
            Work::Placed(pair) => pair,
            Work::Run(run) => &run.inputs,
            _ => &[],
        }
    }
}

pub(super) struct Schedule {
    /// The instruction set of its kernels.
    pub level: SimdLevel,
    pub steps: Vec<Step>,
    pub branches: Vec<Branch>,
    /// Elements a tile.
    pub tile: usize,
    /// The scratch memory has a block for each scalar, spare registers at `spares`, and then the registers.
    pub block_bytes: usize,
    pub spares: usize,
    /// The bytes of a register: a tile, and a cache line that a load may spill into.
    pub tile_bytes: usize,
    pub scratch_bytes: usize,
}

impl Schedule {
    pub(super) fn new(plan: &Plan, stage: &Stage) -> Self {
        let len: usize = stage.shape.iter().product();
        let widest =
            stage.instructions.iter().map(|instruction| instruction.dtype.size()).fold(4, usize::max);
        let tile = (TILE_BYTES / widest).min(MAX_LANES).min(len.next_multiple_of(BLOCK));
        let mut schedule = Schedule {
            level: SimdLevel::current(),
            steps: steps(stage),
            branches: Vec::new(),
            tile,
            block_bytes: BLOCK * widest,
            spares: stage.scalars.len() * BLOCK * widest,
            tile_bytes: tile * widest + CACHE_LINE,
            scratch_bytes: 0,
        };
        let compiles = len >= LONG_LOOP && compiler::is_available();
        if len >= LONG_LOOP {
            let (branches, of_instruction) = branches::find(stage);
            schedule.steps.iter_mut().zip(of_instruction).for_each(|(step, branch)| step.branch = branch);
            schedule.branches = branches;
            if !compiles {
                schedule.merge_arithmetic(stage);
            }
        }
        stage.joints.iter().for_each(|joint| schedule.join(joint));
        schedule.steps.retain(|step| !(matches!(step.work, Work::Nothing) && step.stores.is_empty()));
        if compiles {
            schedule.steps = runs::group(stage, schedule.steps, &schedule.branches, schedule.block_bytes);
        }
        if schedule.is_one_pass(plan, stage) {
            schedule.tile = LONG_TILE.min(len.next_multiple_of(BLOCK));
            schedule.tile_bytes = schedule.tile * widest + CACHE_LINE;
        }
        prefetch::share(&mut schedule.steps, plan, stage, schedule.tile);
        schedule.assign_registers(stage);
        schedule
    }

    /// Whether it is a copy, or one run or cheap op, from arrays in place to arrays in place or to single totals.
    fn is_one_pass(&self, plan: &Plan, stage: &Stage) -> bool {
        let array = |access| Array::new(plan, stage, std::ptr::null_mut(), access);
        let mut passes = self
            .steps
            .iter()
            .filter(|step| !matches!(step.work, Work::Load(_) | Work::Nothing | Work::Narrow(_)));
        let is_cheap = |step: &Step| {
            step.branch == TRUNK
                && matches!(step.work, Work::Run(_) | Work::Call(Call { is_costly: false, .. }))
        };
        // The bits of a sum of floats would change with the tile.
        let is_exact = |store: &Store| {
            let dtype = stage.instructions[store.value].dtype;
            let is_narrow = |step: &Step| step.value == store.value && matches!(step.work, Work::Narrow(_));
            (dtype == DType::Bool || self.steps.iter().any(is_narrow))
                && !(dtype.is_float() && store.reduction == Some(Reduction::Sum))
                && store.access.layout.strides[..] == [0]
        };
        passes.next().is_none_or(is_cheap)
            && passes.next().is_none()
            && stage
                .loads
                .iter()
                .all(|it| it.layout.strides.iter().all(|&it| it == 0) || array(it).flat_size().is_some())
            && stage.stores.iter().all(|it| {
                if it.reduction.is_some() { is_exact(it) } else { array(&it.access).flat_size().is_some() }
            })
    }

    /// Does a cheap op inside the kernel of its only reader, which saves a store and a load.
    fn merge_arithmetic(&mut self, stage: &Stage) {
        let (instructions, steps) = (&stage.instructions, &mut self.steps);
        let mut readers: Vec<usize> = steps.iter().map(|step| step.stores.len()).collect();
        steps.iter().flat_map(Step::operands).for_each(|&operand| readers[operand] += 1);
        self.branches[TRUNK + 1..].iter().for_each(|branch| readers[branch.condition] += 1);
        let binary = |position: usize| match &instructions[position].action {
            Action::Apply { op, operands, .. } => match operands[..] {
                [x] if **op == ops::square::OP => Some((&ops::multiply::OP, [x, x])),
                [a, b] => Some((*op, [a, b])),
                _ => None,
            },
            _ => None,
        };
        for position in 0..steps.len() {
            let Some((outer, pair)) = binary(position) else { continue };
            for side in 0..2 {
                let first = &steps[pair[side]];
                let is_free = pair[0] != pair[1] && readers[pair[side]] == 1 && first.operands().len() < 3;
                if let Some((inner, [a, b])) =
                    binary(pair[side]).filter(|_| is_free && first.branch == steps[position].branch)
                    && let Some(kernel) = merged_kernel(inner, outer, side == 0, instructions[position].dtype)
                {
                    steps[pair[side]].work = Work::Nothing;
                    steps[position].work = Work::Call(Call::new(kernel, &[a, b, pair[1 - side]], false));
                    break;
                }
            }
        }
    }

    /// Makes one call for the parts of a joint, unless that would run on lanes that no one part does.
    fn join(&mut self, joint: &Joint) {
        let (steps, parts) = (&mut self.steps, || joint.parts.iter().flatten().copied());
        let own = || parts().map(|part| steps[part].branch);
        let branch = own()
            .reduce(|a, b| branches::common(&self.branches, a, b))
            .filter(|&all| own().any(|it| it == all));
        let (Some(branch), Some(first), Some(kernel)) =
            (branch, parts().min(), (joint.op.joint_kernel)(joint.dtype))
        else {
            return;
        };
        let Work::Call(call) = steps[first].work else { return };
        parts().for_each(|part| steps[part].work = Work::Part);
        let results = joint.parts.iter().map(|&part| (part, 0)).collect();
        (steps[first].work, steps[first].branch) =
            (Work::Joint(call, Box::new(JointCall { kernel, results })), branch);
    }

    fn assign_registers(&mut self, stage: &Stage) {
        // For each value, the last step that makes, reads or stores it, and its register while it has one.
        let mut ends = vec![0; stage.instructions.len()];
        let mut registers = vec![None; ends.len()];
        for (at, step) in self.steps.iter().enumerate() {
            step.reads(&self.branches).chain([step.value]).for_each(|value| ends[value] = at);
        }
        // Packing lanes takes one for each operand and result.
        let results = if stage.joints.is_empty() { 1 } else { MAX_RESULTS };
        let spares = if self.branches.len() > 1 { MAX_PARAMS + results } else { 1 };
        self.scratch_bytes = self.spares + spares * self.tile_bytes;
        let mut free = Vec::new();
        for (at, step) in self.steps.iter_mut().enumerate() {
            let made: SmallVec<[_; MAX_RESULTS]> = match &mut step.work {
                Work::Part | Work::Nothing => SmallVec::new(),
                Work::Joint(_, joint) => {
                    joint.results.iter_mut().map(|(value, register)| (*value, register)).collect()
                }
                Work::Run(run) => {
                    run.results.iter_mut().map(|it| (Some(it.value), &mut it.register)).collect()
                }
                _ => [(Some(step.value), &mut step.register)].into_iter().collect(),
            };
            // Taken before the operands' registers are freed: a uniform or narrower one would be overwritten.
            let (mut touched, mut unread) = (SmallVec::<[usize; 16]>::from_slice(&[step.value]), Vec::new());
            for (value, register) in made {
                *register = free.pop().unwrap_or_else(|| {
                    self.scratch_bytes += self.tile_bytes;
                    self.scratch_bytes - self.tile_bytes
                });
                match value {
                    Some(value) => registers[value] = Some(*register),
                    None => unread.push(*register),
                }
                touched.extend(value);
            }
            let ended = step.reads(&self.branches).chain(touched).filter(|&value| ends[value] <= at);
            free.extend(ended.filter_map(|value| registers[value].take()).chain(unread));
        }
    }
}

/// A step for each instruction, in the trunk and with no register yet.
fn steps(stage: &Stage) -> Vec<Step> {
    let (mut stores, mut is_read) = (0..0, vec![false; stage.instructions.len()]);
    stage.instructions.iter().flat_map(|it| it.action.operands()).for_each(|&value| is_read[value] = true);
    let step = |(value, Instruction { dtype, action }): (usize, &Instruction)| {
        let count = stage.stores[stores.end..].iter().take_while(|store| store.value == value).count();
        stores = stores.end..stores.end + count;
        let call = |kernel| Work::Call(Call::new(kernel, action.operands(), action.is_costly()));
        let folds_narrow = |store: &Store, from: DType| {
            let row = stage.shape[stage.shape.len() - 1];
            store.access.layout.strides.last() == Some(&0)
                && store.reduction.is_some_and(|it| totals::suits(it, from, *dtype, row))
        };
        let work = match *action {
            Action::Cast(operand)
                if !is_read[value]
                    && stage.stores[stores.clone()]
                        .iter()
                        .all(|it| folds_narrow(it, stage.instructions[operand].dtype)) =>
            {
                Work::Narrow(operand)
            }
            Action::Scalar(_) => Work::Nothing,
            Action::Load(index) => Work::Load(index),
            Action::Gather { load, position } => Work::Gather { load, position },
            Action::Placed(pair) => Work::Placed(pair),
            Action::Cast(operand) => call(cast_kernel(stage.instructions[operand].dtype, *dtype)),
            Action::Apply { op, dtype, .. } => call(
                quotients::kernel(op, dtype).or((op.kernel)(dtype)).expect("the graph checked the dtype"),
            ),
        };
        Step::new(work, value, stores.clone())
    };
    stage.instructions.iter().enumerate().map(step).collect()
}

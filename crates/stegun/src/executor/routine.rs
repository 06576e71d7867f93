//! A stage with its kernels, registers and addresses chosen.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use stegun_graph::plan::{Action, Instruction, Joint, Plan, Stage};
use stegun_ops::{BLOCK, JointKernel, Kernel, MAX_PARAMS, MAX_RESULTS, cast_kernel, merged_kernel, ops};

use super::array::Array;
use super::branches::{self, Branch, TRUNK};
use super::lanes::MAX_LANES;
use super::memory::CACHE_LINE;
use super::prefetch::{self, Line};

/// The most bytes in a register.
const TILE_BYTES: usize = 8 * MAX_LANES;

/// A shorter loop is over before merging ops or skipping branches would pay for itself.
const LONG_LOOP: usize = 1024;

/// A tile holds no more than one row that is at least this long, so that a column is read with no copy.
const LONG_ROW: usize = 192;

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
    /// The first of the instructions of a joint, on the operands of its own call.
    Joint(Call, Box<JointCall>),
    /// Another of them, whose value is already in a register.
    Part,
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
    pub ahead: Vec<Line>,
}

impl Step {
    fn operands(&self) -> &[usize] {
        match &self.work {
            Work::Call(call) | Work::Joint(call, _) => &call.operands[..call.arity],
            Work::Gather { position, .. } => std::slice::from_ref(position),
            Work::Placed(pair) => pair,
            _ => &[],
        }
    }
}

/// A tile is some whole rows or a part of one, so that a row's total does not depend on where the row lies.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub width: usize,
    /// The elements of the most rows that a tile may touch.
    pub span: usize,
}

/// A stage with its kernels, registers and addresses chosen.
pub(super) struct Routine<'a> {
    pub stage: &'a Stage,
    pub loads: Vec<Array>,
    pub stores: Vec<Array>,
    pub steps: Vec<Step>,
    pub branches: Vec<Branch>,
    /// Elements a tile.
    pub tile: usize,
    /// How the tiles keep to rows, if an array has rows.
    pub rows: Option<Rows>,
    /// The scratch memory has a block for each scalar, spare registers at `spares`, and then the registers.
    pub block_bytes: usize,
    pub spares: usize,
    /// The bytes of a register: a tile, and a cache line that a load may spill into.
    pub tile_bytes: usize,
    pub scratch_bytes: usize,
}

// SAFETY: only `Machine::run` follows the pointers, and its caller answers for races.
unsafe impl Sync for Routine<'_> {}

impl<'a> Routine<'a> {
    /// # Safety
    /// `data` is valid for every access of the stage.
    pub(super) unsafe fn new(plan: &Plan, stage: &'a Stage, data: &[*mut u8]) -> Self {
        let len: usize = stage.shape.iter().product();
        let widest =
            stage.instructions.iter().map(|instruction| instruction.dtype.size()).fold(4, usize::max);
        let tile = (TILE_BYTES / widest).min(MAX_LANES).min(len.next_multiple_of(BLOCK));
        let mut routine = Routine {
            stage,
            loads: stage.loads.iter().map(|load| Array::new(plan, stage, data, load)).collect(),
            stores: stage.stores.iter().map(|store| Array::new(plan, stage, data, &store.access)).collect(),
            steps: steps(stage),
            branches: Vec::new(),
            tile,
            rows: None,
            block_bytes: BLOCK * widest,
            spares: stage.scalars.len() * BLOCK * widest,
            tile_bytes: tile * widest + CACHE_LINE,
            scratch_bytes: 0,
        };
        if len >= LONG_LOOP {
            let (branches, of_instruction) = branches::find(stage);
            routine.steps.iter_mut().zip(of_instruction).for_each(|(step, branch)| step.branch = branch);
            routine.branches = branches;
            routine.merge_arithmetic();
            // SAFETY: the caller's promise.
            routine.loads.iter_mut().for_each(|array| unsafe { array.unroll(tile) });
        }
        stage.joints.iter().for_each(|joint| routine.join(joint));
        if routine.loads.iter().chain(&routine.stores).any(Array::has_rows) {
            let width = stage.shape[stage.shape.len() - 1];
            let span = if width >= LONG_ROW { width } else { (tile / width).max(1) * width };
            routine.rows = Some(Rows { width, span });
        }
        routine.steps.retain(|step| !(matches!(step.work, Work::Nothing) && step.stores.is_empty()));
        prefetch::share(&mut routine.steps, routine.loads.iter().chain(&routine.stores), len, tile);
        routine.assign_registers();
        routine
    }

    /// Does a cheap op inside the kernel of its only reader, which saves a store and a load.
    fn merge_arithmetic(&mut self) {
        let (instructions, steps) = (&self.stage.instructions, &mut self.steps);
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

    fn assign_registers(&mut self) {
        // The last reader of each value, and its register.
        let mut lives: SmallVec<[(usize, usize); 64]> =
            smallvec![(usize::MAX, 0); self.stage.instructions.len()];
        let lives = &mut lives[..];
        for step in self.steps.iter().filter(|step| !matches!(step.work, Work::Nothing)) {
            lives[step.value].0 = step.value;
            for &operand in step.operands() {
                if lives[operand].0 != usize::MAX {
                    lives[operand].0 = step.value;
                }
            }
        }
        // Packing lanes takes one for each operand and result.
        let results = if self.stage.joints.is_empty() { 1 } else { MAX_RESULTS };
        let spares = if self.branches.len() > 1 { MAX_PARAMS + results } else { 1 };
        self.scratch_bytes = self.spares + spares * self.tile_bytes;
        let mut free = SmallVec::<[usize; 16]>::new();
        for step in self.steps.iter_mut().filter(|step| !matches!(step.work, Work::Nothing)) {
            // Taken before the operands' registers are freed: a uniform or narrower one would be overwritten.
            let mut take = || {
                free.pop().unwrap_or_else(|| {
                    self.scratch_bytes += self.tile_bytes;
                    self.scratch_bytes - self.tile_bytes
                })
            };
            match &mut step.work {
                Work::Part => {}
                Work::Joint(_, joint) => {
                    joint.results.iter_mut().for_each(|(_, register)| *register = take());
                    for &(value, register) in &joint.results {
                        match value {
                            Some(value) => lives[value].1 = register,
                            None => free.push(register),
                        }
                    }
                }
                _ => {
                    step.register = take();
                    lives[step.value].1 = step.register;
                }
            }
            for &ended in step.operands().iter().chain([&step.value]) {
                if lives[ended].0 == step.value {
                    lives[ended].0 = usize::MAX;
                    free.push(lives[ended].1);
                }
            }
        }
    }
}

/// A step for each instruction, in the trunk and with no register yet.
fn steps(stage: &Stage) -> Vec<Step> {
    let mut stores = 0..0;
    let step = |(value, Instruction { dtype, action }): (usize, &Instruction)| {
        let count = stage.stores[stores.end..].iter().take_while(|store| store.value == value).count();
        stores = stores.end..stores.end + count;
        let call = |kernel| Work::Call(Call::new(kernel, action.operands(), action.is_costly()));
        let work = match *action {
            Action::Scalar(_) => Work::Nothing,
            Action::Load(index) => Work::Load(index),
            Action::Gather { load, position } => Work::Gather { load, position },
            Action::Placed(pair) => Work::Placed(pair),
            Action::Cast(operand) => call(cast_kernel(stage.instructions[operand].dtype, *dtype)),
            Action::Apply { op, dtype, .. } => call((op.kernel)(dtype).expect("the graph checked the dtype")),
        };
        Step { work, value, register: 0, branch: TRUNK, stores: stores.clone(), ahead: Vec::new() }
    };
    stage.instructions.iter().enumerate().map(step).collect()
}

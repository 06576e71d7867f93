//! A register machine over tiles that stay in the L1 cache. It calls the same kernels as a single op does.

use std::ops::Range;
use std::ptr;

use smallvec::{SmallVec, smallvec};
use stegun_graph::plan::{Access, Action, Plan, Stage};
use stegun_graph::{Shape, Strides};
use stegun_ops::{BLOCK, DType, Kernel, MAX_PARAMS, Operand, Strided, cast_kernel, pad};

use super::{Memory, RunError, reduce};

/// The size of a register.
const TILE_BYTES: usize = 2048;

/// In rows at least this long, tiles end with the row, so that rows and columns are read without copying.
const LONG_ROW: usize = 96;

/// Kernel calls between two chances to stop.
const STEPS_A_POLL: usize = 4096;

/// An access with its own axes merged, which can go further than the whole loop's.
struct Array {
    data: *mut u8,
    dtype: DType,
    shape: Shape,
    strides: Strides,
}

impl Array {
    fn new(plan: &Plan, stage: &Stage, data: &[*mut u8], access: &Access) -> Array {
        let (mut shape, mut strides) = (Shape::new(), Strides::new());
        for (&extent, &stride) in stage.shape.iter().zip(&access.layout.strides) {
            match (shape.last_mut(), strides.last_mut()) {
                (Some(outer), Some(step)) if Some(*step) == stride.checked_mul(extent as isize) => {
                    (*outer, *step) = (*outer * extent, stride);
                }
                _ => {
                    shape.push(extent);
                    strides.push(stride);
                }
            }
        }
        let data = data[access.buffer].wrapping_offset(access.layout.offset);
        Array { data, dtype: plan.buffers[access.buffer].expr.dtype(), shape, strides }
    }

    fn at(&self, data: *mut u8) -> Strided<'_> {
        Strided { data, dtype: self.dtype, shape: &self.shape, strides: &self.strides }
    }

    /// # Safety
    /// As for [`Strided::read`].
    #[inline]
    unsafe fn read(&self, start: usize, count: usize, register: *mut u8) -> Operand {
        // SAFETY: the caller's promise.
        unsafe {
            if let (&[.., _, width], &[.., 0]) = (&self.shape[..], &self.strides[..])
                && start % width + count <= width
            {
                self.at(self.data).load(start, 1, self.dtype, register);
                return Operand { data: register, uniform: true };
            }
            self.at(self.data).read(start, count, self.dtype, register)
        }
    }
}

enum Work {
    Load(usize),
    /// A kernel, its operands, and how many of those count.
    Call(Kernel, [u32; MAX_PARAMS], usize),
    /// A scalar, which is in its register from the start.
    Nothing,
}

struct Step {
    work: Work,
    /// The instruction whose value this makes.
    value: usize,
    /// Where its register starts in the scratch memory.
    register: usize,
    stores: Range<usize>,
}

/// A stage with its kernels, registers and addresses chosen.
pub(super) struct Program<'a> {
    stage: &'a Stage,
    loads: SmallVec<[Array; 6]>,
    stores: SmallVec<[Array; 4]>,
    steps: Vec<Step>,
    /// Elements a tile.
    tile: usize,
    /// The scratch memory has a block for each scalar, a spare register, and then the registers.
    block_bytes: usize,
    scratch_bytes: usize,
}

// SAFETY: only `Machine::run` follows the pointers, and its caller answers for races.
unsafe impl Sync for Program<'_> {}

impl<'a> Program<'a> {
    pub(super) fn new(plan: &Plan, stage: &'a Stage, data: &[*mut u8]) -> Self {
        let instructions = &stage.instructions;
        let widest = instructions.iter().map(|instruction| instruction.dtype.size()).fold(4, usize::max);
        let tile = (TILE_BYTES / widest).min(stage.shape.iter().product::<usize>().next_multiple_of(BLOCK));
        let (block_bytes, tile_bytes) = (BLOCK * widest, tile * widest);

        // The last reader of each value, and its register.
        let mut lives: SmallVec<[(usize, usize); 64]> = smallvec![(0, 0); instructions.len()];
        for (position, instruction) in instructions.iter().enumerate() {
            lives[position].0 = position;
            instruction.action.operands().iter().for_each(|&operand| lives[operand].0 = position);
        }
        let mut scratch_bytes = stage.scalars.len() * block_bytes + tile_bytes;
        let mut free = SmallVec::<[usize; 16]>::new();
        let mut steps = Vec::with_capacity(instructions.len());
        let mut stores = 0..0;
        for (value, instruction) in instructions.iter().enumerate() {
            let count = stage.stores[stores.end..].iter().take_while(|store| store.value == value).count();
            stores = stores.end..stores.end + count;
            let operands = instruction.action.operands();
            let call = |kernel| {
                let padded = std::array::from_fn(|index| operands[index.min(operands.len() - 1)] as u32);
                Work::Call(kernel, padded, operands.len())
            };
            let work = match instruction.action {
                Action::Scalar(_) => {
                    lives[value].0 = usize::MAX;
                    steps.extend((count > 0).then(|| Step {
                        work: Work::Nothing,
                        value,
                        register: 0,
                        stores: stores.clone(),
                    }));
                    continue;
                }
                Action::Load(index) => Work::Load(index),
                Action::Cast(operand) => call(cast_kernel(instructions[operand].dtype, instruction.dtype)),
                Action::Apply { op, dtype, .. } => {
                    call((op.kernel)(dtype).expect("the graph checked the dtype"))
                }
            };
            // Taken before the operands' registers are freed: a uniform or narrower operand would be overwritten.
            let register = free.pop().unwrap_or_else(|| {
                scratch_bytes += tile_bytes;
                scratch_bytes - tile_bytes
            });
            lives[value].1 = register;
            for &ended in operands.iter().chain([&value]) {
                if lives[ended].0 == value {
                    lives[ended].0 = usize::MAX;
                    free.push(lives[ended].1);
                }
            }
            steps.push(Step { work, value, register, stores: stores.clone() });
        }
        Program {
            stage,
            loads: stage.loads.iter().map(|load| Array::new(plan, stage, data, load)).collect(),
            stores: stage.stores.iter().map(|store| Array::new(plan, stage, data, &store.access)).collect(),
            steps,
            tile,
            block_bytes,
            scratch_bytes,
        }
    }
}

/// One thread's registers for a program.
pub(super) struct Machine<'a> {
    program: &'a Program<'a>,
    scratch: Memory,
    /// Where each instruction's value is for the current tile.
    values: SmallVec<[Operand; 64]>,
    /// The address that each store writes to.
    targets: SmallVec<[*mut u8; 4]>,
    steps_since_poll: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn new(program: &'a Program<'a>) -> Result<Self, RunError> {
        let mut scratch = Memory::new(program.scratch_bytes)?;
        let values = program.stage.instructions.iter().map(|instruction| {
            let Action::Scalar(index) = instruction.action else {
                return Operand { data: ptr::null(), uniform: false };
            };
            // SAFETY: the scratch memory starts with a block for each scalar, which is longer than its bits.
            unsafe {
                let block = scratch.data().add(index * program.block_bytes);
                block.cast::<[u8; 16]>().write(program.stage.scalars[index].0);
                pad(instruction.dtype, block, 1);
                Operand { data: block, uniform: true }
            }
        });
        let (values, targets) = (values.collect(), program.stores.iter().map(|store| store.data).collect());
        Ok(Machine { program, scratch, values, targets, steps_since_poll: 0 })
    }

    /// Sends a reduction to other running values.
    pub(super) fn redirect(&mut self, store: usize, data: *mut u8) {
        self.targets[store] = data;
    }

    /// Computes a range of the loop. Returns false if it stopped early.
    ///
    /// # Safety
    /// The program's buffers are valid, and no other thread uses the places that this range writes.
    pub(super) unsafe fn run(&mut self, range: Range<usize>, should_stop: &mut dyn FnMut() -> bool) -> bool {
        let Program { stage, steps, tile, .. } = self.program;
        let row = stage.shape[1..].last().copied().filter(|&width| width >= LONG_ROW);
        let mut start = range.start;
        while start < range.end {
            let count = (range.end - start).min(*tile).min(row.map_or(usize::MAX, |row| row - start % row));
            // SAFETY: the caller's promise.
            unsafe { self.run_tile(start, count) };
            start += count;
            self.steps_since_poll += steps.len();
            if self.steps_since_poll >= STEPS_A_POLL {
                self.steps_since_poll = 0;
                if should_stop() {
                    return false;
                }
            }
        }
        true
    }

    unsafe fn run_tile(&mut self, start: usize, count: usize) {
        let program = self.program;
        let (scratch, values) = (self.scratch.data(), &mut self.values[..]);
        let (spare, blocks) = (program.stage.scalars.len() * program.block_bytes, count.div_ceil(BLOCK));
        // SAFETY: the promise made to `run`. A register holds a tile of the widest dtype.
        unsafe {
            for step in &program.steps {
                let mut out = scratch.add(step.register);
                let mut stores = step.stores.clone();
                match step.work {
                    Work::Nothing => {}
                    Work::Load(index) => values[step.value] = program.loads[index].read(start, count, out),
                    Work::Call(kernel, operands, arity) => {
                        let operands = operands.map(|operand| values[operand as usize]);
                        let uniform = operands.iter().fold(true, |all, operand| all & operand.uniform);
                        if !stores.is_empty()
                            && !uniform
                            && program.stage.stores[stores.start].reduction.is_none()
                        {
                            let array = &program.stores[stores.start];
                            if let Some(place) = array.at(array.data).in_place(start, count, array.dtype) {
                                (out, stores.start) = (place, stores.start + 1);
                            }
                        }
                        kernel(&operands[..arity], out, if uniform { 1 } else { blocks });
                        values[step.value] = Operand { data: out, uniform };
                    }
                }
                for index in stores {
                    let array = program.stores[index].at(self.targets[index]);
                    let tile = aligned_tile(values[step.value], array.dtype, count, scratch.add(spare));
                    match program.stage.stores[index].reduction {
                        Some(reduction) => reduce::fold(reduction, &array, start, count, tile),
                        None => array.store(start, count, array.dtype, tile),
                    }
                }
            }
        }
    }
}

/// The `count` elements of a value, copied to `spare` if it is uniform or not aligned.
unsafe fn aligned_tile(value: Operand, dtype: DType, count: usize, spare: *mut u8) -> *const u8 {
    if (!value.uniform || count <= BLOCK) && value.data.addr() & (dtype.size() - 1) == 0 {
        return value.data;
    }
    let stride = if value.uniform { 0 } else { dtype.size() as isize };
    let source = Strided { data: value.data.cast_mut(), dtype, shape: &[count], strides: &[stride] };
    // SAFETY: the value has `count` elements or is uniform, and `spare` is a register.
    unsafe { source.load(0, count, dtype, spare) };
    spare
}

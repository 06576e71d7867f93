//! A register machine over tiles that stay in the L1 cache. It calls the same kernels as a single op does.

use std::ops::Range;
use std::{ptr, slice};

use smallvec::SmallVec;
use stegun_graph::plan::{Action, Instruction, Store};
use stegun_graph::{Reduction, ScalarBits};
use stegun_ops::{BLOCK, DType, MAX_PARAMS, MAX_RESULTS, Operand, Strided, cast_kernel, pad};

use super::array::Tile;
use super::branches::TRUNK;
use super::compiler::{MAX_STREAMS, Stream};
use super::lanes::Lanes;
use super::routine::Routine;
use super::runs::Run;
use super::schedule::{Call, JointCall, Schedule, Step, Work};
use super::{Memory, RunError, indexed, reduce, totals};

/// Kernel calls between two chances to stop.
const STEPS_A_POLL: usize = 256;

/// The most bytes that a fill copies from its own start, which stay in the L1 cache.
const FILLED_AT_ONCE: usize = 4096;

/// A last tile that is this long does its whole blocks in place, and leaves only the rest to be copied.
const LONG_TAIL: usize = 256;

/// The value of work that no lane needs: a block of the widest dtype.
const UNNEEDED: Operand = Operand { data: ZEROS.as_ptr().cast(), uniform: true };
static ZEROS: [u128; BLOCK] = [0; BLOCK];

/// The lanes that need a branch.
struct Need {
    /// The start of the tile that this is about.
    start: usize,
    lanes: Lanes,
    count: usize,
}

/// Whether packing `needed` lanes of `count` together costs less than running a costly op on the others.
fn is_sparse(needed: usize, count: usize) -> bool {
    3 * needed <= 2 * count
}

/// One thread's registers for a routine.
pub(super) struct Machine<'a> {
    routine: &'a Routine<'a>,
    scratch: Memory,
    /// Where each instruction's value is for the current tile.
    values: SmallVec<[Operand; 16]>,
    /// The address that each store writes to.
    targets: SmallVec<[*mut u8; 4]>,
    needs: SmallVec<[Need; 1]>,
    steps_since_poll: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn new(routine: &'a Routine<'a>, scalars: &[ScalarBits]) -> Result<Self, RunError> {
        let mut scratch = Memory::new(routine.schedule.scratch_bytes)?;
        let values = routine.stage.instructions.iter().map(|instruction| {
            let Action::Scalar(index) = instruction.action else {
                return Operand { data: ptr::null(), uniform: false };
            };
            // SAFETY: the scratch memory starts with a block for each scalar, which is longer than its bits.
            unsafe {
                let block = scratch.data().add(index * routine.schedule.block_bytes);
                block.cast::<[u8; 16]>().write(scalars[routine.stage.scalars[index]].0);
                pad(instruction.dtype, block, 1);
                Operand { data: block, uniform: true }
            }
        });
        let (values, targets) = (values.collect(), routine.stores.iter().map(|store| store.data).collect());
        let unknown = |_| Need { start: usize::MAX, lanes: Lanes::default(), count: 0 };
        let needs = routine.schedule.branches.iter().map(unknown).collect();
        Ok(Machine { routine, scratch, values, targets, needs, steps_since_poll: 0 })
    }

    /// Sends a reduction to other running values.
    pub(super) fn redirect(&mut self, store: usize, data: *mut u8) {
        self.targets[store] = data;
    }

    /// Whether the stage is only an `any` or an `all` of every element, whose answer this thread has found.
    ///
    /// # Safety
    /// As for `run`.
    pub(super) unsafe fn is_decided(&self) -> bool {
        let [Store { reduction: Some(reduction), access, value, .. }] = &self.routine.stage.stores[..] else {
            return false;
        };
        let Instruction { dtype, action } = &self.routine.stage.instructions[*value];
        let is_whole =
            access.layout.strides.iter().all(|&it| it == 0) && !matches!(action, Action::Placed(_));
        // SAFETY: the caller's promise.
        *dtype == DType::Bool
            && is_whole
            && (unsafe { *self.targets[0] } == 0) == (*reduction == Reduction::Min)
    }

    /// Computes a range of the loop. Returns false if it stopped early.
    ///
    /// # Safety
    /// The routine's buffers are valid, and no other thread uses the places that this range writes.
    pub(super) unsafe fn run(&mut self, range: Range<usize>) -> bool {
        let Routine { schedule: Schedule { steps, tile, .. }, rows, .. } = self.routine;
        let mut start = range.start;
        while start < range.end {
            let in_rows = rows.map_or(usize::MAX, |rows| rows.span - start % rows.width);
            let mut count = (range.end - start).min(*tile).min(in_rows);
            if start + count == range.end
                && count >= LONG_TAIL
                && rows.is_none()
                && !self.routine.has_reductions()
            {
                count -= count % BLOCK;
            }
            let tile = Tile { start, count, has_room: start + count.next_multiple_of(BLOCK) <= range.end };
            for step in steps {
                step.ahead.iter().for_each(|lines| lines.request(self.routine, start));
                // SAFETY: the caller's promise.
                unsafe { self.run_step(step, &tile) };
            }
            start += count;
            self.steps_since_poll += self.routine.stage.instructions.len();
            if self.steps_since_poll >= STEPS_A_POLL {
                self.steps_since_poll = 0;
                if stegun_ops::interrupt::is_interrupted() {
                    return false;
                }
            }
        }
        true
    }

    /// # Safety
    /// The promise made to `run`. Earlier steps have run on this tile.
    #[inline(always)]
    unsafe fn run_step(&mut self, step: &Step, tile: &Tile) {
        let (routine, Tile { start, count, .. }) = (self.routine, *tile);
        // SAFETY: the caller's promise. A register holds a tile of the widest dtype.
        unsafe {
            let mut out = self.scratch.data().add(step.register);
            let mut stores = step.stores.clone();
            match &step.work {
                Work::Nothing | Work::Part => {}
                Work::Run(run) => return self.call_run(step, run, tile),
                Work::Joint(call, joint) => self.call_joint(step, call, joint, tile),
                Work::Load(index) => self.values[step.value] = routine.loads[*index].read(tile, out),
                &Work::Gather { load, position } => {
                    let (array, positions) = (&routine.loads[load], self.values[position]);
                    indexed::gather(array.table(array.data), positions, count, out);
                    self.values[step.value] = Operand { data: out, uniform: positions.uniform };
                }
                Work::Placed(pair) => {
                    let (store, pair) = (stores.start, pair.map(|value| self.values[value]));
                    let reduction =
                        routine.stage.stores[store].reduction.expect("only a reduction has positions");
                    return indexed::accumulate(
                        reduction,
                        routine.stores[store].table(self.targets[store]),
                        pair,
                        count,
                    );
                }
                &Work::Narrow(operand) => {
                    let dtype = routine.stage.instructions[operand].dtype;
                    let values = aligned_tile(self.values[operand], dtype, count, self.spare(0));
                    return stores.for_each(|store| {
                        let reduction =
                            routine.stage.stores[store].reduction.expect("only reductions read it");
                        let running = routine.stores[store].at(self.targets[store]);
                        totals::fold(reduction, &running, start, count, (values, dtype));
                    });
                }
                Work::Call(call) if step.branch != TRUNK => {
                    self.values[step.value] = self.call_in_branch(step, call, start, count, out);
                }
                Work::Call(call) => {
                    let (operands, uniform) = self.operands(call);
                    if !uniform && let Some(place) = self.take_place(&mut stores, tile) {
                        out = place;
                    }
                    (call.kernel)(
                        &operands[..call.arity],
                        out,
                        if uniform { 1 } else { count.div_ceil(BLOCK) },
                    );
                    self.values[step.value] = Operand { data: out, uniform };
                }
            }
            self.store(step.value, stores, tile);
        }
    }

    /// The place of the first of some stores, which is then done, if a kernel can write the tile there.
    #[inline(always)]
    fn take_place(&self, stores: &mut Range<usize>, tile: &Tile) -> Option<*mut u8> {
        let first = stores.clone().next().filter(|&it| self.routine.stage.stores[it].reduction.is_none())?;
        self.routine.stores[first].in_place(tile).inspect(|_| stores.start += 1)
    }

    /// # Safety
    /// As for `run_step`, and these are stores of the value, which has been made.
    #[inline(always)]
    unsafe fn store(&mut self, value: usize, stores: Range<usize>, tile: &Tile) {
        let (routine, Tile { start, count, .. }) = (self.routine, *tile);
        for index in stores {
            let array = routine.stores[index].at(self.targets[index]);
            // SAFETY: the caller's promise.
            unsafe {
                if let (Operand { data, uniform: true }, None) =
                    (self.values[value], routine.stage.stores[index].reduction)
                    && let Some(place) = routine.stores[index].in_place(tile)
                {
                    fill(place, data, array.dtype.size(), count);
                    continue;
                }
                let values = aligned_tile(self.values[value], array.dtype, count, self.spare(0));
                match routine.stage.stores[index].reduction {
                    Some(reduction) => reduce::fold(reduction, &array, start, count, values),
                    None => array.store(start, count, array.dtype, values),
                }
            }
        }
    }

    /// # Safety
    /// As for `run_step`.
    #[inline(never)]
    unsafe fn call_run(&mut self, step: &Step, run: &Run, tile: &Tile) {
        let (instructions, scratch) = (&self.routine.stage.instructions, self.scratch.data());
        // SAFETY: the caller's promise. Each result has a register of its own, and the scalars come before those.
        unsafe {
            if step.branch != TRUNK {
                self.find_need(step.branch, tile.start, tile.count);
                if self.needs[step.branch].count == 0 {
                    return run.results.iter().for_each(|result| self.values[result.value] = UNNEEDED);
                }
            }
            let stream = |operand, value: usize| run.code.stream(operand, instructions[value].dtype.size());
            let (mut streams, mut first_stores) = ([Stream::NONE; MAX_STREAMS], [0; MAX_STREAMS]);
            for (at, result) in run.results.iter().enumerate() {
                let mut stores = result.stores.clone();
                let data = self.take_place(&mut stores, tile).unwrap_or(scratch.add(result.register));
                self.values[result.value] = Operand { data, uniform: false };
                (streams[at], first_stores[at]) =
                    (stream(self.values[result.value], result.value), stores.start);
            }
            for (slot, &input) in streams[run.results.len()..].iter_mut().zip(&run.inputs) {
                *slot = stream(self.values[input], input);
            }
            run.code.run(&streams, scratch, tile.count.div_ceil(BLOCK));
            for (result, first) in run.results.iter().zip(first_stores) {
                self.store(result.value, first..result.stores.end, tile);
            }
        }
    }

    /// The operands of a call, and whether they are all uniform.
    #[inline(always)]
    fn operands(&self, call: &Call) -> ([Operand; MAX_PARAMS], bool) {
        let [a, b, c, d] = call.operands;
        let [a, b, c, d] = [self.values[a], self.values[b], self.values[c], self.values[d]];
        ([a, b, c, d], a.uniform & b.uniform & c.uniform & d.uniform)
    }

    fn spare(&mut self, index: usize) -> *mut u8 {
        self.scratch
            .data()
            .wrapping_add(self.routine.schedule.spares + index * self.routine.schedule.tile_bytes)
    }

    /// Runs a call on no lanes, on the few that need it, or on all. The lanes that are left out become zeros.
    ///
    /// # Safety
    /// As for `run_step`.
    unsafe fn call_in_branch(
        &mut self,
        step: &Step,
        call: &Call,
        start: usize,
        count: usize,
        out: *mut u8,
    ) -> Operand {
        // SAFETY: the caller's promise. With branches, there is a spare register an operand, and one more.
        unsafe {
            self.find_need(step.branch, start, count);
            let (needed, (mut operands, uniform)) = (self.needs[step.branch].count, self.operands(call));
            let operands = &mut operands[..call.arity];
            if needed == 0 {
                return UNNEEDED;
            }
            if uniform || !call.is_costly || !is_sparse(needed, count) {
                (call.kernel)(operands, out, if uniform { 1 } else { count.div_ceil(BLOCK) });
                return Operand { data: out, uniform };
            }
            let packed = self.spare(MAX_PARAMS);
            self.pack_operands(step, call, operands, count);
            (call.kernel)(operands, packed, needed.div_ceil(BLOCK));
            self.unpack(step, step.value, packed, out, count);
            Operand { data: out, uniform: false }
        }
    }

    /// As `call_in_branch`, in any branch and for every result of a joint.
    ///
    /// # Safety
    /// As for `run_step`.
    #[inline(never)]
    unsafe fn call_joint(&mut self, step: &Step, call: &Call, joint: &JointCall, tile: &Tile) {
        let (count, (mut operands, uniform)) = (tile.count, self.operands(call));
        let operands = &mut operands[..call.arity];
        let outs: SmallVec<[_; MAX_RESULTS]> =
            joint.results.iter().map(|it| self.scratch.data().wrapping_add(it.1)).collect();
        let values = joint.results.iter().enumerate().filter_map(|(index, it)| Some((index, it.0?)));
        // SAFETY: the caller's promise. Each result has its own register, and with branches a spare one too.
        unsafe {
            let mut needed = count;
            if step.branch != TRUNK {
                self.find_need(step.branch, tile.start, count);
                needed = self.needs[step.branch].count;
            }
            if needed == 0 {
                return values.for_each(|(_, value)| self.values[value] = UNNEEDED);
            }
            if uniform || !is_sparse(needed, count) {
                (joint.kernel)(operands, &outs, if uniform { 1 } else { count.div_ceil(BLOCK) });
            } else {
                let packed: [_; MAX_RESULTS] = std::array::from_fn(|index| self.spare(MAX_PARAMS + index));
                self.pack_operands(step, call, operands, count);
                (joint.kernel)(operands, &packed[..outs.len()], needed.div_ceil(BLOCK));
                values
                    .clone()
                    .for_each(|(index, value)| self.unpack(step, value, packed[index], outs[index], count));
            }
        }
        values.for_each(|(index, value)| self.values[value] = Operand { data: outs[index], uniform });
    }

    /// Moves the lanes that a step needs of each operand to the start of a spare register.
    ///
    /// # Safety
    /// As for `run_step`, and the need of the step's branch has been found for this tile, and is not empty.
    unsafe fn pack_operands(&mut self, step: &Step, call: &Call, operands: &mut [Operand], count: usize) {
        let Need { lanes, count: needed, .. } = self.needs[step.branch];
        for (index, operand) in operands.iter_mut().enumerate().filter(|(_, operand)| !operand.uniform) {
            let (dtype, packed) =
                (self.routine.stage.instructions[call.operands[index]].dtype, self.spare(index));
            // SAFETY: the caller's promise. With branches, there is a spare register for each operand.
            unsafe {
                lanes.pack::<false>(dtype.size(), count.next_multiple_of(BLOCK), operand.data, packed);
                pad(dtype, packed, needed);
            }
            operand.data = packed;
        }
    }

    /// Moves the packed lanes of a value back to their places.
    ///
    /// # Safety
    /// As for `pack_operands`, and `packed` and `out` are distinct registers.
    unsafe fn unpack(&self, step: &Step, value: usize, packed: *const u8, out: *mut u8, count: usize) {
        let size = self.routine.stage.instructions[value].dtype.size();
        // SAFETY: the caller's promise.
        unsafe {
            self.needs[step.branch].lanes.pack::<true>(size, count.next_multiple_of(BLOCK), packed, out)
        };
    }

    /// # Safety
    /// The conditions of the branch, and of those around it, have been computed for this tile.
    unsafe fn find_need(&mut self, index: usize, start: usize, count: usize) {
        if self.needs[index].start == start {
            return;
        }
        let mut lanes = Lanes::all(count);
        if index != TRUNK {
            let branch = self.routine.schedule.branches[index];
            let dtype = self.routine.stage.instructions[branch.condition].dtype;
            // SAFETY: the caller's promise.
            unsafe { self.find_need(branch.parent, start, count) };
            let mut condition = self.values[branch.condition];
            let blocks = if condition.uniform { 1 } else { count.div_ceil(BLOCK) };
            // SAFETY: the caller's promise. A value has whole blocks, and so does a spare register.
            let flags = unsafe {
                if dtype != DType::Bool {
                    cast_kernel(dtype, DType::Bool)(&[condition], self.spare(0), blocks);
                    condition.data = self.spare(0);
                }
                slice::from_raw_parts(condition.data, blocks * BLOCK)
            };
            lanes = self.needs[branch.parent].lanes;
            if !condition.uniform {
                lanes.keep(flags, branch.is_nonzero);
            } else if (flags[0] != 0) != branch.is_nonzero {
                lanes = Lanes::default();
            }
        }
        self.needs[index] = Need { start, lanes, count: lanes.count() };
    }
}

/// Repeats a block of elements of this size over `count` of them, in whole blocks.
///
/// # Safety
/// The block is readable, and the place is writable and apart from it.
unsafe fn fill(place: *mut u8, block: *const u8, size: usize, count: usize) {
    let (bytes, mut done) = (count.next_multiple_of(BLOCK) * size, BLOCK * size);
    // SAFETY: the caller's promise.
    unsafe {
        place.copy_from_nonoverlapping(block, done);
        while done < bytes {
            let more = done.min(bytes - done).min(FILLED_AT_ONCE);
            place.add(done).copy_from_nonoverlapping(place, more);
            done += more;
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

//! A stage, split into what a kernel is compiled from and what it is launched with.

use stegun_graph::plan::{Access, Action, Instruction, Stage, Store};
use stegun_graph::{Reduction, ScalarBits};
use stegun_ops::DType;

use crate::CudaError;

pub(crate) const BLOCK_THREADS: usize = 256;

/// The bytes of the widest memory access.
const PACKET_BYTES: usize = 16;
/// Enough threads to fill the largest GPUs. A reduction is not spread over more.
pub(crate) const FULL_THREADS: usize = 1 << 18;
/// The packets that a thread of a reduction should get, to be worth its partial result.
const PACKETS_A_LANE: usize = 16;
/// Neighbouring threads read neighbouring packets of a long reduced row, a cache line among them.
const LANES_A_ROW: usize = 8;
const MAX_PARAMETER_BYTES: usize = 32_764;

/// All that the source depends on, and so the key of the cache: no size, stride, address or scalar.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kernel {
    pub instructions: Vec<Instruction>,
    /// The position of each stored value, and how it is combined.
    pub stores: Vec<(usize, Option<Reduction>)>,
    pub rank: usize,
    /// A bit for each axis that the reductions combine along.
    pub reduced: u64,
    pub loads: usize,
    pub scalars: usize,
}

impl Kernel {
    /// The neighbours along the last axis that a thread handles at once.
    pub fn width(&self) -> usize {
        let loads = self.instructions.iter().filter(|step| matches!(step.action, Action::Load(_)));
        let plain =
            self.stores.iter().filter(|store| store.1.is_none()).map(|store| &self.instructions[store.0]);
        PACKET_BYTES / loads.chain(plain).map(|step| step.dtype.size()).max().unwrap_or(DType::F32.size())
    }
}

/// One launch. Each of `lanes` threads takes a share of the reduced axes for one packet of the others.
pub(crate) struct Launch<'a> {
    pub kernel: Kernel,
    pub shape: &'a [usize],
    pub loads: Vec<&'a Access>,
    /// Indices into the scalars of the plan.
    pub scalars: Vec<usize>,
    pub stores: Vec<&'a Store>,
    /// Packets along the axes that are not reduced, and along those that are.
    pub packets: [usize; 2],
    pub lanes: usize,
}

/// One launch for the stage, or one for each set of axes if its reductions differ in theirs.
pub(crate) fn launches(stage: &Stage) -> Vec<Launch<'_>> {
    let axes = |store: &Store| {
        let strides = store.access.layout.strides.iter().enumerate();
        store.reduction.map(|_| strides.map(|(axis, &stride)| u64::from(stride == 0) << axis).sum::<u64>())
    };
    let mut sets: Vec<u64> = stage.stores.iter().filter_map(axes).collect();
    sets.sort_unstable();
    sets.dedup();
    if sets.is_empty() {
        sets.push(0);
    }
    let stores_of = |set| stage.stores.iter().filter(|store| axes(store).unwrap_or(sets[0]) == set).collect();
    sets.iter().map(|&set| Launch::new(stage, set, stores_of(set))).collect()
}

impl<'a> Launch<'a> {
    fn new(stage: &'a Stage, reduced: u64, stores: Vec<&'a Store>) -> Self {
        let mut needed = vec![false; stage.instructions.len()];
        stores.iter().for_each(|store| needed[store.value] = true);
        for (position, step) in stage.instructions.iter().enumerate().rev() {
            if needed[position] {
                step.action.operands().iter().for_each(|&operand| needed[operand] = true);
            }
        }
        let (mut instructions, mut loads, mut scalars) = (Vec::new(), Vec::new(), Vec::new());
        let mut moved_to = vec![0; needed.len()];
        for (position, step) in
            stage.instructions.iter().enumerate().filter(|&(position, _)| needed[position])
        {
            let mut step = step.clone();
            match &mut step.action {
                Action::Load(index) => {
                    loads.push(&stage.loads[*index]);
                    *index = loads.len() - 1;
                }
                Action::Scalar(index) => {
                    scalars.push(stage.scalars[*index]);
                    *index = scalars.len() - 1;
                }
                Action::Cast(operand) => *operand = moved_to[*operand],
                Action::Apply { operands, .. } => operands.iter_mut().for_each(|at| *at = moved_to[*at]),
                Action::Gather { load, position } => {
                    loads.push(&stage.loads[*load]);
                    (*load, *position) = (loads.len() - 1, moved_to[*position]);
                }
                Action::Placed(_) => unreachable!("a GPU's plan accumulates in a call"),
            }
            moved_to[position] = instructions.len();
            instructions.push(step);
        }

        let rank = stage.shape.len();
        let values = stores.iter().map(|store| (moved_to[store.value], store.reduction)).collect();
        let kernel = Kernel {
            instructions,
            stores: values,
            rank,
            reduced,
            loads: loads.len(),
            scalars: scalars.len(),
        };
        let mut packets = [1, 1];
        for (axis, &extent) in stage.shape.iter().enumerate() {
            packets[(reduced >> axis & 1) as usize] *=
                extent.div_ceil(if axis + 1 == rank { kernel.width() } else { 1 });
        }
        let least = if reduced >> (rank - 1) == 1 { LANES_A_ROW } else { 1 };
        let lanes =
            (FULL_THREADS / packets[0].max(1)).max(least).min(packets[1].div_ceil(PACKETS_A_LANE)).max(1);
        Launch { kernel, shape: &stage.shape, loads, scalars, stores, packets, lanes }
    }

    pub fn threads(&self) -> usize {
        self.packets[0] * self.lanes
    }

    /// The `Parameters` of `headers/loop.cuh`, given the address of each load's and store's buffer and its
    /// bytes, which are 0 for a store unless each lane has its own copy.
    pub fn words(
        &self,
        places: impl Iterator<Item = (u64, usize)>,
        scalars: &[ScalarBits],
    ) -> Result<Vec<u64>, CudaError> {
        let counts = [self.packets[0], self.packets[1], self.lanes];
        let mut words: Vec<u64> = counts.iter().chain(self.shape).map(|&count| count as u64).collect();
        let accesses = self.loads.iter().copied().chain(self.stores.iter().map(|store| &store.access));
        for (Access { layout, .. }, (address, bytes)) in accesses.zip(places) {
            words.extend([address.wrapping_add_signed(layout.offset as i64), bytes as u64]);
            words.extend(layout.strides.iter().map(|&stride| stride as u64));
        }
        // C++ has no empty arrays, so there is always a spare scalar.
        for scalar in self.scalars.iter().map(|&index| &scalars[index]).chain([&ScalarBits::new(&[])]) {
            words.extend(scalar.0.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word)));
        }
        within("bytes of arrays' strides and scalars", size_of_val(&words[..]), MAX_PARAMETER_BYTES)
            .map(|()| words)
    }
}

pub(crate) fn blocks_for(threads: usize) -> Result<u32, CudaError> {
    let blocks = threads.div_ceil(BLOCK_THREADS);
    within("blocks of threads", blocks, i32::MAX as usize).map(|()| blocks as u32)
}

fn within(what: &'static str, given: usize, limit: usize) -> Result<(), CudaError> {
    if given <= limit { Ok(()) } else { Err(CudaError::TooLarge { what, given, limit }) }
}

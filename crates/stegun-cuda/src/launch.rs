//! Queues a plan's stages on a stream.

use stegun_graph::plan::{Access, Action, Buffer, Instruction, Plan, Stage, Store, is_native};
use stegun_graph::{Arguments, Expr, Layout, ScalarBits};

use crate::kernel::{Launch, launches};
use crate::{Address, CudaError, Device, calls, source};

/// Temporaries up to this size share one allocation, since a loop over elements can have one for each.
const SMALL_BYTES: usize = 4096;

/// Enough for the widest memory access.
const ALIGNMENT: usize = 16;

/// Where work goes.
pub struct Queue<'a, M, E> {
    /// The GPU.
    pub device: &'a Device,
    /// The stream's handle; 0 is the default stream.
    pub stream: usize,
    /// Gives memory and its owner. That is dropped once the last use is queued, and must let that use finish.
    pub allocate: &'a mut dyn FnMut(usize) -> Result<(Address, M), E>,
}

/// Queues every stage, without waiting for any. `inputs` and `outputs` have the address of each one's first
/// element, and `None` for a constant, which is uploaded.
///
/// # Safety
/// The arguments came with the plan. Each address is on the queue's GPU, aligned to its dtype, and valid for
/// its buffer's shape and strides until the work is done. Outputs overlap nothing.
pub unsafe fn run<M, E: From<CudaError>>(
    plan: &Plan,
    arguments: &Arguments,
    inputs: &[Option<Address>],
    outputs: &[Address],
    queue: &mut Queue<M, E>,
) -> Result<(), E> {
    check(plan)?;
    let memory = |buffer: &Buffer| Memory { address: 0, bytes: buffer.value_type.bytes() };
    let mut buffers: Vec<_> = plan.buffers.iter().map(memory).collect();
    buffers.iter_mut().zip(inputs).for_each(|(buffer, address)| buffer.address = address.unwrap_or(0));
    plan.outputs.iter().zip(outputs).for_each(|(&buffer, &address)| buffers[buffer].address = address);

    let is_small = |buffer: &Memory| buffer.address == 0 && buffer.bytes <= SMALL_BYTES;
    let room = |buffer: &Memory| buffer.bytes.max(1).next_multiple_of(ALIGNMENT);
    let shared = match buffers.iter().filter(|buffer| is_small(buffer)).map(room).sum() {
        0 => None,
        bytes => Some((queue.allocate)(bytes)?),
    };
    let mut next = shared.as_ref().map_or(0, |shared| shared.0);
    for buffer in buffers.iter_mut().filter(|buffer| is_small(buffer)) {
        (buffer.address, next) = (next, next + room(buffer) as u64);
    }

    // Any other lives from the first stage that needs it to the last.
    let mut owners: Vec<Option<M>> = buffers.iter().map(|_| None).collect();
    let mut constants: Vec<_> = arguments.inputs.iter().map(Expr::constant_bytes).collect();
    for (index, stage) in plan.stages.iter().enumerate() {
        let used = || stage.loads.iter().chain(stage.stores.iter().map(|it| &it.access)).map(|it| it.buffer);
        for buffer in used() {
            if buffers[buffer].address == 0 {
                let (address, owner) = (queue.allocate)(buffers[buffer].bytes)?;
                (buffers[buffer].address, owners[buffer]) = (address, Some(owner));
            }
            if let Some(constant) = constants.get_mut(buffer).and_then(Option::take) {
                // SAFETY: the memory was allocated for it.
                unsafe { queue.device.upload(constant, buffers[buffer].address, queue.stream)? };
            }
        }
        // SAFETY: the caller's promise, and the plan's that its accesses stay within their buffers.
        unsafe {
            match &stage.call {
                Some(call) => calls::run(stage, call, plan, &buffers, queue)?,
                None => run_loop(stage, &arguments.scalars, &buffers, queue)?,
            }
        }
        used().filter(|&buffer| plan.buffers[buffer].last_stage == index).for_each(|it| owners[it] = None);
    }
    Ok(())
}

/// The CUDA C++ of each kernel that computes a plan's elements.
pub fn sources(plan: &Plan) -> Result<Vec<String>, CudaError> {
    check(plan)?;
    let mut sources = Vec::new();
    for stage in &plan.stages {
        match &stage.call {
            Some(call) => sources.extend(calls::steps(stage, call, plan).iter().map(source::of_step)),
            None => sources.extend(launches(stage).iter().map(|launch| source::of_kernel(&launch.kernel))),
        }
    }
    Ok(sources)
}

fn check(plan: &Plan) -> Result<(), CudaError> {
    let mut calls = plan.stages.iter().filter_map(|stage| stage.call.as_ref());
    if calls.all(|call| is_native(&call.primitive)) { Ok(()) } else { Err(CudaError::NoKernel) }
}

#[derive(Clone, Copy)]
pub(crate) struct Memory {
    pub address: Address,
    pub bytes: usize,
}

unsafe fn run_loop<M, E: From<CudaError>>(
    stage: &Stage,
    scalars: &[ScalarBits],
    buffers: &[Memory],
    queue: &mut Queue<M, E>,
) -> Result<(), E> {
    for store in stage.stores.iter().filter(|store| store.is_partial) {
        let Memory { address, bytes } = buffers[store.access.buffer];
        // SAFETY: a buffer that is written is dense.
        unsafe { queue.device.zero(address, bytes, queue.stream)? };
    }
    for launch in launches(stage).iter().filter(|launch| launch.threads() > 0) {
        let mut places: Vec<_> = launch.loads.iter().map(|load| buffers[load.buffer]).collect();
        // For each reduction that is shared among lanes, their partial results and then its own buffer.
        let (mut partials, mut owners) = (Vec::new(), Vec::new());
        for store in &launch.stores {
            let target = buffers[store.access.buffer];
            if store.reduction.is_some() && launch.lanes > 1 {
                let bytes = launch.lanes * target.bytes;
                let (address, owner) = (queue.allocate)(bytes)?;
                owners.push(owner);
                partials.extend([Memory { address, bytes }, target]);
                places.push(Memory { address, ..target });
            } else {
                places.push(Memory { bytes: 0, ..target });
            }
        }
        let words = launch.words(places.iter().map(|place| (place.address, place.bytes)), scalars)?;
        // SAFETY: the caller's promise, and each lane has its own copy of every reduction's buffer.
        unsafe {
            queue.device.launch(&launch.kernel, launch.threads(), &words, queue.stream)?;
            if !partials.is_empty() {
                run_loop(&combining(launch, &partials), &[], &partials, queue)?;
            }
        }
    }
    Ok(())
}

/// The stage that combines the lanes' partial results. With no atomics, the order depends on the shape alone.
fn combining(launch: &Launch, partials: &[Memory]) -> Stage {
    let mut stage = Stage::default();
    let reductions = launch.kernel.stores.iter().filter(|store| store.1.is_some());
    for (index, &(value, reduction)) in reductions.enumerate() {
        let (dtype, bytes) = (launch.kernel.instructions[value].dtype, partials[2 * index + 1].bytes);
        let rank = if bytes == dtype.size() { 1 } else { 2 };
        let access = |buffer, lane_stride: usize| {
            let strides = [lane_stride as isize, dtype.size() as isize][..rank].into();
            Access { buffer, layout: Layout { offset: 0, strides } }
        };
        stage.shape = [launch.lanes, bytes / dtype.size()][..rank].into();
        stage.loads.push(access(2 * index, bytes));
        stage.instructions.push(Instruction { dtype, action: Action::Load(index) });
        stage.stores.push(Store {
            value: index,
            access: access(2 * index + 1, 0),
            reduction,
            is_partial: false,
        });
    }
    stage
}

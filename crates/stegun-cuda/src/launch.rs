//! Queues a plan's stages on a stream.

use stegun_graph::plan::{Access, Action, Instruction, Plan, Stage, Store};
use stegun_graph::{Arguments, Layout, ScalarBits};

use crate::kernel::{Launch, launches};
use crate::{Address, CudaError, Device, source};

/// Temporaries up to this size share one allocation, since a loop over elements can have one for each.
const SMALL_BYTES: usize = 4096;

/// Enough for the widest memory access.
const ALIGNMENT: usize = 16;

/// Where work goes.
pub struct Queue<'a, E> {
    /// The GPU.
    pub device: &'a Device,
    /// The stream's handle; 0 is the default stream.
    pub stream: usize,
    /// Gives memory that stays valid until the queued work is done.
    pub allocate: &'a mut dyn FnMut(usize) -> Result<Address, E>,
}

/// Queues every stage, without waiting for any. `inputs` and `outputs` have the address of each one's first
/// element, and `None` for a constant, which is uploaded.
///
/// # Safety
/// The arguments came with the plan. Each address is on the queue's GPU, aligned to its dtype, and valid for
/// its buffer's shape and strides until the work is done. Outputs overlap nothing.
pub unsafe fn run<E: From<CudaError>>(
    plan: &Plan,
    arguments: &Arguments,
    inputs: &[Option<Address>],
    outputs: &[Address],
    queue: &mut Queue<E>,
) -> Result<(), E> {
    check(plan)?;
    let mut addresses = inputs.to_vec();
    addresses.resize(plan.buffers.len(), None);
    plan.outputs.iter().zip(outputs).for_each(|(&buffer, &address)| addresses[buffer] = Some(address));
    let sizes = addresses.iter().zip(&plan.buffers).filter(|(given, _)| given.is_none());
    let small = sizes.map(|(_, buffer)| buffer.value_type.bytes()).filter(|&bytes| bytes <= SMALL_BYTES);
    let mut next_small = match small.map(|bytes| bytes.next_multiple_of(ALIGNMENT)).sum() {
        0 => 0,
        bytes => (queue.allocate)(bytes)?,
    };
    let mut buffers = Vec::with_capacity(addresses.len());
    for (index, (given, buffer)) in addresses.iter().zip(&plan.buffers).enumerate() {
        let bytes = buffer.value_type.bytes();
        let address = match given {
            Some(address) => *address,
            None if bytes > SMALL_BYTES => (queue.allocate)(bytes)?,
            None => {
                next_small += bytes.next_multiple_of(ALIGNMENT) as u64;
                next_small - bytes.next_multiple_of(ALIGNMENT) as u64
            }
        };
        if let (None, Some(constant)) =
            (given, arguments.inputs.get(index).and_then(|it| it.constant_bytes()))
        {
            // SAFETY: the memory was just allocated for it.
            unsafe { queue.device.upload(constant, address, queue.stream)? };
        }
        buffers.push(Memory { address, bytes });
    }
    // SAFETY: the caller's promise, and the plan's that its accesses stay within their buffers.
    plan.stages.iter().try_for_each(|stage| unsafe { run_stage(stage, &arguments.scalars, &buffers, queue) })
}

/// The CUDA C++ of each kernel that computes a plan's elements.
pub fn sources(plan: &Plan) -> Result<Vec<String>, CudaError> {
    check(plan)?;
    let mut sources = Vec::new();
    for stage in &plan.stages {
        sources.extend(launches(stage).iter().map(|launch| source::of_kernel(&launch.kernel)));
    }
    Ok(sources)
}

fn check(plan: &Plan) -> Result<(), CudaError> {
    let is_indexed = |step: &Instruction| matches!(step.action, Action::Gather { .. } | Action::Placed(_));
    let lacks_kernel = |stage: &Stage| stage.call.is_some() || stage.instructions.iter().any(is_indexed);
    if plan.stages.iter().any(lacks_kernel) { Err(CudaError::NoKernel) } else { Ok(()) }
}

#[derive(Clone, Copy)]
struct Memory {
    address: Address,
    bytes: usize,
}

unsafe fn run_stage<E: From<CudaError>>(
    stage: &Stage,
    scalars: &[ScalarBits],
    buffers: &[Memory],
    queue: &mut Queue<E>,
) -> Result<(), E> {
    for store in stage.stores.iter().filter(|store| store.is_partial) {
        let Memory { address, bytes } = buffers[store.access.buffer];
        if bytes > 0 {
            // SAFETY: a buffer that is written is dense.
            unsafe { queue.device.zero(address, bytes, queue.stream)? };
        }
    }
    for launch in launches(stage).iter().filter(|launch| launch.packets[0] > 0) {
        let mut places: Vec<_> = launch.loads.iter().map(|load| (buffers[load.buffer].address, 0)).collect();
        // For each reduction that is shared among lanes, their partial results and then its own buffer.
        let mut partials = Vec::new();
        for store in &launch.stores {
            let target = buffers[store.access.buffer];
            if store.reduction.is_some() && launch.lanes > 1 {
                let bytes = launch.lanes * target.bytes;
                let address = (queue.allocate)(bytes)?;
                partials.extend([Memory { address, bytes }, target]);
                places.push((address, target.bytes));
            } else {
                places.push((target.address, 0));
            }
        }
        let words = launch.words(places.into_iter(), scalars)?;
        // SAFETY: the caller's promise, and each lane has its own copy of every reduction's buffer.
        unsafe {
            queue.device.launch(&launch.kernel, launch.blocks()?, &words, queue.stream)?;
            if !partials.is_empty() {
                run_stage(&combining(launch, &partials), &[], &partials, queue)?;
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

//! The steps of a plan that are no loops: counting, scans and accumulation by index. Their kernels are written
//! by hand, in `headers/scan.cuh` and `headers/accumulate.cuh`.

use stegun_graph::plan::{Access, Call, Plan, Stage};
use stegun_graph::primitives::ScanKind;
use stegun_graph::{Primitive, Reduction};
use stegun_ops::DType;

use crate::kernel::FULL_THREADS;
use crate::launch::Memory;
use crate::{Address, CudaError, Queue};

/// The entries of a scan that one thread takes, unless there are sequences enough to fill the GPU.
const CHUNK: usize = 16;

/// A short table of sums is kept in copies, so that threads seldom wait for one address.
const MOST_COPIES: usize = 256;
const TERMS_A_COPY: usize = 16;

/// One kernel, by the name of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Count,
    Summarise(DType, ScanKind),
    Scan(DType, ScanKind),
    Start(DType, Reduction),
    Outdo(DType, Reduction),
    Measure,
    Add(DType),
    Total(DType),
}

/// The kernels of a call, in order.
pub(crate) fn steps(stage: &Stage, call: &Call, plan: &Plan) -> Vec<Step> {
    let dtype = plan.buffers[stage.stores[0].access.buffer].value_type.dtype;
    match &call.primitive {
        Primitive::Iota(_) => vec![Step::Count],
        Primitive::Scan(scan) => vec![Step::Summarise(dtype, scan.kind), Step::Scan(dtype, scan.kind)],
        Primitive::Accumulate(accumulate) => match (accumulate.reduction, dtype) {
            (Reduction::Sum, DType::F64) => {
                vec![Step::Start(dtype, Reduction::Sum), Step::Measure, Step::Add(dtype), Step::Total(dtype)]
            }
            (Reduction::Sum, _) => vec![Step::Add(DType::U64), Step::Total(DType::U64)],
            (extreme, _) => vec![Step::Start(dtype, extreme), Step::Outdo(dtype, extreme)],
        },
        _ => unreachable!("the plan was checked"),
    }
}

/// # Safety
/// The buffers are valid for the stage, whose operands are row-major.
pub(crate) unsafe fn run<M, E: From<CudaError>>(
    stage: &Stage,
    call: &Call,
    plan: &Plan,
    buffers: &[Memory],
    queue: &mut Queue<M, E>,
) -> Result<(), E> {
    let first =
        |access: &Access| buffers[access.buffer].address.wrapping_add_signed(access.layout.offset as i64);
    let (steps, result, len) =
        (steps(stage, call, plan), first(&stage.stores[0].access), stage.shape.iter().product());
    let operands = [stage.loads.first(), stage.loads.last()].map(|load| load.map_or(0, first));
    // SAFETY: the caller's promise.
    unsafe {
        match &call.primitive {
            _ if len == 0 => Ok(()),
            Primitive::Scan(scan) => {
                let (outer, rest) = stage.shape.split_at(stage.shape.len() - scan.axis);
                let shape = [outer.iter().product(), rest[0], rest[1..].iter().product()];
                let size = buffers[stage.stores[0].access.buffer].bytes / len;
                let sequences = Sequences { steps: &steps, size, shape, is_reversed: scan.is_reversed };
                sequences.scan(operands, result, queue)
            }
            Primitive::Accumulate(_) => {
                accumulate(&steps, operands, call.shapes[0].iter().product(), result, len, queue)
            }
            _ => Ok(queue.device.launch(&steps[0], len, &[len as u64, result], queue.stream)?),
        }
    }
}

#[derive(Clone, Copy)]
struct Sequences<'a> {
    steps: &'a [Step],
    /// The bytes of an element.
    size: usize,
    /// The scan is along the middle axis.
    shape: [usize; 3],
    is_reversed: bool,
}

impl Sequences<'_> {
    /// Each chunk is summarised, the summaries are scanned, and each chunk is then scanned from the one before.
    /// The result may be the last operand.
    unsafe fn scan<M, E: From<CudaError>>(
        self,
        [factors, terms]: [Address; 2],
        result: Address,
        queue: &mut Queue<M, E>,
    ) -> Result<(), E> {
        let [outer, len, inner] = self.shape;
        let chunk = if 4 * outer * inner >= FULL_THREADS { len } else { CHUNK };
        let chunks = len.div_ceil(chunk);
        let threads = outer * chunks * inner;
        let owner = (chunks > 1).then(|| (queue.allocate)(2 * threads * self.size)).transpose()?;
        let summaries = owner.as_ref().map_or([0; 2], |it| [it.0, it.0 + (threads * self.size) as u64]);
        let counts = [threads, len, inner, chunk, chunks, self.is_reversed.into()].map(|count| count as u64);
        let words = [&counts[..], &[factors, terms, result], &summaries].concat();
        // SAFETY: the promise made to `run`, and there is a summary for each thread.
        unsafe {
            if chunks > 1 {
                queue.device.launch(&self.steps[0], threads, &words, queue.stream)?;
                let coarse = Sequences { shape: [outer, chunks, inner], is_reversed: false, ..self };
                coarse.scan(summaries, summaries[1], queue)?;
            }
            Ok(queue.device.launch(&self.steps[1], threads, &words, queue.stream)?)
        }
    }
}

/// Combines `count` values into a result of `len` elements.
unsafe fn accumulate<M, E: From<CudaError>>(
    steps: &[Step],
    [positions, values]: [Address; 2],
    count: usize,
    result: Address,
    len: usize,
    queue: &mut Queue<M, E>,
) -> Result<(), E> {
    let copies = (count / len / TERMS_A_COPY).clamp(1, MOST_COPIES);
    let bytes = match steps.last() {
        Some(Step::Total(dtype)) => copies * len * dtype.size() * if dtype.is_float() { 2 } else { 1 },
        _ => 0,
    };
    let owner = (bytes > 0).then(|| (queue.allocate)(bytes)).transpose()?;
    let limbs = owner.as_ref().map_or(0, |it| it.0);
    // No sum of `count` limbs overflows, and one limb is exact as an f64.
    let limb_bits = (62 - count.next_power_of_two().ilog2()).min(52);
    let words = [count as u64, len as u64, copies as u64, limb_bits.into(), positions, values, result, limbs];
    // SAFETY: the promise made to `run`, and the limbs have the room that the kernels expect.
    unsafe {
        queue.device.zero(limbs, bytes, queue.stream)?;
        for step in steps {
            let threads = if matches!(step, Step::Start(..) | Step::Total(_)) { len } else { count };
            queue.device.launch(step, threads, &words, queue.stream)?;
        }
    }
    Ok(())
}

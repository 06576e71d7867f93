//! Turns a routine of a family crate into kernels for each dtype, with one driver for them all.

use stegun_math::routine::{Job, PLANE, Planar, Planes, Routine, run_sorted};

use crate::{BLOCK, DType, JointKernel, Kernel, Operand};

/// One result of a routine.
#[derive(Clone, Copy)]
pub struct Pick {
    /// The routine.
    pub routine: Routine,
    /// Which of its results.
    pub result: usize,
}

/// The routines of an op.
pub(crate) trait Picks {
    const REAL: Option<Pick>;
    const COMPLEX: Option<Pick>;
    /// A bit for each parameter that is an order, and so is f64 at both widths.
    const ORDERS: u8;
}

/// A direction that is no parameter.
pub(crate) const NONE: usize = usize::MAX;

/// All that the driver needs, and nothing that would link another kernel.
struct Task {
    kernel: Planar,
    region: Option<Planar>,
    directions: [usize; 2],
    /// A bit for each parameter that is complex, and for each that is of f32.
    complex: u8,
    single: u8,
    /// The planes of one result, whether it is stored as f32, and the first result that is.
    width: usize,
    gives_single: bool,
    first: usize,
}

const fn task<P: Picks>(is_complex: bool, is_single: bool, directions: [usize; 2]) -> Option<Task> {
    let Some(Pick { routine, result }) = (if is_complex { P::COMPLEX } else { P::REAL }) else { return None };
    let derivatives = (directions[0] != NONE) as usize + (directions[1] != NONE) as usize;
    let Some(kernel) = routine.kernels[derivatives] else { return None };
    Some(Task {
        kernel,
        region: routine.region,
        directions,
        complex: routine.complex,
        single: if is_single { !P::ORDERS } else { 0 },
        width: 1 + routine.gives_complex as usize,
        gives_single: is_single,
        first: result,
    })
}

/// The kernel of the value, or of the derivative in parameter `I`, or in `I` and `J`.
#[inline(always)]
pub(crate) fn kernel<P: Picks, const I: usize, const J: usize>(dtype: DType) -> Option<Kernel> {
    unsafe fn run<P: Picks, const COMPLEX: bool, const SINGLE: bool, const I: usize, const J: usize>(
        inputs: &[Operand],
        out: *mut u8,
        blocks: usize,
    ) {
        if let Some(task) = const { &task::<P>(COMPLEX, SINGLE, [I, J]) } {
            // SAFETY: the contract of `Kernel`.
            unsafe { drive(task, inputs, &[out], blocks) }
        }
    }
    if const { P::REAL.is_some() } && matches!(dtype, DType::F32 | DType::F64) {
        Some(if dtype == DType::F32 { run::<P, false, true, I, J> } else { run::<P, false, false, I, J> })
    } else if const { P::COMPLEX.is_some() && I == NONE } && matches!(dtype, DType::C64 | DType::C128) {
        Some(if dtype == DType::C64 { run::<P, true, true, I, J> } else { run::<P, true, false, I, J> })
    } else {
        None
    }
}

/// Whether this is the first of a routine's `count` results.
pub(crate) const fn gives(pick: Option<Pick>, count: usize) -> bool {
    matches!(pick, Some(Pick { routine, result: 0 }) if routine.results == count)
}

/// The kernel of `COUNT` results, where the routine of the first gives them all.
#[inline(always)]
pub(crate) fn joint_kernel<P: Picks, const COUNT: usize>(dtype: DType) -> Option<JointKernel> {
    unsafe fn run<P: Picks, const COMPLEX: bool, const SINGLE: bool>(
        inputs: &[Operand],
        outs: &[*mut u8],
        blocks: usize,
    ) {
        if let Some(task) = const { &task::<P>(COMPLEX, SINGLE, [NONE; 2]) } {
            // SAFETY: the contract of `JointKernel`.
            unsafe { drive(task, inputs, outs, blocks) }
        }
    }
    match dtype {
        DType::F32 if const { gives(P::REAL, COUNT) } => Some(run::<P, false, true>),
        DType::F64 if const { gives(P::REAL, COUNT) } => Some(run::<P, false, false>),
        DType::C64 if const { gives(P::COMPLEX, COUNT) } => Some(run::<P, true, true>),
        DType::C128 if const { gives(P::COMPLEX, COUNT) } => Some(run::<P, true, false>),
        _ => None,
    }
}

/// # Safety
/// As for [`JointKernel`].
unsafe fn drive(task: &Task, inputs: &[Operand], outs: &[*mut u8], blocks: usize) {
    let [arguments, results] = &mut [Planes::ZERO, Planes::ZERO];
    let uniform = inputs.iter().rev().fold(0, |bits, input| bits << 1 | u8::from(input.uniform));
    let used = [inputs.len() + task.complex.count_ones() as usize, (task.first + outs.len()) * task.width];
    let total = blocks * BLOCK;
    for start in (0..total).step_by(PLANE) {
        if total > BLOCK && stegun_math::is_interrupted() {
            return;
        }
        let count = PLANE.min(total - start);
        let mut planes = arguments.0.iter_mut();
        for (param, input) in inputs.iter().enumerate() {
            let width = 1 + usize::from(task.complex >> param & 1);
            for (part, plane) in planes.by_ref().take(width).enumerate() {
                let (first, step) = if input.uniform { (part, 0) } else { (start * width + part, width) };
                // SAFETY: the caller's promise.
                unsafe {
                    match task.single >> param & 1 {
                        1 => load(input.data.cast::<f32>().add(first), step, &mut plane[..count]),
                        _ => load(input.data.cast::<f64>().add(first), step, &mut plane[..count]),
                    }
                }
            }
        }
        let job = Job { count, uniform, directions: task.directions };
        match task.region {
            Some(region) if PLANE > BLOCK => run_sorted(task.kernel, region, used, arguments, results, &job),
            _ => (task.kernel)(arguments, results, &job),
        }
        let mut planes = results.0.iter().skip(task.first * task.width);
        for out in outs {
            for (part, plane) in planes.by_ref().take(task.width).enumerate() {
                let (first, values) = (start * task.width + part, &plane[..count]);
                // SAFETY: the caller's promise.
                unsafe {
                    match task.gives_single {
                        true => store(values, |value| value as f32, out.cast::<f32>().add(first), task.width),
                        false => store(values, |value| value, out.cast::<f64>().add(first), task.width),
                    }
                }
            }
        }
    }
}

/// # Safety
/// There is a value at every `step` from `data`, for each place of the plane.
unsafe fn load<T: Into<f64>>(data: *const T, step: usize, plane: &mut [f64]) {
    // SAFETY: the caller's promise.
    let read = |index: usize| unsafe { data.add(index).read_unaligned() }.into();
    // A step that the compiler knows is vectorised.
    match step {
        0 => plane.fill(read(0)),
        1 => plane.iter_mut().enumerate().for_each(|(index, place)| *place = read(index)),
        _ => plane.iter_mut().enumerate().for_each(|(index, place)| *place = read(index * step)),
    }
}

/// # Safety
/// There is room at every `step` from `data`, for each value.
unsafe fn store<T>(values: &[f64], round: impl Fn(f64) -> T, data: *mut T, step: usize) {
    // SAFETY: the caller's promise.
    let write = |index: usize, value: f64| unsafe { data.add(index).write_unaligned(round(value)) };
    match step {
        1 => values.iter().enumerate().for_each(|(index, &value)| write(index, value)),
        _ => values.iter().enumerate().for_each(|(index, &value)| write(index * step, value)),
    }
}

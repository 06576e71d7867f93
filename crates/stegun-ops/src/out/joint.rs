//! Out kernels of several results.

use core::array;

use super::checks::{self, Checked};
use super::{Arg, Error, Out, Problem, Shape, execute, overlap};
use crate::{JointCall, MAX_PARAMS, MAX_RESULTS, Op};

/// Applies an op of several results, with one output for each of its [`Op::parts`], and returns their shape.
///
/// The first output stands for `out` in the rules of promotion and in [`Arg::Out`]. Any output may be exactly an
/// input, but no two may overlap. An error names an output by its part, and leaves all of them untouched.
///
/// ```
/// use stegun_ops::out;
///
/// let (mut quotient, mut remainder) = ([0i32; 2], [0i32; 2]);
/// out::divmod(&[7, -7], 2, &mut quotient, &mut remainder)?;
/// assert_eq!((quotient, remainder), ([3, -4], [1, 1]));
/// # Ok::<(), out::Error>(())
/// ```
pub fn apply_joint(op: &Op, args: &[Arg], outs: &mut [Out]) -> Result<Shape, Error> {
    checks::count(op, args)?;
    let Some(first) = outs.first().filter(|_| outs.len() == op.parts.len()) else {
        return Err(Error::new(op, "outs", Problem::Count { given: outs.len(), taken: op.parts.len() }));
    };
    let (dtype, call) = checks::kernel(op, args, first, JointCall::new)?;
    let (mut shape, mut inputs) = (Shape::SCALAR, [Checked::NONE; MAX_PARAMS]);
    let inputs = checks::inputs(op, args, dtype, first, &mut shape, &mut inputs)?;
    let splitter = first.splitter;

    // Only growing changes an output, so it waits until each has passed and has its memory.
    let mut targets = [Checked::NONE; MAX_RESULTS];
    for ((index, out), part) in outs.iter_mut().enumerate().zip(op.parts).take(MAX_RESULTS) {
        let at_out = |problem| Error::new(op, part.name, problem);
        checks::cast(op, dtype, out).map_err(at_out)?;
        out.reserve(&shape).map_err(at_out)?;
        if !out.is_growable() {
            let target = checks::target(op, part.name, out, &shape, inputs)?;
            if target.extent.count > 0
                && targets.iter().take(index).any(|other| overlap::at_all(other, &target))
            {
                return Err(at_out(Problem::SharedOutput));
            }
            targets[index] = target;
        }
    }
    for ((target, out), part) in targets.iter_mut().zip(outs.iter_mut()).zip(op.parts) {
        if out.is_growable() {
            *target = checks::target(op, part.name, out, &shape, inputs)?;
        }
    }

    if targets[0].extent.count > 0 {
        let (arity, count) = (inputs.len().min(MAX_PARAMS), outs.len().min(MAX_RESULTS));
        let slots: [_; MAX_PARAMS + MAX_RESULTS] =
            array::from_fn(|slot| match slot.checked_sub(MAX_PARAMS) {
                Some(index) => targets[..count].get(index).unwrap_or(&targets[0]),
                None => inputs.get(slot).unwrap_or(&targets[0]),
            });
        execute::run(slots, splitter, |arrays, range| {
            // SAFETY: every tensor lies within its memory and broadcasts to the outputs, which are apart and
            // overlap no input in part. A splitter's ranges are disjoint.
            unsafe { call.run(&arrays[..arity], &arrays[MAX_PARAMS..][..count], range) }
        });
    }
    Ok(shape)
}

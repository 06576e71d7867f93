//! What an out kernel verifies before it computes.

use super::target::Storage;
use super::tensor::Extent;
use super::{Arg, Error, MAX_ORDER, Out, Problem, Scalar, Shape, Tensor, overlap, promote};
use crate::{DType, MAX_PARAMS, Op};

/// A tensor that lies within its memory.
#[derive(Clone, Copy)]
pub(super) struct Checked<'a> {
    pub tensor: Tensor<'a>,
    pub extent: Extent,
}

impl Checked<'_> {
    pub const NONE: Self = Checked { tensor: Tensor::NONE, extent: Extent::EMPTY };
}

#[inline(always)]
pub(super) fn count(op: &Op, args: &[Arg]) -> Result<(), Error> {
    if args.len() != op.params.len() || args.len() > MAX_PARAMS {
        return Err(Error::new(
            op,
            "arguments",
            Problem::Count { given: args.len(), taken: op.params.len() },
        ));
    }
    Ok(())
}

/// The dtype that the op is applied at, and what `choose` makes of it.
#[inline(always)]
pub(super) fn kernel<C>(
    op: &Op,
    args: &[Arg],
    out: &Out,
    choose: impl FnOnce(&Op, DType) -> Option<C>,
) -> Result<(DType, C), Error> {
    let float = if out.tensor.dtype == DType::F64 { DType::F64 } else { DType::F32 };
    let dtype = promote(op, args, out, float)?;
    let Some(call) = choose(op, dtype) else {
        let widest = args.iter().position(|arg| arg.kind(out).category() == dtype.category());
        return Err(Error::at(op, widest.unwrap_or(0), Problem::Unsupported(dtype)));
    };
    Ok((dtype, call))
}

#[inline(always)]
pub(super) fn cast(op: &Op, dtype: DType, out: &Out) -> Result<(), Problem> {
    let (from, to) = (op.result_dtype(dtype), out.tensor.dtype);
    if from.category() > to.category() { Err(Problem::Cast { from, to }) } else { Ok(()) }
}

/// The arguments as tensors, in `slots`. `shape` becomes the one that they broadcast to.
#[inline(always)]
pub(super) fn inputs<'a, 's>(
    op: &Op,
    args: &'a [Arg],
    dtype: DType,
    out: &Out<'a>,
    shape: &mut Shape,
    slots: &'s mut [Checked<'a>; MAX_PARAMS],
) -> Result<&'s [Checked<'a>], Error> {
    for (param, (arg, slot)) in args.iter().zip(&mut *slots).enumerate() {
        let at_param = |problem| Error::at(op, param, problem);
        let tensor = match arg {
            Arg::Tensor(tensor) => *tensor,
            Arg::Scalar(scalar) => {
                check_scalar(op, param, dtype, scalar).map_err(at_param)?;
                scalar.as_tensor()
            }
            Arg::Out if matches!(out.storage, Storage::Static) => out.tensor,
            Arg::Out => return Err(at_param(Problem::NoShape)),
            Arg::Absent => return Err(at_param(Problem::Missing)),
        };
        if tensor.dtype.is_complex() && !op.operand_dtype(param, dtype).is_complex() {
            return Err(at_param(Problem::Unsupported(tensor.dtype)));
        }
        *slot = Checked { tensor, extent: tensor.extent().map_err(at_param)? };
        shape.broadcast(tensor.shape()).map_err(at_param)?;
    }
    Ok(&slots[..args.len().min(MAX_PARAMS)])
}

fn check_scalar(op: &Op, param: usize, dtype: DType, scalar: &Scalar) -> Result<(), Problem> {
    if op.is_order(param) && scalar.real() > f64::from(MAX_ORDER) {
        Err(Problem::OrderTooLarge(*scalar))
    } else if op.promotes(param) && !scalar.fits(dtype) {
        Err(Problem::Unrepresentable { value: *scalar, dtype })
    } else {
        Ok(())
    }
}

/// The tensor of `out` that a result of this shape goes into, which overlaps no input in part.
///
/// Growing is the one step that changes `out`. Nothing can fail after it, as a borrowed `Vec` overlaps nothing.
#[inline(always)]
pub(super) fn target<'a: 'b, 'b>(
    op: &Op,
    name: &'static str,
    out: &mut Out<'a>,
    shape: &'b Shape,
    inputs: &[Checked],
) -> Result<Checked<'b>, Error> {
    let at_out = |problem| Error::new(op, name, problem);
    let tensor = out.resize(shape).map_err(at_out)?;
    let target = Checked { tensor, extent: tensor.extent().map_err(at_out)? };
    if target.extent.count > 0 {
        if !target.extent.contiguous && overlap::with_itself(&tensor) {
            return Err(at_out(Problem::SelfOverlap(*shape)));
        }
        for (param, input) in inputs.iter().enumerate() {
            if overlap::in_part(input, &target) {
                return Err(Error::at(op, param, Problem::Overlap(Shape::truncated(input.tensor.shape()))));
            }
        }
    }
    Ok(target)
}

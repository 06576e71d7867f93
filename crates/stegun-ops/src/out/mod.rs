//! Out kernels: any op, written into the caller's tensor with no allocation and no panic.
//!
//! Every call promotes, checks, resizes and computes, in that order, so `out` is untouched after an error.
//!
//! - Inputs broadcast, and may have any strides and up to [`MAX_RANK`] axes.
//! - Dtypes promote by category and then by width, and a [`Scalar`] lifts only the category. For a function of
//!   floats, integers and bool become f32, or f64 if `out` is f64.
//! - The result is cast to `out`, but never to a lower category: not from float to integer, from complex to
//!   real, or from anything else to bool.
//! - `out` may be exactly an input. Any other overlap is an error.
//!
//! ```
//! use stegun_ops::out::{self, Arg, Out, Tensor};
//!
//! let (column, row) = ([10u8, 20], [1.0f32, 2.0, 3.0]);
//! let mut buffer = [0.0f32; 100];
//! let shape = out::add(Tensor::new(&column, &[2, 1]), &row, Out::bounded(&mut buffer))?;
//! assert_eq!(*shape, [2, 3]);
//! assert_eq!(buffer[..6], [11.0, 12.0, 13.0, 21.0, 22.0, 23.0]);
//!
//! out::subtract(Arg::Out, 1, &mut buffer[..2])?; // in place
//! assert_eq!(buffer[..3], [10.0, 11.0, 13.0]);
//! # Ok::<(), out::Error>(())
//! ```
#![allow(clippy::result_large_err, reason = "an error holds its shapes, and boxing them would allocate")]

mod checks;
mod error;
mod execute;
mod flat;
mod functions;
mod joint;
#[cfg(feature = "ndarray")]
mod ndarray;
mod optional;
mod overlap;
mod scalar;
mod shape;
mod target;
mod tensor;

pub use error::{Error, Problem};
pub use functions::*;
pub use joint::apply_joint;
pub use optional::{apply_optional, clamp, logit};
pub use scalar::Scalar;
pub use shape::{MAX_RANK, Shape};
pub use target::{Out, Splitter};
pub use tensor::{Arg, Tensor};

use crate::{Call, DType, Kind, MAX_PARAMS, Op, Promotion};
use checks::Checked;

/// The largest degree or order. A scalar above it is refused, and an element above it gives NaN.
pub const MAX_ORDER: u32 = stegun_math::MAX_ORDER;

/// Applies `op` to one argument for each of its parameters, and returns the result's shape.
#[inline]
pub fn apply(op: &Op, args: &[Arg], mut out: Out) -> Result<Shape, Error> {
    apply_to(op, args, &mut out)
}

/// Borrowing `out` spares a small call the copies of it.
fn apply_to(op: &Op, args: &[Arg], out: &mut Out) -> Result<Shape, Error> {
    checks::count(op, args)?;
    if flat::try_apply(op, args, out).is_some() {
        return Ok(Shape::truncated(out.tensor.shape()));
    }
    apply_general(op, args, out)
}

/// The shape that these tensors broadcast to.
pub fn broadcast<'a>(tensors: impl IntoIterator<Item = Tensor<'a>>) -> Result<Shape, Problem> {
    let mut shape = Shape::SCALAR;
    tensors.into_iter().try_for_each(|tensor| shape.broadcast(tensor.shape()))?;
    Ok(shape)
}

fn promote(op: &Op, args: &[Arg], out: &Out, float: DType) -> Result<DType, Error> {
    let rules = Promotion::ByCategory(float);
    let kinds = args.iter().map(|arg| arg.kind(out));
    out.dtype.or_else(|| rules.resolve(op, kinds.clone())).ok_or_else(|| {
        // Only u64 beside a signed integer has no common dtype.
        let param = kinds.clone().position(|kind| kind == Kind::Tensor(DType::U64));
        Error::at(op, param.unwrap_or(0), Problem::NoCommonDType)
    })
}

/// Promotes, checks, resizes and computes.
#[inline(never)]
fn apply_general(op: &Op, args: &[Arg], out: &mut Out) -> Result<Shape, Error> {
    let (dtype, call) = checks::kernel(op, args, out, Call::new)?;
    checks::cast(op, dtype, out).map_err(|problem| Error::new(op, "out", problem))?;
    let (mut shape, mut inputs) = (Shape::SCALAR, [Checked::NONE; MAX_PARAMS]);
    let inputs = checks::inputs(op, args, dtype, out, &mut shape, &mut inputs)?;
    let target = checks::target(op, "out", out, &shape, inputs)?;
    if target.extent.count > 0 {
        let slots: [_; MAX_PARAMS + 1] = core::array::from_fn(|slot| inputs.get(slot).unwrap_or(&target));
        let arity = inputs.len().min(MAX_PARAMS);
        execute::run(slots, out.splitter, |arrays, range| {
            // SAFETY: every tensor lies within its memory and broadcasts to `target`, which overlaps nothing in
            // part. A splitter's ranges are disjoint.
            unsafe { call.run(&arrays[..arity], &arrays[MAX_PARAMS], range) }
        });
    }
    Ok(shape)
}

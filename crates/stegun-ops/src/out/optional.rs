//! The out kernels that have optional arguments.

use super::{Arg, Error, Out, Problem, Scalar, Shape, apply, apply_to, promote};
use crate::loops::{by_dtype, kernel};
use crate::{BLOCK, DType, Kernel, Op, Operand, ops};

/// `x` limited to `[min, max]`, of which at least one is given.
///
/// The lower bound applies first, so `min > max` gives `max`. NaN in `x` or in a bound gives NaN. If no bound is a
/// tensor, `out` must have exactly the promoted dtype.
///
/// ```
/// use stegun_ops::out::{self, Arg};
///
/// let mut result = [0u8; 3];
/// let x = &[1u8, 100, 200];
/// out::clamp(x, Arg::Absent, 150, &mut result)?;
/// assert_eq!(result, [1, 100, 150]);
///
/// let error = out::clamp(x, 0, 256, &mut result).unwrap_err();
/// assert_eq!(error.to_string(), "clamp: max: 256 does not fit uint8");
/// # Ok::<(), out::Error>(())
/// ```
#[inline]
pub fn clamp<'a, 'b>(
    x: impl Into<Arg<'a>>,
    min: impl Into<Arg<'a>>,
    max: impl Into<Arg<'a>>,
    out: impl Into<Out<'b>>,
) -> Result<Shape, Error> {
    clamp_args(&mut [x.into(), min.into(), max.into()], &mut out.into())
}

fn clamp_args(args: &mut [Arg; 3], out: &mut Out) -> Result<Shape, Error> {
    let op = &ops::clamp::OP;
    if let [_, Arg::Absent, Arg::Absent] = args {
        return Err(Error::new(op, "min and max", Problem::NoBounds));
    }
    let (promoted, given) = (promote(op, args, out, DType::F32)?, out.tensor.dtype);
    if promoted != given && args[1..].iter().all(|bound| matches!(bound, Arg::Scalar(_) | Arg::Absent)) {
        let unfit = args.iter().enumerate().find_map(|(param, arg)| match *arg {
            Arg::Scalar(value) if !value.fits(given) => {
                Some(Error::at(op, param, Problem::Unrepresentable { value, dtype: given }))
            }
            _ => None,
        });
        return Err(unfit.unwrap_or(Error::new(op, "out", Problem::NotPromotedDType { given, promoted })));
    }
    for (side, bound) in args[1..].iter_mut().enumerate() {
        if let Arg::Absent = bound {
            *bound = Scalar::extremes(promoted)[side].into();
        }
    }
    out.dtype = Some(promoted);
    apply_to(op, args, out)
}

/// The log-odds, ln(x / (1 - x)): -inf at 0, +inf at 1 and NaN outside.
///
/// Unless `eps` is absent, negative or NaN, an `x` below `eps` first becomes `eps`, and otherwise one above
/// `1 - eps` becomes `1 - eps`.
///
/// ```
/// use stegun_ops::out;
///
/// let mut result = [0.0f64; 2];
/// out::logit(&[0, 4], Some(0.1), &mut result)?;
/// assert!((result[1] - 9f64.ln()).abs() < 1e-15 && result[0] < 0.0);
/// # Ok::<(), out::Error>(())
/// ```
#[inline(always)]
pub fn logit<'a, 'b>(
    x: impl Into<Arg<'a>>,
    eps: Option<f64>,
    out: impl Into<Out<'b>>,
) -> Result<Shape, Error> {
    let out = &mut out.into();
    match eps {
        // Every eps above 1 gives NaN, and 2 fits every float type.
        Some(eps) if eps >= 0.0 => {
            let eps = eps.min(2.0);
            apply_to(&LIMITED_LOGIT, &[x.into(), eps.into(), (1.0 - eps).into()], out)
        }
        _ => apply_to(&ops::logit::OP, &[x.into()], out),
    }
}

static LIMITED_LOGIT: Op = Op {
    name: "logit",
    params: &["x", "eps", "eps"],
    kernel: |dtype| by_dtype!(dtype, float => limited_logit::<T> as Kernel),
    ..Op::DEFAULT
};

/// Limits a few blocks into `out`, and takes their logit while they are in cache.
unsafe fn limited_logit<T: crate::Element>(inputs: &[Operand], out: *mut u8, blocks: usize) {
    const CHUNK: usize = 64;
    // This is not `clamp`: when eps is above 1/2, an x below it stays at eps.
    let limit = by_dtype!(T::DTYPE, float => kernel!(simd, |x: T, low: T, high: T| {
        core::hint::select_unpredictable(x < low, low, if x > high { high } else { x })
    }));
    let (&[x, low, high], Some(limit), Some(logit)) = (inputs, limit, (ops::logit::OP.kernel)(T::DTYPE))
    else {
        return;
    };
    for first in (0..blocks).step_by(CHUNK) {
        let (skipped, count) = (first * BLOCK * size_of::<T>(), CHUNK.min(blocks - first));
        // SAFETY: the contract of `Kernel`. The limits are scalars, and so uniform.
        unsafe {
            let (x, out) =
                (Operand { data: x.data.add(if x.uniform { 0 } else { skipped }), ..x }, out.add(skipped));
            limit(&[x, low, high], out, count);
            logit(&[Operand { data: out, uniform: false }], out, count);
        }
    }
}

/// [`apply`] for an op that is chosen at run time: [`clamp`] and [`logit`] also take their optional arguments,
/// which may be left off the end.
pub fn apply_optional(op: &Op, args: &[Arg], mut out: Out) -> Result<Shape, Error> {
    match (op.name, args) {
        ("clamp", [_, ..]) if args.len() <= 3 => clamp_args(
            &mut core::array::from_fn(|param| args.get(param).copied().unwrap_or(Arg::Absent)),
            &mut out,
        ),
        ("logit", &[x, Arg::Absent]) => logit(x, None, out),
        ("logit", &[x, Arg::Scalar(eps)]) if !matches!(eps, Scalar::Complex(_)) => {
            logit(x, Some(eps.real()), out)
        }
        ("logit", [_, _]) => Err(Error::new(op, "eps", Problem::NotScalar)),
        _ => apply(op, args, out),
    }
}

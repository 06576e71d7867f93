//! Orthogonal polynomials.
//!
//! An f32 result comes from plain f64 arithmetic. An f64 one carries each rounding error in a second word
//! (Graillat, Langlois and Louvet 2005). The type parameter `W` stands for f64 lanes.

mod chebyshev;
mod classical;
mod coefficients;
mod recurrence;

pub use chebyshev::*;
pub use classical::*;

use crate::prelude::*;

/// `y`, or what a degree out of range or a NaN argument makes of it.
#[inline(always)]
fn with_conventions<W: Lanes>(y: W, x: W, degree: W) -> W {
    (degree.le(f64::from(MAX_ORDER)) & x.eq(x)).select(degree.lt(0.0).select(0.0, y), NAN)
}

/// A degree under SciPy's names, where a fractional one gives NaN.
#[inline(always)]
fn whole<W: Lanes>(n: W) -> W {
    n.floor().eq(n).select(n, NAN)
}

/// `a b - c`. Unless `precise`, the low words are ignored.
#[inline(always)]
fn product_less<W: Lanes>(a: Two<W>, b: Two<W>, c: Two<W>, precise: bool) -> Two<W> {
    if precise { a * b - c } else { Two { hi: a.hi.fma(b.hi, -c.hi), lo: c.lo } }
}

//! The logarithm of the multivariate gamma function (DLMF 35.3.5).

use super::coefficients::*;
use super::*;

/// d (d - 1) ln(π) / 4 plus the sum of ln Γ(a - j/2) over j below d.
#[inline(always)]
pub fn multigammaln<L: Lanes>(a: L, d: L::Wide) -> L {
    let a = a.widen();
    let half = LN_PI.two() * (d * (d - 1.0) * 0.125);
    L::narrow(outlined_sum::<_, false>(a, d, half))
}

/// The derivative of [`multigammaln`].
#[inline(always)]
pub fn multigammaln_slope<L: Lanes>(a: L, d: L::Wide) -> L {
    L::narrow(outlined_sum::<_, true>(a.widen(), d, Two::new(0.0, 0.0)))
}

/// Twice `half`, plus the terms. At half size, the high word cannot overflow before the sum does.
#[inline(always)]
fn outlined_sum<W: Lanes, const SLOPE: bool>(a: W, d: W, half: Two<W>) -> W {
    let Two { hi, lo } = half;
    outlined!([a, d, hi, lo] => {
        let is_valid = is_order(d) & a.ge((d - 1.0) * 0.5);
        let [hi, lo, _] = W::repeat(
            MAX_ORDER,
            [hi, lo, is_valid.select(d, 0.0)],
            #[inline(always)]
            |[_, _, left]| left.gt(0.0),
            #[inline(always)]
            |[hi, lo, left], _| {
                let x = Two::new((left - 1.0).fma(-0.5, a), 0.0);
                let sum = Two { hi, lo } + if SLOPE { psi(x) } else { ln_gamma(x) }.scaled(0.5);
                [sum.hi, sum.lo, left - 1.0]
            },
        );
        [is_valid.select(keep_infinite(Two { hi, lo }).value() * 2.0, NAN)]
    })[0]
}

//! The real branches of Lambert's W (DLMF 4.13), by fits alone: in p = √(2(ex + 1)) beside the branch
//! point, in x around 0, and in ln |x| beyond.

use super::coefficients::*;
use crate::prelude::*;

/// W, unnormalised, so that 1 + W keeps its relative accuracy at the branch point.
#[inline(always)]
fn branch<W: Lanes>(x: W, k: W) -> Two<W> {
    Two::from(outlined!([x, k] => {
        let (is_principal, is_lower) = (k.eq(0.0), k.eq(-1.0) & x.le(0.0));
        let w = LAMBERT_OVER_X.at(x) * x;
        let is_near_branch = x.lt(LAMBERT_OVER_X.range[0]);
        let w = patch!(w, is_near_branch, {
            let [first, second, third] = FRAC_1_E.0;
            let gap = Two::<W>::sum(x + first, second) + W::from(third);
            let p = (TWO_E.two() * gap).sqrt().normalised();
            Two::select(is_lower, LAMBERT_LOWER_OF_P.at_two(p), LAMBERT_OF_P.at_two(p))
        });
        let w = patch!(w, x.gt(LAMBERT_OVER_X.range[1]) | (is_lower & !is_near_branch), {
            let logarithm = ln_two(x.abs());
            let size = logarithm.normalised();
            let w = Two::select(is_lower, LAMBERT_LOWER_OF_LOG.at_two(-size), LAMBERT_OF_LOG.at_two(size));
            Two::select(logarithm.hi.is_finite(), w, Two::new(logarithm.hi, 0.0))
        });
        [(is_principal | is_lower).select(w.hi, NAN), w.lo]
    }))
}

/// The float nearest to -1/e is just outside the domain at both widths, and stands for the branch point.
#[inline(always)]
fn is_branch_point<L: Lanes>(x: L, k: L::Wide) -> Mask<L> {
    x.eq(-FRAC_1_E.value()) & L::narrow((k.eq(0.0) | k.eq(-1.0)).select(1.0, 0.0)).eq(1.0)
}

/// The solution w of w e^w = x on branch 0 or -1.
#[inline(always)]
pub fn lambertw<L: Lanes>(x: L, k: L::Wide) -> L {
    let w = L::narrow(branch(x.widen(), k).value()).copysign(L::narrow(k).lt(0.0).select(-1.0, x));
    is_branch_point(x, k).select(-1.0, w)
}

/// The derivative of [`lambertw`], W / (x (1 + W)).
#[inline(always)]
pub fn lambertw_slope<L: Lanes>(x: L, k: L::Wide) -> L {
    let (is_vertical, x) = (is_branch_point(x, k), x.widen());
    let w = branch(x, k);
    let share = w.hi.abs().eq(INF).select(1.0, w.value() / (w.hi + 1.0 + w.lo));
    let at_zero = k.eq(0.0).select(1.0, share * -INF);
    is_vertical.select(L::narrow(k + 0.5) * INF, L::narrow(x.eq(0.0).select(at_zero, share / x)))
}

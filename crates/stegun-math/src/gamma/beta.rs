//! ln |B(a, b)|, where B(a, b) = Γ(a) Γ(b) / Γ(a + b).

use super::coefficients::*;
use super::difference::difference;
use super::polygamma::trigamma_anywhere;
use super::*;

/// Where b is a smaller fraction of a than this, the two terms of the derivative cancel too much.
const UNEQUAL: f64 = 1.0 / 32.0;

/// ln |B(a, b)|.
#[inline(always)]
pub fn betaln<L: Lanes>(a: L, b: L) -> L {
    let (a, b) = (a.widen(), b.widen());
    let [y] = outlined!([a, b] => {
        let is_ordered = a.lt(b);
        let (low, high) = (is_ordered.select(a, b), is_ordered.select(b, a));
        // Where the poles of Γ(low) and Γ(low + high) cancel, reflection gives the limit.
        let cancels = is_pole(low) & low.is_finite() & is_pole(low + high) & high.gt(0.0);
        let low = cancels.select(-(low + high) + 1.0, low);
        let (low, high) = (cancels.select(low.min(high), low), cancels.select(low.max(high), high));

        let own = ln_gamma(Two::new(low, 0.0));
        let y = keep_infinite(own + ln_gamma(Two::new(high, 0.0)) - ln_gamma(Two::sum(low, high))).value();
        let y = patch!(y, high.gt(LARGE) & low.gt(high * -0.5), beside_large(low, high, own));
        [((is_pole(low) & high.eq(high)) | (is_pole(high) & low.eq(low))).select(INF, y)]
    });
    L::narrow(y)
}

/// ln B by Stirling's series for `high` and the sum, whose leading terms would cancel or overflow.
#[inline(always)]
fn beside_large<W: Lanes>(low: W, high: W, own: Two<W>) -> W {
    let growth = ln_1p(low / high).value();
    let ln_high = ln_two(high);
    let own = patch!(own.value() + low * (-(log_value(ln_high) + growth) + 1.0), low.gt(LARGE), {
        let ln_low = ln_two(low);
        let rest = ln_low.value().fma(-0.5, stirling_remainder(low) + LN_SQRT_2PI.value());
        low.fma((ln_low - ln_high).value() - growth, rest)
    });
    let y = (-high + 0.5).fma(growth, stirling_remainder(high) - stirling_remainder(low + high)) + own;
    high.eq(INF).select(low.gt(0.0).select(-INF, INF), y)
}

/// The derivative of [`betaln`] in a, ψ(a) - ψ(a + b).
#[inline(always)]
pub fn betaln_slope_a<L: Lanes>(a: L, b: L) -> L {
    let (a, b) = (a.widen(), b.widen());
    let [y] = outlined!([a, b] => {
        let sum = Two::<L::Wide>::sum(a, b);
        let y = keep_infinite(psi(Two::new(a, 0.0)) - psi(sum)).value();
        let y = patch!(y, a.gt(LARGE) & b.gt(a * -0.5) & b.is_finite(), {
            let growth = ln_1p(b / a).value();
            digamma_remainder(sum.hi) - digamma_remainder(a) - growth
        });
        // Each of the two terms, -1/a and 1/(a + b), could overflow.
        let y = patch!(y, a.abs().lt(TINY) & b.abs().lt(TINY), -(b / sum.hi) / a);
        [patch!(y, b.abs().lt(a.min(LARGE) * UNEQUAL) & a.is_finite(), -difference::<_, false>(a, b))]
    });
    L::narrow(y)
}

/// The second derivative of [`betaln`] in a, ψ'(a) - ψ'(a + b).
#[inline(always)]
pub fn betaln_curvature_a<L: Lanes>(a: L, b: L) -> L {
    let (a, b) = (a.widen(), b.widen());
    let is_ordinary = a.gt(0.0) & b.gt(-a) & a.is_finite() & b.is_finite();
    L::narrow(patch!(difference::<_, true>(a, b), !is_ordinary, outlined!([a, b] => [reflected(a, b)])[0]))
}

/// ψ'(a) - ψ'(a + b) anywhere. Beside a pole the rounding of the sum would be magnified.
#[inline(always)]
fn reflected<W: Lanes>(a: W, b: W) -> W {
    let sum = keep_infinite(Two::<W>::sum(a, b));
    let y = trigamma_anywhere(Two::<W>::new(a, 0.0)) - trigamma_anywhere(sum);
    // Each of the two terms, 1/a² and 1/(a + b)², could overflow.
    let is_tiny = a.abs().lt(TINY) & sum.hi.abs().lt(TINY) & !a.eq(0.0);
    is_tiny.select(b / sum.hi * ((a + sum.hi) / sum.hi) / a / a, y)
}

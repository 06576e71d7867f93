//! ln |Γ(x)|.

use super::coefficients::*;
use super::*;

/// ln |Γ(x)|. The pieces beside the zeros at 1 and 2 are expanded about them.
#[inline(always)]
pub fn gammaln<L: Lanes>(x: L) -> L {
    patch!(
        LN_GAMMA.at(x).value(),
        !is_within(x, LN_GAMMA.start::<L>(), LN_GAMMA.stop::<L>()),
        L::narrow(anywhere(Two::new(x.widen(), 0.0)).value())
    )
}

/// ln |Γ(x)| of a normalised argument, unnormalised.
#[inline(always)]
pub(super) fn ln_gamma<W: Lanes>(x: Two<W>) -> Two<W> {
    patch!(LN_GAMMA.double.at_two(x), !is_within(x.hi, SMALL, LARGE), anywhere(x))
}

/// ln Γ(x) - (x - 1/2) ln x + x - ln √(2π), for a large x (DLMF 5.11.1).
#[inline(always)]
pub(super) fn stirling_remainder<W: Lanes>(x: W) -> W {
    let inverse = x.recip();
    polynomial(inverse * inverse, &STIRLING_REMAINDER) * inverse
}

#[inline(always)]
fn anywhere<W: Lanes>(Two { hi, lo }: Two<W>) -> Two<W> {
    Two::from(outlined!([hi, lo] => {
        let x = Two { hi, lo };
        let y = shifted(x);
        let positive = patch!(LN_GAMMA.double.at_two(y), y.hi.gt(LARGE), stirling(y));
        let value = patch!(positive, hi.lt(SMALL), below(x, positive));
        let is_infinite = (is_pole(hi) & lo.eq(0.0)) | hi.abs().eq(INF);
        keep_infinite(Two { hi: (is_infinite | hi.is_nan()).select(hi.abs() + INF, value.hi), lo: value.lo }).words()
    }))
}

#[inline(always)]
fn stirling<W: Lanes>(x: Two<W>) -> Two<W> {
    let ln = ln_normal(x.hi).normalised();
    // At half size, the high word cannot overflow before the sum does.
    let leading = Two { hi: ln.hi - 1.0, lo: ln.lo } * (x.hi * 0.5);
    let rest = ln.hi.fma(x.lo - 0.5, stirling_remainder(x.hi) + LN_SQRT_2PI.value());
    let half = keep_infinite(Two { hi: leading.hi, lo: rest.fma(0.5, leading.lo) });
    half.normalised().scaled(2.0)
}

/// From ln Γ(1 + |x|), by the recurrence near 0 and by reflection below it (DLMF 5.5.1, 5.5.3).
#[inline(always)]
fn below<W: Lanes>(x: Two<W>, shifted: Two<W>) -> Two<W> {
    let reflects = x.hi.lt(-TINY);
    let divisor = Two::select(reflects, reflection_angle(x).sin().normalised(), x);
    let ln = ln_two(divisor.hi.abs());
    let ln = Two { hi: ln.hi, lo: ln.lo + divisor.lo / divisor.hi };
    Two::select(reflects, LN_PI.two() - shifted, shifted) - ln
}

//! Γ(x) itself.

use super::coefficients::*;
use super::*;

/// Past this in size, Γ and its derivative overflow or vanish.
const SATURATED: f64 = 210.0;

/// Γ(x).
#[inline(always)]
pub fn gamma<L: Lanes>(x: L) -> L {
    let wide = x.widen();
    if L::DOUBLE {
        return L::narrow(gamma_times(wide, 1.0.into()));
    }
    let y = L::narrow(exp_coarse(LN_GAMMA.double.at(wide).value()));
    patch!(y, !is_within(x, SMALL, LARGE), L::narrow(gamma_times(wide, 1.0.into())))
}

/// The derivative of [`gamma`]. Beside a pole it can be normal where Γ underflows.
#[inline(always)]
pub fn gamma_slope<L: Lanes>(x: L) -> L {
    let x = x.widen().min(SATURATED);
    let slope = gamma_times(x, digamma(x));
    L::narrow(x.abs().lt(TINY).select(-(x.recip() / x), slope))
}

/// Γ(x) times `factor`. With y = |x|, Γ(y) is y^y e^-y / (y `POISSON_PEAK`(y)), and DLMF 5.5.3 reflects it.
#[inline(always)]
fn gamma_times<W: Lanes>(x: W, factor: W) -> W {
    outlined!([x, factor] => {
        let y = x.abs().min(SATURATED);
        let (power, peak) = (ln_precise(y) * y - y, POISSON_PEAK.at(y).normalised());
        let ratio = patch!(Two::new(1.0, 0.0) / (peak * y), x.lt(0.0), {
            (peak * PI.two()) / Angle::half_turns(x).sin().normalised()
        });
        let [hi, lo] = power.times_sign(x).words();
        let [hi, lo, ratio_hi, ratio_lo] = patch!([hi, lo, ratio.hi, ratio.lo], y.lt(SMALL), {
            let ratio = Two::recip(x);
            [LN_FACTORIAL_RATIO.at(x).times(x), 0.0.into(), ratio.hi, ratio.lo]
        });
        let growth = Exponential::of_two(Two::<W>::sum(hi, lo));
        let product = keep_infinite(Two { hi: ratio_hi, lo: ratio_lo } * factor * growth.factor());
        [(is_pole(x) & x.lt(0.0)).select(NAN, product.value().scale(growth.exponent))]
    })[0]
}

//! Every branch of Lambert's W, and Wright's ω(t), which is W(e^t) on the branch that keeps it continuous.

use core::f64::consts::TAU;

use stegun_math::families::logistic::lambertw;
use stegun_math::numbers::*;

use super::coefficients::{BESIDE_BRANCH_POINT, E};

/// Past this size of t, the start is already right to the last bit.
const ASYMPTOTIC: f64 = 1e6;

#[inline(always)]
pub fn real_omega<W: Lanes>(x: W) -> W {
    /// Above this e^x is near overflow.
    const FAR: f64 = 700.0;
    patch!(lambertw(Exponential::of(x.min(FAR)).value(), 0.0.into()), x.gt(FAR), {
        let mut w = x.min(W::MAX);
        for _ in 0..6 {
            w = x - ln(w.min(W::MAX));
        }
        w
    })
}

#[inline(always)]
fn logarithm<F: Real>(z: Complex<F>) -> Complex<F> {
    outlined!([z] => z.ln())
}

/// W_k(z) for z in the upper half-plane, given t = ln z + 2πik.
#[inline(always)]
fn solve<F: Real>(z: Scaled<Complex<F>>, t: Complex<F::Rough>, k: F::Lanes) -> Complex<F> {
    outlined!([z, t, k] => {
        let (value, z) = (z.value(), Scaled { factor: z.factor.rough(), exponent: z.exponent });
        let gap = (value.times(F::constant(&E)) + 1.0).rough();
        let gap = Complex::new(gap.re, gap.im.abs());
        let (distance, is_principal) = (gap.norm().lead(), k.eq(0.0));
        let is_central = is_principal & t.re.lead().lt(3.0);
        let w = patch!(value.rough(), !is_central, {
            let ln = logarithm(t);
            t - ln + ln / t
        });
        // Iacono and Boyd, Adv. Comput. Math. 43, 2017: within a few percent over the cut plane.
        let w = patch!(w, is_central & t.re.lead().gt(-2.5), {
            let root = gap.sqrt();
            logarithm((root * 1.1496 + 1.0) / (logarithm(root + 1.0) * 0.455 + 1.0)) * 2.036 - 1.0
        });
        let has_branch_point = is_principal | k.eq(-1.0);
        let w = patch!(w, has_branch_point & distance.lt(is_principal.select(1.0 / 64.0, 0.64)), {
            BESIDE_BRANCH_POINT.at(gap.scaled(2.0).sqrt().scaled(is_principal.select(1.0, -1.0)))
        });
        let is_settled = (has_branch_point & distance.lt(1.0 / 64.0)) | t.size().gt(ASYMPTOTIC);
        // Halley's steps on w - z e^-w.
        let (w, moved) = repeat!(12, [w = w, moved = is_settled.select(0.0, INF)], while moved.gt(w.size().min(1.0) * 1e-6), |_| {
            let (excess, next) = (w - (z * (-w).exponential()).value(), w + 1.0);
            let step = excess * next / (next.square() - excess * (w + 2.0).scaled(0.5));
            (w - step, step.size())
        });
        Complex::refined(moved.le(w.size().min(1.0) * 1e-6).keep(w))
    })
}

#[inline(always)]
pub fn branch<F: Real>(z: Complex<F>, k: F::Lanes) -> Complex<F> {
    let (x, y, k) = (z.re.lead(), z.im.lead(), k.trunc());
    let is_past_branch_point = (z.re * F::constant(&E) + 1.0).lead().gt(-1e-16) | x.gt(0.0);
    // As in SciPy, branch -1 is real between -1/e and 0 whatever the sign of the zero.
    let is_lower_real = y.eq(0.0) & k.eq(-1.0) & x.lt(0.0) & is_past_branch_point;
    let side = is_lower_real.select(1.0, y);
    let (folded, turns) = (Complex::new(z.re, z.im.abs()), k.times_sign(side));
    let ln = logarithm(folded.rough());
    let t = Complex::new(ln.re, ln.im + turns * TAU);
    let w = solve(Scaled::of(folded), t, turns);
    let w = patch!(w, !(x.is_finite() & y.is_finite()), Complex::new(INF.into(), F::refined(t.im)));
    let at_zero = Complex::new(k.eq(0.0).choose(z.re, (-INF).into()), 0.0.into());
    let w = (x.eq(0.0) & y.eq(0.0)).choose(at_zero, w);
    let is_real = y.eq(0.0) & is_past_branch_point & (turns.eq(0.0) | (turns.eq(-1.0) & x.lt(0.0)));
    let re = (is_real & x.eq(-1.0 / E.value())).choose(F::from(-1.0), w.re);
    Complex::new(re, is_real.choose(F::from(0.0), w.im).times_sign(side))
}

#[inline(always)]
pub fn omega<F: Real>(t: Complex<F>) -> Complex<F> {
    let (x, y) = (t.re.lead(), t.im.lead());
    let z = Complex::new(F::of(x.min(2.0 * ASYMPTOTIC).max(-2.0 * ASYMPTOTIC)), t.im).exponential();
    let side = z.factor.im.lead();
    let k = ((y.times_sign(side) - HALF_PI.value()) / TAU).rint();
    let folded = Scaled { factor: Complex::new(z.factor.re, z.factor.im.abs()), exponent: z.exponent };
    let w = solve(folded, Complex::new(t.re, t.im.times_sign(side)).rough(), k);
    let w = Complex::new(w.re, y.eq(0.0).choose(F::from(0.0), w.im).times_sign(side));
    let is_in_strip = y.abs().le(PI.value());
    let w = (x.is_finite() & y.is_finite()).choose(w, (x.eq(-INF) & is_in_strip).choose(z.value(), t));
    // The floats nearest to the branch points stand for them.
    (x.eq(-1.0) & y.abs().eq(PI.value())).choose(Complex::new((-1.0).into(), F::of(y * 0.0)), w)
}

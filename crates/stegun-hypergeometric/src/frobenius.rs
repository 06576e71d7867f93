//! The two solutions of a hypergeometric equation at a regular singular point (DLMF 2.7(i)).

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::series::*;

/// The error of a logarithm or of ψ, as a share of its size.
const LOGARITHM_ROUNDING: f64 = 1e-27;

/// Γ(m) times the series `early`, whose lower parameter is 1 - m, and Γ(-m) times `late`, whose lower parameter is
/// 1 + m ≥ 1. The second is still to be multiplied by z^m.
///
/// At an integer m their poles cancel in every connection formula, and these are what is left: m terms of the first,
/// and the logarithmic series (DLMF 13.2.9, 15.8.10). There a derivative in m is NaN.
#[inline(always)]
pub fn solutions<R: Real, Z: Argument<R>, const P: usize>(
    early: Parameters<R, P, 1>,
    late: Parameters<R, P, 1>,
    m: R,
    z: Z,
    ln_z: Z,
) -> [Estimate<Z>; 2] {
    let (is_logarithmic, reciprocal) = (stays_integer(m), rgamma(m + 1.0));
    let first = early.up_to(z, is_logarithmic.select(m.lead() - 1.0, INF)).estimate();
    let first = first.times_real((reciprocal * m).recip());
    let first = m.reach().eq(0.0).choose(Estimate::sure(unscaled(0.0.into())), first);
    let mut second = Estimate::wanted(z.size().is_finite());
    attempt!(second, !is_integer(m), [late, z] => {
        // DLMF 5.5.3.
        late.precise(z).estimate().times_real(reciprocal * (-R::constant(&PI) / m.sin_cos_pi()[0]))
    });
    attempt!(second, is_logarithmic, [late, z] => {
        logarithmic(late, z, ln_z).times_real(reciprocal * R::of(-parity(m.lead())))
    });
    [first, second]
}

/// ψ(x), for any x but a pole (DLMF 5.5.4).
#[inline(always)]
fn psi<R: Real>(x: R) -> R {
    outlined!([x] => {
        let reflects = x.lead().lt(0.0);
        let right = digamma(reflects.choose(-x + 1.0, x));
        patch!(right, reflects, {
            let [sin, cos] = x.sin_cos_pi();
            right - R::constant(&PI) * cos / sin
        })
    })
}

/// The series with term k weighted by ln z + ψ(a + k) + ψ(b + k) - ψ(c + k) - ψ(1 + k), for a whole c.
#[inline(always)]
fn logarithmic<R: Real, Z: Argument<R>, const P: usize>(
    series: Parameters<R, P, 1>,
    z: Z,
    ln_z: Z,
) -> Estimate<Z> {
    outlined!([series, z, ln_z] => {
        let ([least, _], c) = (series.span(z.modulus()), series.c.lead());
        let above = if const { P == 2 } { psi(series.a) + psi(series.b) } else { psi(series.a) };
        let below = digamma(series.c) - R::constant(&EULER);
        let (first, one) = ((!least.is_nan()).keep(ln_z.plus(above - below)), R::Lanes::from(1.0));
        let (_, _, sum, mass, count) = repeat!(
            MAX_TERMS,
            [plain = Z::from(1.0), term = first, sum = first, mass = [one, first.reach()], count = one],
            while term.exceeds(sum, FINE_ROUNDING)
                | plain.exceeds(sum, FINE_ROUNDING)
                | (count.le(least) & plain.reach().gt(0.0) & plain.reach().is_finite()),
            |k| {
                // The weights are derivatives in k, so the product rule steps them with no pole.
                let (inverse, upper) = (R::of((c + k) * count).recip(), series.upper(k));
                let step = z.times(inverse);
                let (carried, ratio) = (plain * step, step.times(upper));
                let (plain, lower_slope) = (carried.times(upper), inverse * (c + k + count));
                let gained = if const { P == 2 } { carried.times(series.a + series.b + k * 2.0) } else { carried };
                let term = term * ratio + (gained - plain.times(lower_slope));
                (plain, term, sum + term, [mass[0] + plain.reach(), mass[1] + term.reach()], count + 1.0)
            },
        );
        let weight_error = (ln_z.reach() + above.reach() + below.reach() + 1.0) * LOGARITHM_ROUNDING;
        let error = mass[0].fma(weight_error, mass[1] * count * FINE_ROUNDING);
        Estimate::new(unscaled(count.le(f64::from(MAX_TERMS)).keep(sum)), error, sum.reach())
    })
}

//! Gauss's function 2F1, on the plane cut from 1 to infinity.
//!
//! The methods are tried in the order of their cost, until one has not cancelled.

mod conformal;
mod connection;

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::recurrence;
use crate::series::*;

/// Within this modulus the series is the quickest method.
const NEAR_ZERO: f64 = 0.25;
/// Within this one it still ends within its cap, with moderate parameters.
const CONVERGES: f64 = 0.995;

/// F(a, b; c; z).
#[inline(always)]
pub fn hyp2f1<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Scaled<Z> {
    outlined!([a, b, c, z] => {
        let (z, is_infinite) = finite(z);
        let [a, b] = degree(b).lt(degree(a)).choose([b, a], [a, b]);
        let (degree, w) = (degree(a), -z + 1.0);
        let (is_polynomial, is_singular) = (degree.lt(INF), is_pole(c) & degree.gt(c.size()));
        let is_regular = (a.size() + b.size() + c.size()).is_finite() & z.size().is_finite() & !is_singular;

        let mut best = Estimate::wanted(is_regular);
        let is_one = w.size().eq(0.0) & (w.reach().eq(0.0) | !is_polynomial);
        attempt!(best, is_one, [a, b, c, w] => Estimate::sure(connection::at_one(a, b, c, w)));
        attempt!(best, is_polynomial | z.modulus().le(NEAR_ZERO), [a, b, c, z] => {
            let (z, shift) = tamed(z, keeps_degree(b, degree) & is_moderate(c));
            let mut sum = gauss_series(a, b, c).sum(z);
            sum.value.exponent = degree.min(R::Lanes::MAX).fma(shift, sum.value.exponent);
            sum
        });
        attempt!(best, !is_polynomial & conformal::covers(z), [a, b, c, z] => conformal::sum(a, b, c, z));
        attempt!(best, is_regular, [a, b, c, z] => hard(a, b, c, z));

        let value = best.settled();
        let value = patch!(value, is_infinite, connection::at_infinity(a, b, c, value));
        patch!(value, !is_regular, {
            let is_finite = (a.size() + b.size()).is_finite() & z.size().is_finite();
            // At c = z = 0 SciPy has 1 for a real z, and NaN for a complex one.
            let is_origin = if const { Z::IS_COMPLEX } { z.size().eq(0.0) & !c.size().eq(0.0) } else { z.size().eq(0.0) };
            let is_one = is_origin | (c.lead().eq(INF) & !is_infinite);
            let pole = (is_singular & c.lead().is_finite() & z.size().gt(0.0)).keep(infinity(1.0.into(), a + b + c + z.complex().re));
            let one = unscaled(Z::real(z.complex().re.tangent(1.0, c.lead().eq(INF).select(0.0, NAN))));
            is_finite.keep(is_one.choose(one, pole))
        })
    })
}

/// Where the everyday methods do not reach, or cancel. If it is a polynomial, a says so.
#[inline(always)]
fn hard<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, b, c, z] => {
        let (w, excess) = (-z + 1.0, c - a - b);
        let is_given = z.size().is_finite();
        let is_on_cut = z.abscissa().ge(1.0) & z.complex().im.size().eq(0.0);
        let has_value = if const { Z::IS_COMPLEX } { w.size().gt(0.0) } else { !is_on_cut };
        // A polynomial that ends before its pole is not the limit of the functions beside it.
        let is_generic = !is_pole(c) & w.size().gt(0.0);
        let mut best = Estimate::wanted(is_given);
        attempt!(best, has_value & is_generic, [a, b, c, z] => connection::sum(a, b, c, z));

        // The transformations of Pfaff and Euler (DLMF 15.8.1).
        let pfaff = -z / w;
        for (p, q, y, exponent, holds) in [
            (a, b, z, R::from(0.0), is_given),
            (a, c - b, pfaff, -a, w.size().gt(0.0)),
            (c - a, b, pfaff, -b, is_generic),
            (c - a, c - b, z, excess, is_generic),
        ] {
            let converges = y.modulus().lt(CONVERGES) | degree(p).min(degree(q)).lt(INF);
            attempt!(best, holds & converges & (has_value | stays_integer(exponent)), [p, q, c, y] => {
                let factor = w.size().eq(0.0).choose(unscaled(1.0.into()), power(w, exponent));
                series_or_recurrence(p, q, c, y).times(factor)
            });
        }
        attempt!(best, has_value, [a, b, c, z] => stepped(gauss_series(a, b, c), z));
        best
    })
}

#[inline(always)]
fn series_or_recurrence<R: Real, Z: Argument<R>>(a: R, b: R, c: R, z: Z) -> Estimate<Z> {
    outlined!([a, b, c, z] => {
        let [a, b] = degree(b).lt(degree(a)).choose([b, a], [a, b]);
        let degree = degree(a);
        let mut best = Estimate::wanted(z.size().is_finite()).or(gauss_series(a, b, c).sum(z));
        attempt!(best, degree.lt(INF), [b, c, z, degree] => {
            let divisor = rising(c, degree).normalised().recip();
            recurrence::gauss(b, c - 1.0, z, -z + 1.0).checked(degree).times_real(divisor)
        });
        best
    })
}

/// Along the differential equation, by a path that keeps away from 1.
#[inline(always)]
fn stepped<R: Real, Z: Argument<R>>(equation: Parameters<R, 2, 1>, z: Z) -> Estimate<Z> {
    if const { !Z::IS_COMPLEX } {
        return equation.stepped(z);
    }
    let passes_one = z.abscissa().gt(z.complex().im.size().max(1.0));
    let corner = passes_one.choose(Z::nearest(Complex::new(1.0.into(), R::of(z.side()))), z);
    equation.value(equation.follow(equation.follow(equation.start(corner), corner), z))
}

/// A key by the method and the length of the series.
#[inline(always)]
pub fn region<R: Real, Z: Argument<R>>(a: R, b: R, z: Z) -> R::Lanes {
    let degree = degree(a).min(degree(b));
    let conformal = conformal::covers(z).select(conformal::modulus(z).fma(56.0, 8.0), 63.0);
    degree.lt(INF).select(
        degree.min(24.0) * 0.125,
        z.modulus().le(NEAR_ZERO).select(z.modulus().fma(16.0, 4.0), conformal),
    )
}

//! The symmetric integrals over their whole domains. Duplication is stable, so it runs in one word.

use stegun_math::numbers::*;

use super::carlson::{degenerate, first_and_second, third};
use crate::lift::sloped;

/// The largest argument is brought between 1 and 2^this, so that its cube's root is a float.
const MOST_EXPONENT: f64 = 600.0;

/// Arguments in a unit that is a power of four.
#[derive(Clone, Copy)]
struct Rescaled<F: Real, const N: usize> {
    values: [F::Rough; N],
    /// The exponent of the root of the unit.
    half: F::Lanes,
}

impl<F: Real, const N: usize> Rescaled<F, N> {
    /// An argument that would lose bits becomes NaN.
    #[inline(always)]
    fn new(arguments: [F; N], most_exponent: f64) -> Self {
        let mut largest = arguments[0].size();
        for argument in arguments {
            largest = largest.max(argument.size());
        }
        let exponent = binade(largest);
        let half = ((exponent - exponent.min(most_exponent).max(0.0)) * 0.5).floor();
        let mut values = [arguments[0].rough(); N];
        for index in 0..N {
            let value = arguments[index].rough().scaled((half * -2.0).power_of_two());
            let is_lost =
                half.gt(0.0) & value.size().lt(F::Lanes::MIN_NORMAL) & arguments[index].size().gt(0.0);
            values[index] = (!is_lost).keep(value);
        }
        Rescaled { values, half }
    }

    /// An integral that is homogeneous of degree `halves` / 2.
    #[inline(always)]
    fn restored(self, integral: F::Rough, halves: f64) -> F {
        Scaled { factor: F::refined(integral), exponent: self.half * halves }.value()
    }
}

/// The limits of an integral that falls in each argument. `diverges` says where it is infinite.
#[inline(always)]
fn with_limits<F: Real, const N: usize>(
    integral: F,
    [x, y, z]: [F; 3],
    diverges: Mask<F::Lanes>,
    all: [F; N],
) -> F {
    let (a, b, c) = (x.lead(), y.lead(), z.lead());
    let mut is_far = a.eq(INF);
    for argument in all {
        is_far = is_far | argument.size().eq(INF);
    }
    patch!(integral, diverges | is_far | a.min(b).min(c).le(0.0), {
        let mut integral = integral;
        for argument in [x, y, z] {
            let is_steep = argument.lead().eq(0.0) & argument.varies();
            integral = is_steep.choose(argument.tangent(integral.lead(), -integral.lead() * INF), integral);
        }
        let limit = F::of(diverges.select(is_far.select(NAN, INF), 0.0));
        a.min(b).min(c).ge(0.0).keep((diverges | is_far).choose(limit, integral))
    })
}

#[inline(always)]
fn has_two_zeros<F: Real>([x, y, z]: [F; 3]) -> Mask<F::Lanes> {
    let [x, y, z] = [x.lead().eq(0.0), y.lead().eq(0.0), z.lead().eq(0.0)];
    (x & (y | z)) | (y & z)
}

#[inline(always)]
pub fn rf<F: Real>(x: F, y: F, z: F) -> F {
    let (v, scaled) = ([x, y, z], Rescaled::new([x, y, z], INF));
    let integral = scaled.restored(first_and_second::<_, false>(scaled.values)[0], -1.0);
    with_limits(integral, v, has_two_zeros(v), v)
}

#[inline(always)]
pub fn rd<F: Real>(x: F, y: F, z: F) -> F {
    let (v, scaled) = ([x, y, z], Rescaled::new([x, y, z], MOST_EXPONENT));
    let integral = scaled.restored(first_and_second::<_, true>(scaled.values)[1], -3.0);
    with_limits(integral, v, has_two_zeros(v) | z.lead().eq(0.0), v)
}

/// For a negative y, the principal value.
#[inline(always)]
pub fn rc<F: Real>(x: F, y: F) -> F {
    let (scaled, size) = (Rescaled::new([x, y], INF), F::of(y.size()));
    let integral = scaled.restored(degenerate(scaled.values[0], scaled.values[1]), -1.0);
    let is_rising = x.lead().eq(0.0) & y.lead().lt(0.0) & x.varies();
    let integral = with_limits(integral, [x, size, size], y.lead().eq(0.0), [x, y]);
    (!y.lead().eq(0.0)).keep(is_rising.choose(x.tangent(0.0, INF), integral))
}

#[inline(always)]
fn ascending<F: Real>([x, y, z]: [F; 3]) -> [F; 3] {
    let [x, y] = x.lead().gt(y.lead()).choose([y, x], [x, y]);
    let [y, z] = y.lead().gt(z.lead()).choose([z, y], [y, z]);
    let [x, y] = x.lead().gt(y.lead()).choose([y, x], [x, y]);
    [x, y, z]
}

/// For a negative p, the principal value (DLMF 19.20.14).
#[inline(always)]
pub fn rj<F: Real>(x: F, y: F, z: F, p: F) -> F {
    let scaled = Rescaled::new([x, y, z, p], MOST_EXPONENT);
    let [a, b, c, q] = scaled.values;
    let (v, is_principal) = ([a, b, c], q.lead().lt(0.0));
    let integral = region!(third(v, q.lead().gt(0.0).keep(q)), is_principal, [v, q] => {
        let ([x, y, z], q) = (ascending(v), -q);
        let p = (x * ((z - y) / (z + q))) + (y + q) * (z / (z + q));
        let excess = (z - x) * ((y - z) / (z + q));
        let ratio = x / p * (y / q);
        let arc = degenerate(ratio + 1.0, 1.0.into()) * (ratio / (ratio + 1.0) * (z / p) / q).sqrt();
        (excess * third([x, y, z], p) + (arc - first_and_second::<_, false>([x, y, z])[0]) * 3.0) / (z + q)
    });
    let integral =
        with_limits(scaled.restored(integral, -3.0), [x, y, z], has_two_zeros([x, y, z]), [x, y, z, p]);
    (!p.lead().eq(0.0)).keep(has_two_zeros([x, y, z]).choose(integral.times_sign(p.lead()), integral))
}

/// With the middle argument last, every term of DLMF 19.21.10 is positive.
#[inline(always)]
pub fn rg<F: Real>(x: F, y: F, z: F) -> F {
    let scaled = Rescaled::new([x.fine(), y.fine(), z.fine()], MOST_EXPONENT);
    let [low, middle, high] = ascending(scaled.values);
    let [first, second] = first_and_second::<_, true>([low, high, middle]);
    let twice = middle * first
        + (middle - low) * second * (high - middle) / 3.0
        + (low / middle).sqrt() * high.sqrt();
    let value = scaled.restored(middle.word.eq(0.0).choose(high.sqrt(), twice), 1.0).hi * 0.5;
    let (a, b, c) = (x.lead(), y.lead(), z.lead());
    let value = a.min(b).min(c).ge(0.0).keep(a.max(b).max(c).eq(INF).select(INF, value));
    if const { F::DERIVATIVES == 0 } {
        return F::of(value);
    }
    // The derivative in z is (x R_D(y, z, x) + y R_D(z, x, y)) / 12, in which nothing cancels.
    let [a, b, c] = scaled.values;
    let (shares, unit) =
        ([share([b, c, a]), share([c, a, b]), share([a, b, c])], (-scaled.half).power_of_two());
    sloped!(value, [x => (shares[1] + shares[2]) * unit, y => (shares[0] + shares[2]) * unit, z => (shares[0] + shares[1]) * unit])
}

#[inline(always)]
fn share<W: Lanes>(v: [Rough<W>; 3]) -> W {
    v[2].word.eq(0.0).select(0.0, (first_and_second::<_, true>(v)[1] * v[2]).word / 12.0)
}

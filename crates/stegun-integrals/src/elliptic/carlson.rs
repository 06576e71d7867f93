//! Carlson's duplication (Numerical Algorithms 10, 1995; DLMF 19.26, 19.36), for finite arguments.

use stegun_math::numbers::*;

/// Once the arguments agree to this share, series of degree 7 finish. A derivative loses a degree or two.
#[inline(always)]
fn agreement<F: Real>() -> f64 {
    if F::DERIVATIVES == 0 { 0.02 } else { 2e-4 }
}

/// A step takes the square root of a ratio of x, y and z, but only a quarter of the excess of p.
const STEPS: u32 = 24;
const STEPS_WITH_POLE: u32 = 1100;

#[inline(always)]
fn differs<F: Real>(x: F, y: F) -> Mask<F::Lanes> {
    (x.lead() - y.lead()).abs().gt(x.lead().min(y.lead()) * agreement::<F>())
}

/// The halves of the roots, and a quarter of λ.
#[inline(always)]
fn halved_roots<F: Real>([x, y, z]: [F; 3]) -> ([F; 3], F) {
    let [a, b, c] = [x.sqrt().scaled(0.5), y.sqrt().scaled(0.5), z.sqrt().scaled(0.5)];
    ([a, b, c], a * (b + c) + b * c)
}

#[inline(always)]
fn duplicated<F: Real>([x, y, z]: [F; 3], lambda: F) -> [F; 3] {
    [x.scaled(0.25) + lambda, y.scaled(0.25) + lambda, z.scaled(0.25) + lambda]
}

/// R_F and, if `BOTH`, R_D.
#[inline(always)]
pub fn first_and_second<F: Real, const BOTH: bool>(v: [F; 3]) -> [F; 2] {
    outlined!([v] => {
        let one = F::Lanes::from(1.0);
        let ([x, y, z], sum, weight) =
            repeat!(STEPS, [v = v, sum = F::from(0.0), weight = one], while differs(v[0], v[2]) | differs(v[1], v[2]), |_| {
                let (roots, lambda) = halved_roots(v);
                let next = duplicated(v, lambda);
                (next, if BOTH { sum + F::of(weight) / roots[2] / next[2] } else { sum }, weight * 0.25)
            });
        let mean = z + ((x - z) + (y - z)) / 3.0;
        let (dx, dy) = ((mean - x) / mean, (mean - y) / mean);
        let (e2, e3) = (dx * dy - (dx + dy).square(), -dx * dy * (dx + dy));
        // DLMF 19.36.1.
        let even = e2 * (e2 * (e2 * (-5.0 / 208.0) + e3 / 16.0 + 1.0 / 24.0) - e3 * (3.0 / 44.0)) - e2 / 10.0;
        let first = (even + e3 * (e3 * (3.0 / 104.0) + 1.0 / 14.0) + 1.0) / mean.sqrt();
        [first, if BOTH { sum * 0.375 + remainder([x, y, z], z) * weight } else { first }]
    })
}

/// R_J of arguments that agree (DLMF 19.36.2).
#[inline(always)]
fn remainder<F: Real>(v: [F; 3], p: F) -> F {
    outlined!([v, p] => {
        let mean = p + ((v[0] - p) + (v[1] - p) + (v[2] - p)) / 5.0;
        let inverse = mean.recip();
        let [x, y, z] = [(mean - v[0]) * inverse, (mean - v[1]) * inverse, (mean - v[2]) * inverse];
        let (p, all) = ((x + y + z).scaled(-0.5), x * y * z);
        let (square, e2) = (p.square(), x * (y + z) + y * z - p.square() * 3.0);
        let e3 = all + p * (e2 + square.scaled(2.0)).scaled(2.0);
        let (e4, e5) = ((all.scaled(2.0) + p * (e2 + square * 3.0)) * p, all * square);
        let with_e2 = e2 * (e3 * (45.0 / 272.0) - e2 / 16.0 + 9.0 / 88.0) - e3 * (9.0 / 52.0) + e4 * 0.15 - e5 * (9.0 / 68.0);
        let with_e3 = e3 * 0.075 - e4 * (9.0 / 68.0) + 1.0 / 6.0;
        let series = e2 * with_e2 - e2 * 3.0 / 14.0 + e3 * with_e3 - e4 * (3.0 / 22.0) + e5 * (3.0 / 26.0);
        (series + 1.0) * inverse / mean.sqrt()
    })
}

/// R_J for a positive p.
#[inline(always)]
pub fn third<F: Real>(v: [F; 3], p: F) -> F {
    outlined!([v, p] => {
        let one = F::Lanes::from(1.0);
        let (v, p, sum, weight) = repeat!(
            STEPS_WITH_POLE,
            [v = v, p = p, sum = F::from(0.0), weight = one],
            while differs(v[0], p) | differs(v[1], p) | differs(v[2], p),
            |_| {
                let (([a, b, c], lambda), root) = (halved_roots(v), p.sqrt().scaled(0.5));
                let (next, inverse) = (p.scaled(0.25) + lambda, ((root + a) * (root + b) * (root + c)).recip());
                // This is Carlson's 1 + e, in a form that does not cancel.
                let arc = degenerate(F::from(1.0), (root * next * inverse).scaled(2.0));
                (duplicated(v, lambda), next, sum + arc * inverse * weight, weight * 0.25)
            },
        );
        sum * 0.75 + remainder(v, p) * weight
    })
}

/// R_C for x >= 0 and y other than 0: an arctangent, or an inverse hyperbolic sine (DLMF 19.2.18 to 19.2.20).
#[inline(always)]
pub fn degenerate<F: Real>(x: F, y: F) -> F {
    /// Below this |y/x - 1|, the series is used.
    const NEAR: f64 = 0.03;
    outlined!([x, y] => {
        let (t, root) = ((x - y) / x, x.sqrt());
        let near = super::coefficients::ARTANH_OVER_X.at(t) / root;
        region!(near, !t.size().lt(NEAR) & !y.lead().is_nan(), [x, y, root] => {
            let (gap, other) = ((x.scaled(0.25) - y.scaled(0.25)).abs().sqrt().scaled(2.0), y.abs().sqrt());
            let arc = patch!(F::from(NAN), y.lead().gt(x.lead()), gap.atan2(root));
            let arc = patch!(arc, y.lead().lt(x.lead()), {
                let (sinh, cosh) = y.lead().lt(0.0).choose((root, gap), (gap, root));
                let excess = sinh * (sinh / (cosh + other) + 1.0) / other;
                patch!(excess.ln_1p(), !excess.size().lt(1e100), (sinh + cosh).ln() - other.ln())
            });
            arc / gap
        })
    })
}

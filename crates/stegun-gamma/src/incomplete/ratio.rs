//! The weight x^a y^b / B(a, b) over the tail below x.

use stegun_math::numbers::*;

use crate::coefficients::*;

/// From this variance (a + b) x y, the fraction is slow near the mean, and ten cumulants describe the density.
const LARGE_VARIANCE: f64 = 4000.0;
/// The square of the number of standard deviations within which that is so.
const CENTRAL: f64 = 16.0;
/// Several times what a second derivative takes at the slowest point.
const MAX_STEPS: u32 = 1000;

/// Cumulants 3 to 10 of a trial that succeeds with chance x, over x y, as polynomials in x y. The odd ones have
/// a factor y - x too.
const CUMULANTS: [&[f64]; 8] = [
    &[1.0],
    &[1.0, -6.0],
    &[1.0, -12.0],
    &[1.0, -30.0, 120.0],
    &[1.0, -60.0, 360.0],
    &[1.0, -126.0, 1680.0, -5040.0],
    &[1.0, -252.0, 5040.0, -20160.0],
    &[1.0, -510.0, 17640.0, -151200.0, 362880.0],
];

/// A point as seen from the end where its tail lies, in terms that stay finite as b grows.
#[derive(Clone, Copy)]
pub struct Outlook<F> {
    /// a
    pub shape: F,
    pub x: F,
    pub y: F,
    /// b x
    pub load: F,
    /// a y - b x, which is above 2x - 1.
    pub gap: F,
}

bundle!([F: Real] Outlook<F>, F::Lanes { shape, x, y, load, gap });

/// The weight over the tail, times (a + 1) / a.
#[inline(always)]
pub fn weight_over_tail<F: Real>(outlook: Outlook<F>) -> F {
    let [x, y, load, gap] = [outlook.x.lead(), outlook.y.lead(), outlook.load.lead(), outlook.gap.lead()];
    let variance = (load + gap).fma(x, load * y);
    let is_central = variance.gt(LARGE_VARIANCE) & (gap * (gap / variance)).lt(CENTRAL);
    let far = region!(F::from(NAN), !is_central, [outlook] => by_fraction(outlook));
    region!(far, is_central, [outlook] => by_quadrature(outlook))
}

/// The even part of the fraction DLMF 8.17.22, as DiDonato and Morris (1992) arrange it. Its limits are the
/// two fractions of the gamma distribution.
///
/// Only the first level is in two words: where a complement would magnify errors, that level damps the rest.
#[inline(always)]
pub fn by_fraction<F: Real>(Outlook { shape, x, load, gap, .. }: Outlook<F>) -> F {
    let (lead, next) = (gap + 1.0, shape + 1.0);
    let (inverse, spare, stride) = (next.recip(), load - x, -x + 2.0);
    let first = spare * inverse + (lead + stride) * (next / (shape + 3.0)) + 1.0;
    let rest = deeper_levels([shape.rough(), x.rough(), load.rough(), lead.rough()], first.rough());
    lead + (load + shape * x) * inverse * (spare / (first + F::refined(rest)))
}

/// What follows the partial denominator `first`, as the sum of the differences of its convergents.
#[inline(always)]
fn deeper_levels<R: Real>([a, x, load, lead]: [R; 4], first: R) -> R {
    let stride = -x + 2.0;
    let (_, _, step, sum) = repeat!(
        MAX_STEPS,
        [share = (a + 3.0).recip(), inverse = R::from(0.0), step = first, sum = R::from(0.0)],
        while step.exceeds(first + sum, R::TOLERANCE * 0.5),
        |k| {
            // `share` is 1 / (a + 2m - 1).
            let (m, before) = (k + 2.0, a + (k + 1.0));
            let (spare, next_share) = ((load - x * m) * share * m, (a + m.fma(2.0, 1.0)).recip());
            let numerator = spare * (before * share) * (before * x + load);
            let denominator = spare + m + (a + m) * next_share * (stride * m + lead);
            let carried = numerator * inverse;
            let inverse = (denominator + carried).recip();
            let step = k.eq(0.0).choose(numerator, -(step * carried)) * inverse;
            (next_share, inverse, step, sum + step)
        },
    );
    (!step.matters_to(first + sum)).keep(sum)
}

/// Going down by u in ln(x / y) multiplies the weight by exp(-gap u - (a + b) K(-u)), where K generates a trial's
/// cumulants from the second. In standard deviations that is a half-normal density and a slow factor.
#[inline(always)]
fn by_quadrature<F: Real>(Outlook { shape, x, y, load, gap }: Outlook<F>) -> F {
    let (deviation, product, skew) = (((load + gap) * x + load * y).sqrt(), (x * y).rough(), (x - y).rough());
    let (z, unit) = (gap / deviation, deviation.rough().recip());
    let (mut coefficients, mut power) = ([product; CUMULANTS.len()], F::Rough::from(0.5));
    for (index, cumulant) in CUMULANTS.iter().enumerate() {
        let mut sum = F::Rough::from(cumulant[cumulant.len() - 1]);
        for &coefficient in cumulant.iter().rev().skip(1) {
            sum = sum * product + coefficient;
        }
        power = power * unit / (index + 3) as f64;
        coefficients[index] = if index % 2 == 0 { sum * skew } else { sum } * power;
    }
    let integral: F = quadrature(
        &HALF_NORMAL_NODES,
        &HALF_NORMAL_WEIGHTS,
        #[inline(always)]
        |t: F::Lanes| {
            let mut sum = coefficients[CUMULANTS.len() - 1];
            for &coefficient in coefficients.iter().rev().skip(1) {
                sum = sum * t + coefficient;
            }
            (-(z * t + F::refined(sum * (t * t * t)))).quick_exponential().value()
        },
    );
    deviation / integral * ((shape + 1.0) / shape)
}

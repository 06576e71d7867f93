//! One recurrence in the degree for every polynomial.
//!
//! It gives n! times the polynomial, so no step divides, and no parameter is singular.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::taylor::grown;

/// Terms and factorials are rescaled when they pass this size or its reciprocal.
const LARGE: f64 = 1e90;
/// Up to this degree the factorial does not overflow.
const SHORT: u32 = 160;
/// Nearer to -1, the factor k + `shift` would be all in its low word.
const LEAST_SHORT_SHIFT: f64 = -0.99;
/// The fractional parts of k² times this have no pattern.
const ERRATIC: f64 = core::f64::consts::FRAC_1_SQRT_2;
/// Beside a zero, this share of the terms that cancel in the last step counts as the amplitude.
const AMPLITUDE_SHARE: f64 = 1e-6;

/// G(k + 1) = (`base` + k `step`) G(k) - k (k + `shift`) `weight` G(k - 1), from G(0) = 1 and G(1) = `first`.
/// The weight is 1 unless it is `WEIGHTED`.
#[derive(Clone, Copy)]
pub struct Recurrence<Z: Field, const WEIGHTED: bool> {
    pub first: Z,
    base: Z,
    step: Z,
    shift: Z::Real,
    weight: Z,
}

bundle!([Z: Field, const WEIGHTED: bool] Recurrence<Z, WEIGHTED>, Z::Lanes { first, base, step, shift, weight });

/// n! L_n^(α)(z), which is (α + 1)_n M(-n, α + 1, z) (DLMF 18.9.13).
#[inline(always)]
pub fn laguerre<Z: Field>(alpha: Z::Real, z: Z) -> Recurrence<Z, false> {
    let base = (-z).plus(alpha + 1.0);
    Recurrence { first: base, base, step: 2.0.into(), shift: alpha, weight: 1.0.into() }
}

/// n! C_n^(α)(z) (DLMF 18.9.1).
#[inline(always)]
pub fn gegenbauer<Z: Field>(alpha: Z::Real, z: Z) -> Recurrence<Z, false> {
    let (step, shift) = (z.scaled(2.0), alpha.scaled(2.0) - 1.0);
    let base = step.times(alpha);
    Recurrence { first: base, base, step, shift, weight: 1.0.into() }
}

/// (α + 1)_n F(-n, b; α + 1; z), where `w` is 1 - z (DLMF 15.5.11).
#[inline(always)]
pub fn gauss<Z: Field>(b: Z::Real, alpha: Z::Real, z: Z, w: Z) -> Recurrence<Z, true> {
    let base = (-z.times(b)).plus(alpha + 1.0);
    Recurrence { first: base, base, step: w + 1.0, shift: alpha, weight: w }
}

impl<R: Real, Z: Argument<R> + Field<Real = R>, const WEIGHTED: bool> Recurrence<Z, WEIGHTED> {
    /// The factors of G(k) and G(k - 1).
    #[inline(always)]
    fn factors(self, k: R::Lanes) -> [Z; 2] {
        let product = (self.shift + k) * k;
        [
            self.base + self.step * k,
            if const { WEIGHTED } { self.weight.times(product) } else { Z::real(product) },
        ]
    }

    /// G(n) / n!, where the recurrence is known to be stable.
    #[inline(always)]
    pub fn polynomial(self, n: R::Lanes) -> Scaled<Z> {
        if const { Z::IS_COMPLEX || R::DERIVATIVES > 0 } {
            return self.rescaled(n);
        }
        let is_short = n.le(f64::from(SHORT)) & self.shift.lead().gt(LEAST_SHORT_SHIFT);
        let value = self.compensated(is_short.select(n, NAN));
        let is_done = is_short & value.hi.abs().gt(1.0 / LARGE) & value.hi.abs().lt(LARGE);
        patch!(unscaled(Z::real(R::fixed(value))), !is_done, self.rescaled(is_done.select(NAN, n)))
    }

    /// The real value for a degree up to [`SHORT`], unless it overflows. The high words run as if they were alone,
    /// and the low words carry their errors.
    #[inline(always)]
    fn compensated(self, n: R::Lanes) -> Fine<R::Lanes> {
        let recurrence = self;
        outlined!([recurrence, n] => {
            let Recurrence { first, base, step, shift, weight } = recurrence;
            let (first, weight) = (first.complex().re.fine().two(), weight.complex().re.fine().two());
            // On these grids, the high words of the factors are exact for every k.
            let (short, width) = (f64::from(SHORT), step.size().fma(f64::from(SHORT), base.size()));
            let (base, step) = (on_grid(base.complex().re.fine(), width), on_grid(step.complex().re.fine(), width));
            let shift = on_grid(shift.fine(), (shift.size() + short) * short);
            let one = Two::<R::Lanes>::new(1.0, 0.0);
            let ([_, last], factorial, _) = repeat!(
                SHORT,
                [pair = [one, n.eq(0.0).choose(one, first)], factorial = one, k = one.hi],
                while k.lt(n),
                |_| {
                    let near = Two { hi: step.hi.fma(k, base.hi), lo: step.lo.fma(k, base.lo) };
                    let far = Two { hi: (shift.hi + k) * k, lo: shift.lo * k };
                    let far = if const { WEIGHTED } { far * weight } else { far };
                    ([pair[1], pair[1] * near - pair[0] * far], factorial * (k + 1.0), k + 1.0)
                },
            );
            Fine::from_two(Two::sum(last.hi, last.lo) / factorial)
        })
    }

    /// The value for any degree and any kind of number.
    #[inline(always)]
    fn rescaled(self, n: R::Lanes) -> Scaled<Z> {
        let recurrence = self;
        outlined!([recurrence, n] => {
            let (one, n) = (Z::from(1.0), n.le(f64::from(MAX_DEGREE)).select(n, NAN));
            let (pair, factorial, exponent, _) = repeat!(
                MAX_DEGREE,
                [
                    pair = [one, n.eq(0.0).choose(one, recurrence.first)],
                    factorial = Fine::<R::Lanes>::from(1.0),
                    exponent = n * 0.0,
                    k = R::Lanes::from(1.0),
                ],
                while k.lt(n),
                |pass| {
                    let (k, [near, far]) = (pass + 1.0, recurrence.factors(pass + 1.0));
                    let earlier = if const { WEIGHTED } { pair[0] * far } else { pair[0].times(far.complex().re) };
                    let (pair, factorial) = ([pair[1], pair[1] * near - earlier], factorial * (k + 1.0));
                    let size = pair[1].reach();
                    let is_far = size.max(factorial.hi).gt(LARGE) | size.lt(1.0 / LARGE);
                    let (pair, factorial, exponent) = patch!((pair, factorial, exponent), is_far, {
                        let (shift, factorial) = (middle_binade(pair), Scaled::of(Fine::from_two(factorial.two())));
                        let unit = (-shift).power_of_two();
                        ([pair[0].scaled(unit), pair[1].scaled(unit)], factorial.factor, exponent + shift - factorial.exponent)
                    });
                    (pair, factorial, exponent, k + 1.0)
                },
            );
            n.eq(n).keep(Scaled { factor: pair[1].times(R::fixed(factorial.recip())), exponent })
        })
    }

    /// G(n), with its rounding errors carried through the same recurrence. One set of errors may happen to be a
    /// solution that dies away, so a second has erratic signs.
    #[inline(always)]
    pub fn checked(self, n: R::Lanes) -> Estimate<Z> {
        let recurrence = self;
        outlined!([recurrence, n] => {
            let (one, n) = (Z::from(1.0), n.le(f64::from(MAX_DEGREE)).select(n, NAN));
            let first = n.eq(0.0).choose(one, recurrence.first);
            let (pair, errors, others, mass, exponent, _) = repeat!(
                MAX_DEGREE,
                [
                    pair = [one, first],
                    errors = [Z::Rough::from(0.0), Z::Rough::of(first.reach() * FINE_ROUNDING)],
                    others = [Z::Rough::from(0.0); 2],
                    mass = first.reach(),
                    exponent = n * 0.0,
                    k = R::Lanes::from(1.0),
                ],
                while k.lt(n),
                |_| {
                    let [near, far] = recurrence.factors(k);
                    let parts = [pair[1] * near, pair[0] * far];
                    // The nearer factor is a sum, which may have cancelled.
                    let hidden = pair[1].reach() * recurrence.step.size().fma(k, recurrence.base.size());
                    let (pair, mass) = ([pair[1], parts[0] - parts[1]], parts[0].reach() + parts[1].reach());
                    let (near, far, more) = (near.rough(), far.rough(), (mass + hidden) * FINE_ROUNDING);
                    let error = grown(errors[1] * near - errors[0] * far, more);
                    let turn = k * k * ERRATIC;
                    let other = others[1] * near - others[0] * far + more * (turn - turn.rint()) * 32.0;
                    let shift = middle_binade(pair);
                    let unit = (-shift).power_of_two();
                    let errors = [errors[1].scaled(unit), error.scaled(unit)];
                    let others = [others[1].scaled(unit), other.scaled(unit)];
                    ([pair[0].scaled(unit), pair[1].scaled(unit)], errors, others, mass * unit, exponent + shift, k + 1.0)
                },
            );
            let value = n.eq(n).keep(Scaled { factor: pair[1], exponent });
            // Two zeros in a row are exact, and all that follow them.
            let error = mass.eq(0.0).select(0.0, errors[1].reach() + others[1].reach());
            Estimate::beside_zero(value, error, mass.fma(AMPLITUDE_SHARE, pair[1].reach()))
        })
    }
}

/// `x`, with a high word whose sums and whole multiples are exact up to `width`.
#[inline(always)]
fn on_grid<W: Lanes>(x: Fine<W>, width: W) -> Two<W> {
    let rounder = binade(width).power_of_two() * 6.0;
    let hi = (x.hi + rounder) - rounder;
    Two { hi, lo: (x.hi - hi) + x.lo }
}

/// The exponent of the size of two terms, or 0 if both vanish.
#[inline(always)]
fn middle_binade<Z: Field>(pair: [Z; 2]) -> Z::Lanes {
    let size = pair[0].reach() + pair[1].reach();
    size.eq(0.0).select(0.0, binade(size))
}

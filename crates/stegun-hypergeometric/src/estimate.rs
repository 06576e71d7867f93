//! Results that know how much has cancelled in them, so that one method can take over from another.

use stegun_math::numbers::*;

/// The rounding of an operation in two words, 2^-103.
pub const FINE_ROUNDING: f64 = 1e-31;
/// What a few operations in one word lose, 2^-51.
pub const ROUGH_ROUNDING: f64 = 4.4e-16;
/// The error of a product of a few gamma functions and powers, of moderate size.
pub const FACTOR_ROUNDING: f64 = 1e-26;
/// With no more doubt, no other method is tried.
const GOOD: f64 = 4e-15;
/// The same for a derivative, which may be much smaller than the value.
const GOOD_SLOPE: f64 = 1e-20;
/// With more doubt the result is NaN. This is 256 ULP, and errors are overestimated.
const TOLERABLE: f64 = 5.6e-14;
/// Past this exponent a result overflows or underflows, unless it is wholly wrong.
const OUT_OF_RANGE: f64 = 1100.0;

/// A value, and its estimated error as a share of its local amplitude. With a derivative, the two count together.
#[derive(Clone, Copy)]
pub struct Estimate<Z: Field> {
    pub value: Scaled<Z>,
    pub doubt: Z::Lanes,
}

bundle!([Z: Field] Estimate<Z>, Z::Lanes { value, doubt });

impl<Z: Field> Estimate<Z> {
    /// No value yet. One is wanted in the masked lanes.
    #[inline(always)]
    pub fn wanted(mask: Mask<Z::Lanes>) -> Self {
        Estimate { value: Scaled { factor: NAN.into(), exponent: 0.0.into() }, doubt: mask.select(INF, NAN) }
    }

    /// A value in which nothing has cancelled.
    #[inline(always)]
    pub fn sure(value: Scaled<Z>) -> Self {
        Estimate { value, doubt: 0.0.into() }
    }

    /// The error and the amplitude are in the units of the value's factor.
    #[inline(always)]
    pub fn new(value: Scaled<Z>, error: Z::Lanes, amplitude: Z::Lanes) -> Self {
        outlined!([value, error, amplitude] => {
            let doubt = error.eq(0.0).select(0.0, error / amplitude);
            Estimate { value, doubt: value.factor.reach().is_finite().select(doubt, NAN) }
        })
    }

    /// The same where the value may be far below the amplitude, as it is beside a zero. Such a value is kept only
    /// if no other method does better, since the zero may be multiple.
    #[inline(always)]
    pub fn beside_zero(value: Scaled<Z>, error: Z::Lanes, amplitude: Z::Lanes) -> Self {
        let plain = error.eq(0.0).select(0.0, error / value.factor.reach());
        let Estimate { value, doubt } = Estimate::new(value, error, amplitude);
        Estimate { value, doubt: doubt.max(plain.min(TOLERABLE)) }
    }

    #[inline(always)]
    pub fn is_wanting(self) -> Mask<Z::Lanes> {
        self.doubt.gt(if Z::DERIVATIVES == 0 { GOOD } else { GOOD_SLOPE })
    }

    /// The better of the two. `other` has failed where its doubt is NaN.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        let first = self;
        outlined!([first, other] => other.doubt.lt(first.doubt).choose(other, first))
    }

    /// The product with a factor that is 0, or else near 1.
    #[inline(always)]
    pub fn times(self, factor: Scaled<Z>) -> Self {
        let estimate = self;
        outlined!([estimate, factor] => {
            let value = estimate.value.normalised() * factor;
            Estimate { value, doubt: value.factor.reach().is_finite().select(estimate.doubt, NAN) }
        })
    }

    /// The same with a real factor.
    #[inline(always)]
    pub fn times_real(self, factor: Scaled<Z::Real>) -> Self {
        self.times(Scaled { factor: Z::real(factor.factor), exponent: factor.exponent })
    }

    /// The sum of two terms whose factors are good to `rounding`.
    #[inline(always)]
    pub fn plus(self, other: Self, rounding: Z::Lanes) -> Self {
        self.superposed(other, rounding, 0.0.into())
    }

    /// The same, where `waves` is 1 if they are the two waves of an oscillation, whose amplitude is the sum of their
    /// sizes, and otherwise 0.
    #[inline(always)]
    pub fn superposed(self, other: Self, rounding: Z::Lanes, waves: Z::Lanes) -> Self {
        let first = self;
        outlined!([first, other, rounding, waves] => {
            let value = first.value + other.value;
            let sizes = [size_beside(first.value, value), size_beside(other.value, value)];
            let error = sizes[0] * (first.doubt + rounding) + sizes[1] * (other.doubt + rounding);
            Estimate::new(value, error, value.factor.reach().max((sizes[0] + sizes[1]) * waves))
        })
    }

    /// The value, or NaN if too little of it is known.
    #[inline(always)]
    pub fn settled(self) -> Scaled<Z> {
        let Estimate { value, doubt } = self;
        region!(value, !doubt.le(TOLERABLE), [value, doubt] => {
            let exponent = value.normalised().exponent;
            let overflows = exponent.gt(OUT_OF_RANGE) & doubt.lt(0.1);
            let underflows = exponent.lt(-OUT_OF_RANGE) & doubt.lt(1e3);
            (overflows | underflows).keep(value)
        })
    }
}

/// The size of a term, in the units of the factor of its sum.
#[inline(always)]
fn size_beside<Z: Field>(term: Scaled<Z>, sum: Scaled<Z>) -> Z::Lanes {
    term.factor.reach() * (term.exponent - sum.exponent).min(1022.0).max(-1022.0).power_of_two()
}

/// `mask.keep(value)`, compiled once for each kind of value.
#[inline(always)]
pub fn kept<B: Bundle>(mask: Mask<B::Lanes>, value: B) -> B {
    let flag: B::Lanes = mask.select(1.0, 0.0);
    outlined!([flag, value] => flag.gt(0.0).keep(value))
}

/// `attempt!(best, mask, [x, y] => estimate)`: tries another method in those masked lanes that still want one.
/// Outside them the variables are NaN, which ends every loop at once.
macro_rules! attempt {
    ($best:ident, $mask:expr, [$($argument:ident),+] => $estimate:expr $(,)?) => {{
        let mask = $best.is_wanting() & $mask;
        $best = patch!($best, mask, {
            $(let $argument = $crate::estimate::kept(mask, $argument);)+
            $best.or($estimate)
        });
    }};
}

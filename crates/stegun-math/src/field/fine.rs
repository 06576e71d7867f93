//! Real numbers in two words.

use super::*;

/// `hi + lo`, where `lo` is within a few places of `hi`: unlike a [`Two`], every sum is renormalised.
#[derive(Clone, Copy)]
pub struct Fine<W> {
    pub hi: W,
    pub lo: W,
}

bundle!([W: Lanes] Fine<W>, W { hi, lo });

impl<W: Lanes> Fine<W> {
    /// From words that are already normalised.
    #[inline(always)]
    pub fn new(hi: impl Into<W>, lo: impl Into<W>) -> Self {
        Fine { hi: hi.into(), lo: lo.into() }
    }

    /// From two words of which the first is the larger.
    #[inline(always)]
    pub fn from_two(two: Two<W>) -> Self {
        Self::as_is(two.normalised())
    }

    #[inline(always)]
    pub fn two(self) -> Two<W> {
        Two { hi: self.hi, lo: self.lo }
    }

    #[inline(always)]
    pub(super) fn as_is(Two { hi, lo }: Two<W>) -> Self {
        Fine { hi, lo }
    }
}

field_operators! {
    [W: Lanes] Fine<W>, W;
    neg: |x| Fine::as_is(-x.two());
    numbers: |a, b| Fine::from_two(a.two() + b.two()), Fine::as_is(a.two() * b.two()), {
        let hi = a.hi / b.hi;
        Fine { hi, lo: (-hi).fma(b.lo, (-hi).fma(b.hi, a.hi) + a.lo) / b.hi }
    };
    lanes: |a, b| Fine::from_two(a.two() + b), Fine::as_is(a.two() * b), {
        let hi = a.hi / b;
        Fine { hi, lo: ((-hi).fma(b, a.hi) + a.lo) / b }
    };
}

impl<W: Lanes> Field for Fine<W> {
    type Rough = Rough<W>;
    const TOLERANCE: f64 = 1e-17;

    real_methods!();

    #[inline(always)]
    fn rough(self) -> Rough<W> {
        Rough { word: self.hi + self.lo }
    }

    #[inline(always)]
    fn refined(rough: Rough<W>) -> Self {
        Fine::new(rough.word, 0.0)
    }

    #[inline(always)]
    fn scaled(self, factor: impl Into<W>) -> Self {
        Fine::as_is(self.two().scaled(factor))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Fine::as_is(self.two().sqrt())
    }

    #[inline(always)]
    fn exponential(self) -> Scaled<Self> {
        transcendental::exponential(self)
    }

    #[inline(always)]
    fn ln(self) -> Self {
        transcendental::ln(self)
    }

    #[inline(always)]
    fn quick_exponential(self) -> Scaled<Self> {
        let growth = Exponential::of_two(self.two());
        Scaled { factor: Fine::as_is(growth.factor()), exponent: growth.exponent }
    }

    #[inline(always)]
    fn quick_ln(self) -> Self {
        let x = self;
        outlined!([x] => Fine::as_is(ln_precise(x.hi)) + x.lo / x.hi)
    }
}

impl<W: Lanes> Real for Fine<W> {
    type RoughReal = Rough<W>;

    #[inline(always)]
    fn fixed(value: Self) -> Self {
        value
    }

    #[inline(always)]
    fn fine(self) -> Self {
        self
    }

    #[inline(always)]
    fn variable(value: W, _: [W; 2]) -> Self {
        Fine::new(value, 0.0)
    }

    #[inline(always)]
    fn rounded(self) -> W {
        (self.hi.eq(0.0) | !self.hi.is_finite()).select(self.hi, self.hi + self.lo)
    }

    #[inline(always)]
    fn apply<G: Function>(self) -> Self {
        G::value(self)
    }

    #[inline(always)]
    fn exp_m1(self) -> Self {
        transcendental::exp_m1(self)
    }

    #[inline(always)]
    fn ln_1p(self) -> Self {
        transcendental::ln_1p(self)
    }

    #[inline(always)]
    fn sin_cos(self) -> [Self; 2] {
        transcendental::sin_cos(self)
    }

    #[inline(always)]
    fn quick_sin_cos(self) -> [Self; 2] {
        transcendental::quick_sin_cos(self)
    }

    #[inline(always)]
    fn sin_cos_pi(self) -> [Self; 2] {
        transcendental::sin_cos_pi(self)
    }

    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        transcendental::atan2(self, x)
    }

    #[inline(always)]
    fn tangent(self, value: impl Into<W>, _: impl Into<W>) -> Self {
        Fine::new(value, 0.0)
    }
}

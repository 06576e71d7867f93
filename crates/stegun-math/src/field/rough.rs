//! Real numbers in one word.

use super::*;
use crate::families::{elementary, logistic};

/// Lanes as a [`Field`]. They are wrapped so that the two traits' methods do not clash.
#[derive(Clone, Copy)]
pub struct Rough<W> {
    pub word: W,
}

bundle!([W: Lanes] Rough<W>, W { word });

field_operators! {
    [W: Lanes] Rough<W>, W;
    neg: |x| Rough { word: -x.word };
    numbers: |a, b| a + b.word, a * b.word, a / b.word;
    lanes: |a, b| Rough { word: a.word + b }, Rough { word: a.word * b }, Rough { word: a.word / b };
}

impl<W: Lanes> Field for Rough<W> {
    type Rough = Self;
    const TOLERANCE: f64 = 3e-17;
    const IS_HEAVY: bool = false;

    real_methods!();

    #[inline(always)]
    fn rough(self) -> Self {
        self
    }

    #[inline(always)]
    fn refined(rough: Self) -> Self {
        rough
    }

    #[inline(always)]
    fn scaled(self, factor: impl Into<W>) -> Self {
        self * factor.into()
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Rough { word: self.word.sqrt() }
    }

    #[inline(always)]
    fn exponential(self) -> Scaled<Self> {
        let growth = Exponential::of_moderate(self.word.min(1e12).max(-1e12));
        Scaled { factor: Rough { word: growth.reduced + growth.tail() + 1.0 }, exponent: growth.exponent }
    }

    #[inline(always)]
    fn ln(self) -> Self {
        Rough { word: ln(self.word) }
    }
}

impl<W: Lanes> Real for Rough<W> {
    type RoughReal = Self;

    #[inline(always)]
    fn fixed(value: Fine<W>) -> Self {
        Rough { word: value.hi }
    }

    #[inline(always)]
    fn fine(self) -> Fine<W> {
        Fine::new(self.word, 0.0)
    }

    #[inline(always)]
    fn variable(value: W, _: [W; 2]) -> Self {
        Rough { word: value }
    }

    #[inline(always)]
    fn rounded(self) -> W {
        self.word
    }

    #[inline(always)]
    fn apply<G: Function>(self) -> Self {
        G::value(self.fine()).rough()
    }

    #[inline(always)]
    fn exp_m1(self) -> Self {
        Rough { word: logistic::expm1(self.word) }
    }

    #[inline(always)]
    fn ln_1p(self) -> Self {
        Rough { word: logistic::log1p(self.word) }
    }

    #[inline(always)]
    fn sin_cos(self) -> [Self; 2] {
        let [sin, cos] = self.fine().quick_sin_cos();
        [Self::fixed(sin), Self::fixed(cos)]
    }

    #[inline(always)]
    fn sin_cos_pi(self) -> [Self; 2] {
        let angle = Angle::half_turns(self.word);
        [Rough { word: angle.sin().value() }, Rough { word: angle.cos().value() }]
    }

    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        Rough { word: elementary::arctan2(self.word, x.word) }
    }

    #[inline(always)]
    fn tangent(self, value: impl Into<W>, _: impl Into<W>) -> Self {
        Rough { word: value.into() }
    }
}

//! Numbers that may be far outside the range of floats.

use crate::prelude::*;

/// e^`exponent` times `factor`. The exponent is normalised.
#[derive(Clone, Copy)]
pub(super) struct Scaled<W> {
    pub exponent: Two<W>,
    pub factor: W,
}

impl<W: Lanes> Scaled<W> {
    #[inline(always)]
    pub fn words(self) -> [W; 3] {
        [self.exponent.hi, self.exponent.lo, self.factor]
    }

    #[inline(always)]
    pub fn times(self, factor: W) -> Self {
        Scaled { exponent: self.exponent, factor: self.factor * factor }
    }

    /// The number times e^`term`.
    #[inline(always)]
    pub fn times_exp(self, term: Two<W>) -> Self {
        let sum = self.exponent + term;
        Scaled { exponent: Two::sum(sum.hi, sum.lo), factor: self.factor }
    }

    #[inline(always)]
    pub fn value(self) -> W {
        Exponential::of_any_two(self.exponent).times(Two::new(self.factor.abs(), 0.0)).times_sign(self.factor)
    }
}

impl<W> From<[W; 3]> for Scaled<W> {
    #[inline(always)]
    fn from([hi, lo, factor]: [W; 3]) -> Self {
        Scaled { exponent: Two { hi, lo }, factor }
    }
}

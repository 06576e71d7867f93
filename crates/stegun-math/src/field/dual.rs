//! Numbers that carry a derivative. Every operation is outlined, which keeps the build short.

use super::*;

/// A value and its derivative along one direction. One inside another carries a second derivative.
#[derive(Clone, Copy)]
pub struct Dual<F> {
    pub value: F,
    pub slope: F,
}

bundle!([F: Real] Dual<F>, F::Lanes { value, slope });

impl<F: Real> Dual<F> {
    /// A function of this number. Along a direction in which that is constant, `derivative` is ignored.
    #[inline(always)]
    fn chain(self, value: F, derivative: F) -> Self {
        Dual { value, slope: self.slope.reach().eq(0.0).choose(self.slope, derivative * self.slope) }
    }
}

field_operators! {
    [W: Lanes, F: Real<Lanes = W>] Dual<F>, W;
    neg: |x| Dual { value: -x.value, slope: -x.slope };
    numbers: |a, b|
        outlined!([a, b] => Dual { value: a.value + b.value, slope: a.slope + b.slope }),
        outlined!([a, b] => Dual { value: a.value * b.value, slope: a.slope * b.value + a.value * b.slope }),
        outlined!([a, b] => {
            let value = a.value / b.value;
            Dual { value, slope: (a.slope - value * b.slope) / b.value }
        });
    lanes: |a, b|
        outlined!([a, b] => Dual { value: a.value + b, slope: a.slope }),
        outlined!([a, b] => Dual { value: a.value * b, slope: a.slope * b }),
        outlined!([a, b] => Dual { value: a.value / b, slope: a.slope / b });
}

impl<F: Real> Field for Dual<F> {
    type Rough = Self;
    const DERIVATIVES: usize = F::DERIVATIVES + 1;
    const TOLERANCE: f64 = 1e-24;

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
    fn scaled(self, factor: impl Into<F::Lanes>) -> Self {
        let factor = factor.into();
        Dual { value: self.value.scaled(factor), slope: self.slope.scaled(factor) }
    }

    #[inline(always)]
    fn reach(self) -> F::Lanes {
        self.value.reach() + self.slope.reach()
    }

    #[inline(always)]
    fn exceeds(self, other: Self, share: f64) -> Mask<F::Lanes> {
        self.value.exceeds(other.value, share) | self.slope.exceeds(other.slope, share)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        let x = self;
        outlined!([x] => {
            let root = x.value.sqrt();
            x.chain(root, root.scaled(2.0).recip())
        })
    }

    #[inline(always)]
    fn exponential(self) -> Scaled<Self> {
        let x = self;
        outlined!([x] => {
            let Scaled { factor, exponent } = x.value.exponential();
            Scaled { factor: x.chain(factor, factor), exponent }
        })
    }

    #[inline(always)]
    fn ln(self) -> Self {
        let x = self;
        outlined!([x] => Dual { value: x.value.ln(), slope: x.slope / x.value })
    }
}

impl<F: Real> Real for Dual<F> {
    type RoughReal = Self;

    #[inline(always)]
    fn fixed(value: Fine<F::Lanes>) -> Self {
        Dual { value: F::fixed(value), slope: F::fixed(Fine::new(0.0, 0.0)) }
    }

    #[inline(always)]
    fn fine(self) -> Fine<F::Lanes> {
        self.value.fine()
    }

    #[inline(always)]
    fn variable(value: F::Lanes, [first, second]: [F::Lanes; 2]) -> Self {
        Dual { value: F::variable(value, [second, second]), slope: F::of(first) }
    }

    #[inline(always)]
    fn rounded(self) -> F::Lanes {
        self.lead().is_nan().select(NAN, self.slope.rounded())
    }

    #[inline(always)]
    fn apply<G: Function>(self) -> Self {
        let x = self;
        outlined!([x] => {
            let value = x.value.apply::<G>();
            x.chain(value, G::slope(x.value, value))
        })
    }

    #[inline(always)]
    fn exp_m1(self) -> Self {
        let x = self;
        outlined!([x] => x.chain(x.value.exp_m1(), x.value.exp()))
    }

    #[inline(always)]
    fn ln_1p(self) -> Self {
        let x = self;
        outlined!([x] => Dual { value: x.value.ln_1p(), slope: x.slope / (x.value + 1.0) })
    }

    #[inline(always)]
    fn sin_cos(self) -> [Self; 2] {
        let x = self;
        outlined!([x] => {
            let [sin, cos] = x.value.sin_cos();
            [x.chain(sin, cos), x.chain(cos, -sin)]
        })
    }

    #[inline(always)]
    fn sin_cos_pi(self) -> [Self; 2] {
        let x = self;
        outlined!([x] => {
            let ([sin, cos], pi) = (x.value.sin_cos_pi(), F::constant(&PI));
            [x.chain(sin, cos * pi), x.chain(cos, -sin * pi)]
        })
    }

    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        let y = self;
        outlined!([y, x] => {
            let unit = (-binade(x.size().max(y.size()))).power_of_two();
            let (b, a) = (y.value.scaled(unit), x.value.scaled(unit));
            let slope = ((y.slope * a - x.slope * b) / (a.square() + b.square())).scaled(unit);
            Dual { value: y.value.atan2(x.value), slope }
        })
    }

    #[inline(always)]
    fn tangent(self, value: impl Into<F::Lanes>, slope: impl Into<F::Lanes>) -> Self {
        let slope = slope.into();
        let is_constant = self.slope.reach().eq(0.0);
        Dual {
            value: self.value.tangent(value, slope),
            slope: is_constant.choose(self.slope, self.slope.tangent(self.slope.lead() * slope, slope)),
        }
    }
}

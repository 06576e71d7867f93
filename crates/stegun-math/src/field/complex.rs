//! Complex numbers.

use super::*;

/// `re + i im`.
#[derive(Clone, Copy)]
pub struct Complex<F> {
    pub re: F,
    pub im: F,
}

bundle!([F: Real] Complex<F>, F::Lanes { re, im });

impl<F: Real> Complex<F> {
    #[inline(always)]
    pub fn new(re: F, im: F) -> Self {
        Complex { re, im }
    }

    #[inline(always)]
    pub fn conj(self) -> Self {
        Complex { re: self.re, im: -self.im }
    }

    /// The product with i.
    #[inline(always)]
    pub fn times_i(self) -> Self {
        Complex { re: -self.im, im: self.re }
    }

    /// The square of the modulus.
    #[inline(always)]
    pub fn norm(self) -> F {
        self.re.square() + self.im.square()
    }

    /// The modulus, with no early overflow or underflow.
    #[inline(always)]
    pub fn abs(self) -> F {
        let exponent = self.binade();
        self.scaled((-exponent).power_of_two()).norm().sqrt().scaled(exponent.power_of_two())
    }

    /// e^(i `angle`).
    #[inline(always)]
    pub fn turned(angle: F) -> Self {
        let [im, re] = angle.sin_cos();
        Complex { re, im }
    }

    /// e^(iπx).
    #[inline(always)]
    pub fn half_turns(x: F) -> Self {
        let [im, re] = x.sin_cos_pi();
        Complex { re, im }
    }

    #[inline(always)]
    fn binade(self) -> F::Lanes {
        binade(self.re.size().max(self.im.size()))
    }

    #[inline(always)]
    fn product(self, other: Self) -> Self {
        Complex { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }

    #[inline(always)]
    fn quotient(self, other: Self) -> Self {
        let unit = (-other.binade()).power_of_two();
        let divisor = other.scaled(unit);
        (self * divisor.conj()).times(divisor.norm().recip()).scaled(unit)
    }
}

field_operators! {
    [W: Lanes, F: Real<Lanes = W>] Complex<F>, W;
    neg: |z| Complex { re: -z.re, im: -z.im };
    numbers: |a, b|
        Complex { re: a.re + b.re, im: a.im + b.im },
        if const { F::IS_HEAVY } { outlined!([a, b] => a.product(b)) } else { a.product(b) },
        if const { F::IS_HEAVY } { outlined!([a, b] => a.quotient(b)) } else { a.quotient(b) };
    lanes: |a, b|
        Complex { re: a.re + b, im: a.im },
        Complex { re: a.re * b, im: a.im * b },
        Complex { re: a.re / b, im: a.im / b };
}

impl<F: Real> Field for Complex<F> {
    type Real = F;
    type Rough = Complex<F::Rough>;
    const DERIVATIVES: usize = F::DERIVATIVES;
    const TOLERANCE: f64 = F::TOLERANCE;

    #[inline(always)]
    fn real(x: F) -> Self {
        Complex { re: x, im: 0.0.into() }
    }

    #[inline(always)]
    fn times(self, factor: F) -> Self {
        Complex { re: self.re * factor, im: self.im * factor }
    }

    #[inline(always)]
    fn plus(self, term: F) -> Self {
        Complex { re: self.re + term, im: self.im }
    }

    #[inline(always)]
    fn rough(self) -> Self::Rough {
        Complex { re: self.re.rough(), im: self.im.rough() }
    }

    #[inline(always)]
    fn refined(rough: Self::Rough) -> Self {
        Complex { re: F::refined(rough.re), im: F::refined(rough.im) }
    }

    #[inline(always)]
    fn scaled(self, factor: impl Into<F::Lanes>) -> Self {
        let factor = factor.into();
        Complex { re: self.re.scaled(factor), im: self.im.scaled(factor) }
    }

    #[inline(always)]
    fn size(self) -> F::Lanes {
        self.re.size() + self.im.size()
    }

    #[inline(always)]
    fn reach(self) -> F::Lanes {
        self.re.reach() + self.im.reach()
    }

    /// The larger part comes from a sum, and the other from a quotient, so nothing cancels.
    #[inline(always)]
    fn sqrt(self) -> Self {
        let z = self;
        outlined!([z] => {
            let half = (z.binade() * 0.5).floor();
            let near_one = z.scaled((half * -2.0).power_of_two());
            let large = (near_one.norm().sqrt() + near_one.re.abs()).scaled(0.5).sqrt().scaled(half.power_of_two());
            let small = large.lead().eq(0.0).choose(large, z.im.abs() / large.scaled(2.0));
            let [re, im] = z.re.lead().lt(0.0).choose([small, large], [large, small]);
            Complex { re, im: im.times_sign(z.im.lead()) }
        })
    }

    #[inline(always)]
    fn exponential(self) -> Scaled<Self> {
        let Scaled { factor, exponent } = self.re.exponential();
        Scaled { factor: Complex::turned(self.im).times(factor), exponent }
    }

    #[inline(always)]
    fn quick_exponential(self) -> Scaled<Self> {
        let (Scaled { factor, exponent }, [im, re]) = (self.re.quick_exponential(), self.im.quick_sin_cos());
        Scaled { factor: Complex { re, im }.times(factor), exponent }
    }

    #[inline(always)]
    fn ln(self) -> Self {
        let z = self;
        outlined!([z] => {
            let exponent = z.binade();
            let exponent = exponent.abs().lt(100.0).select(0.0, exponent);
            let norm = z.scaled((-exponent).power_of_two()).norm();
            Complex { re: norm.ln().scaled(0.5) + F::constant(&LN_2) * exponent, im: z.im.atan2(z.re) }
        })
    }
}

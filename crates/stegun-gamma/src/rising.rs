//! Quotients of gamma functions of any real arguments, as a logarithm and a factor that has the sign and the zeros.

use stegun_math::numbers::*;

use crate::weight::ln_peak;

/// Under this r, ln(1 + r) is r.
const NEGLIGIBLE: f64 = 1e-40;
/// Under this share of the distance to a pole, a step is short enough for the midpoint rule.
const SHORT_STEP: f64 = 1e-9;

/// `factor` e^`ln`.
#[derive(Clone, Copy)]
pub struct Product<F: Real> {
    pub ln: F,
    pub factor: Scaled<F>,
}

bundle!([F: Real] Product<F>, F::Lanes { ln, factor });

impl<F: Real> Product<F> {
    #[inline(always)]
    fn exponential(ln: F) -> Self {
        Product { ln, factor: Scaled { factor: 1.0.into(), exponent: 0.0.into() } }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Product { ln: self.ln + other.ln, factor: self.factor * other.factor }
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        Product { ln: -self.ln, factor: self.factor.recip() }
    }

    #[inline(always)]
    pub fn value(self) -> F {
        let product = self;
        outlined!([product] => (product.ln.exponential() * product.factor).value())
    }
}

/// Zero, the negative integers and -inf.
#[inline(always)]
pub fn is_pole<F: Real>(x: F) -> Mask<F::Lanes> {
    let Fine { hi, lo } = x.fine();
    hi.le(0.0) & hi.floor().eq(hi) & lo.floor().eq(lo)
}

/// sin(πx) / π.
#[inline(always)]
pub fn sine_over_pi<F: Real>(x: F) -> Scaled<F> {
    outlined!([x] => Scaled::of(x.size().lt(NEGLIGIBLE).choose(x, x.sin_cos_pi()[0] / F::constant(&PI))))
}

/// 1 / Γ(x), for an x under 1e305 in size (DLMF 5.5.3).
#[inline(always)]
pub fn reciprocal_gamma<F: Real>(x: F) -> Product<F> {
    outlined!([x] => {
        let reflects = x.lead().le(0.0);
        let y = reflects.choose(-x + 1.0, x);
        let ln = (y - 1.0) * y.ln() - y - ln_peak(y);
        patch!(Product::exponential(-ln), reflects, Product { ln, factor: sine_over_pi(x) })
    })
}

/// ln Γ(top) - ln Γ(base) for positive arguments, of which `step` is the difference.
#[inline(always)]
pub fn ln_rising<F: Real>(top: F, base: F, step: F) -> F {
    outlined!([top, base, step] => {
        let (share, ln_top) = (step / base, top.ln());
        let growth = patch!(share.ln_1p(), share.lead().lt(-0.999) | share.lead().gt(1e6), ln_top - base.ln());
        let bend = share.size().lt(NEGLIGIBLE).choose(-(share * (step.scaled(0.5) + 1.0)), (base - 1.0) * growth - step);
        let ln = step * ln_top + bend + (ln_peak(base) - ln_peak(top));
        if const { F::DERIVATIVES == 0 } {
            return ln;
        }
        // The derivative in the base is in proportion to the step.
        region!(ln, step.size().lt(base.lead().min(1.0) * SHORT_STEP), [base, step] => step * digamma(base + step.scaled(0.5)))
    })
}

/// Γ(top) / Γ(base), where `step` is their difference. Where both are poles it is the limit for a fixed step.
#[inline(always)]
pub fn rising<F: Real>(top: F, base: F, step: F) -> Product<F> {
    outlined!([top, base, step] => {
        let [top_reflects, base_reflects] = [top.lead().le(0.0), base.lead().le(0.0)];
        let [high, low] = base_reflects.choose([-base + 1.0, -top + 1.0], [top, base]);
        let alike = Product::exponential(ln_rising(high, low, step));
        let alike = patch!(alike, base_reflects, {
            let sign = (step.lead() * 0.5).floor().fma(-2.0, step.lead()).fma(-2.0, 1.0);
            let limit = Scaled { factor: step.tangent(sign, NAN), exponent: 0.0.into() };
            let factor = (is_pole(top) & is_pole(base)).choose(limit, sine_over_pi(base) / sine_over_pi(top));
            Product { factor, ..alike }
        });
        patch!(alike, top_reflects ^ base_reflects, reciprocal_gamma(base).times(reciprocal_gamma(top).recip()))
    })
}

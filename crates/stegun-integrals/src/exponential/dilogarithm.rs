//! Spence's function Li₂(1 - z), by its Bernoulli series in ln z, after an inversion and a reflection (DLMF 25.12).

use stegun_math::numbers::*;

use super::coefficients::{DILOGARITHM, ZETA_2};

/// `inverts` is where |z| > 1, and `reflects` where z or its inverse is then left of 1/2.
#[inline(always)]
fn spence<F: Field>(z: F, inverts: Mask<F::Lanes>, reflects: Mask<F::Lanes>) -> F {
    let ln = z.quick_ln();
    let u = inverts.choose(ln, -ln);
    let v = patch!(u, reflects, -(-inverts.choose(z.recip(), z) + 1.0).quick_ln());
    let (square, rough) = (v.square(), v.rough());
    let sum = v - square.scaled(0.25) + F::refined(DILOGARITHM.at(square.rough()) * square.rough() * rough);
    let inner = reflects.choose(-(sum + u * v).plus(-F::Real::constant(&ZETA_2)), sum);
    inverts.choose(-(inner + ln.square().scaled(0.5)), inner)
}

#[inline(always)]
pub fn real<F: Real>(argument: F) -> F {
    let x = argument.lead();
    let y = spence(argument, x.gt(1.0), x.lt(0.5) | x.gt(2.0));
    patch!(x.eq(1.0).choose(y.tangent(0.0, 1.0), y), x.lt(1e-300) | x.eq(INF), {
        let at_origin = argument.tangent(x.ge(0.0).select(ZETA_2.value(), NAN), ln(x));
        x.eq(INF).choose(argument.tangent(-INF, -0.0), at_origin)
    })
}

#[inline(always)]
pub fn complex<F: Real>(z: Complex<F>) -> Complex<F> {
    let (x, y, norm) = (z.re.lead(), z.im.lead(), z.rough().norm().lead());
    let w = spence(z, norm.gt(1.0), (x * 2.0).lt(norm.max(1.0)) | norm.eq(INF));
    let w = (x.eq(0.0) & y.eq(0.0)).choose(Complex::constant(&ZETA_2), w);
    let far = Complex::new(F::from(-INF), F::of((x.eq(INF) & y.is_finite()).select(0.0, INF).copysign(-y)));
    let w = (x.is_finite() & y.is_finite()).choose(w, far);
    Complex::new(w.re, (y.eq(0.0) & x.ge(0.0)).choose(-z.im, w.im))
}

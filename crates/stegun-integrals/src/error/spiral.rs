//! Fresnel's integrals S and C, which trace Euler's spiral (DLMF 7.5, 7.6, 7.12).

use stegun_math::numbers::*;

use super::coefficients::*;
use super::complex::scaled_erf;
use crate::lift::sloped;

/// From here on x²/2 is an even integer.
const WHOLE: f64 = (1u64 << 54) as f64;

#[inline(always)]
fn near_origin<F: Field>(x: F) -> [F; 2] {
    let (square, fourth) = (x.square(), x.square().square());
    [FRESNEL_SINE.at(fourth) * square * x, FRESNEL_COSINE.at(fourth) * x]
}

#[inline(always)]
pub fn real<F: Real>(argument: F) -> [F; 2] {
    let (x, size) = (argument.lead(), argument.size().min(WHOLE));
    let Two { hi, lo } = Two::product(size, size * 0.5);
    let turn = Fine::of((hi * 0.5).rint().fma(-2.0, hi)) + (lo * 0.5).rint().fma(-2.0, lo);
    let [sin, cos] = (turn * Fine::constant(&PI)).quick_sin_cos();
    let [start, stop] = FRESNEL_F.range;
    let within = size.max(start).min(stop);
    let [f, g] = patch!([FRESNEL_F.at(within).value(), FRESNEL_G.at(within).value()], size.gt(stop), {
        let lead = argument.size().recip() * FRAC_1_PI.value();
        let u = lead / size;
        let [f, g] = [[1.0, -3.0, 105.0, -10395.0], [1.0, -15.0, 945.0, -135135.0]];
        [lead * polynomial(u * u, &f), lead * u * polynomial(u * u, &g)]
    });
    let [s, c] = patch!(
        [-(cos * f + sin * g) + 0.5, sin * f - cos * g + 0.5],
        size.lt(start),
        near_origin(Fine::of(size))
    );
    [
        sloped!(s.rounded().copysign(x), [argument => sin.rounded()]),
        sloped!(c.rounded().copysign(x), [argument => cos.rounded()]),
    ]
}

#[inline(always)]
pub fn complex<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    let (half_root, eighth) = (F::constant(&SQRT_PI).scaled(0.5), Complex::new(F::from(0.25), F::from(0.25)));
    let plus = scaled_erf((z - z.times_i()).times(half_root)) * eighth;
    let minus = scaled_erf((z + z.times_i()).times(half_root)) * eighth.conj();
    let both = [-(plus - minus).value().times_i(), (plus + minus).value()];
    let both = patch!(both, z.rough().norm().lead().lt(1.0), near_origin(z));
    // On the axes each is real or imaginary, and has a limit.
    patch!(both, z.re.lead().eq(0.0) | z.im.lead().eq(0.0), {
        let is_real = z.im.lead().eq(0.0);
        let [s, c] = real(is_real.choose(z.re, z.im));
        is_real.choose(
            [Complex::new(s, z.im), Complex::new(c, z.im)],
            [Complex::new(z.re, -s), Complex::new(z.re, c)],
        )
    })
}

//! The exponential, sine and cosine integrals of a complex argument, all from E₁ (DLMF 6.4, 6.5, 6.6).

use stegun_math::numbers::*;

use super::real::{SERIES_STOP, near_origin, scaled_en};

/// Past this modulus a short fraction serves at every angle: its poles, on the cut, are all nearer 0.
const FAR: f64 = 50.0;
const FAR_DEPTH: f64 = 12.0;

/// The modulus, and the depth that the fraction needs. That is 0 inside a parabola around the cut, where the
/// series cancels little.
#[inline(always)]
fn depth<F: Real>(z: Complex<F>) -> [F::Lanes; 2] {
    let modulus = z.rough().norm().lead().sqrt();
    let height = modulus + z.re.lead();
    let depth = height.lt(2.0).select(0.0, height.recip().fma(220.0, 8.0).floor());
    [modulus, modulus.gt(FAR).select(FAR_DEPTH, depth)]
}

#[inline(always)]
pub fn region<F: Real>(z: Complex<F>) -> F::Lanes {
    let [modulus, depth] = depth(z);
    depth.eq(0.0).select(modulus.sqrt(), depth.fma(0.125, 8.0))
}

#[inline(always)]
pub fn e1<F: Real>(z: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([z] => {
        let (x, y, [_, depth]) = (z.re.lead(), z.im.lead(), depth(z));
        let w = patch!(Scaled::of(z), depth.gt(0.0), {
            let within = Complex::new(F::of(x.min(3000.0).max(-3000.0)), z.im);
            (-within).quick_exponential() * Scaled::of(Complex::refined(scaled_en(1.0.into(), z.rough(), depth)))
        });
        let w = region!(w, depth.eq(0.0), [z] => {
            let rest = series(200, F::TOLERANCE, 0.0.into(), #[inline(always)] |k: F::Lanes| z.times(F::of(-k - 1.0) / ((k + 2.0) * (k + 2.0))));
            Scaled { factor: (rest.sum * z - z.ln()).plus(-F::constant(&EULER)), exponent: 0.0.into() }
        });
        patch!(w, y.eq(0.0) | !(x.is_finite() & y.is_finite()), {
            let exponent = (x.is_finite() & y.is_finite()).select(w.exponent.min(1000.0).max(-1000.0), 0.0);
            let re = Scaled { factor: w.factor.re, exponent: w.exponent - exponent }.value();
            let far = x.eq(-INF).select(y.eq(0.0).select(x, NAN), 0.0);
            let re = (x.is_finite() & y.is_finite()).choose(x.eq(0.0).choose(F::from(INF), re), F::of(far));
            let jump = F::constant(&PI).scaled(x.lt(0.0).select((-exponent).power_of_two(), 0.0)).times_sign(-y);
            Scaled { factor: Complex::new(re, y.eq(0.0).choose(jump, F::of(far))), exponent }
        })
    })
}

/// As in SciPy, it is real on the whole real axis.
#[inline(always)]
pub fn ei<F: Real>(z: Complex<F>) -> Complex<F> {
    let (w, y) = (-e1(-z).value(), z.im.lead());
    let im = w.im.lead().is_finite().choose(w.im + F::constant(&PI).times_sign(y), w.im);
    Complex::new(w.re, y.eq(0.0).choose(z.im, im))
}

/// Si and Ci in the right half-plane.
#[inline(always)]
fn on_right<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    outlined!([z] => {
        let is_small = z.rough().norm().lead().lt(SERIES_STOP * SERIES_STOP);
        let both = region!([z; 2], !is_small, [z] => {
            let (up, down, half) = (e1(z.times_i()), e1(-z.times_i()), Complex::from(-0.5));
            let odd = ((up - down) * half.times_i()).value();
            let re = odd.re.lead().is_finite().choose(odd.re + F::constant(&HALF_PI), odd.re);
            [Complex::new(re, odd.im), ((up + down) * half).value()]
        });
        let [si, ci] = patch!(both, is_small, {
            let [odd, even] = near_origin(z, -z.square());
            [odd, even + z.ln()]
        });
        let (x, y) = (z.re.lead(), z.im.lead());
        let quarter = F::constant(&HALF_PI).times_sign(y);
        let (si, ci) = y.abs().eq(INF).choose((Complex::new(NAN.into(), z.im), Complex::new(x.eq(0.0).choose(INF.into(), NAN.into()), NAN.into())), (si, ci));
        let (si, ci) = x.eq(0.0).choose((Complex::new(z.re, si.im), Complex::new(ci.re, quarter)), (si, ci));
        let along = [Complex::new(si.re, z.im), Complex::new(ci.re, z.im)];
        let origin = [z, Complex::new((-INF).into(), NAN.into())];
        y.eq(0.0).choose(x.eq(0.0).choose(origin, along), [si, ci])
    })
}

#[inline(always)]
fn raised<F: Real>(w: Complex<F>, by: F) -> Complex<F> {
    Complex::new(w.re, w.im.lead().is_finite().choose(w.im + by, w.im))
}

#[inline(always)]
pub fn circular<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    let is_left = z.re.lead().is_sign_negative();
    let [si, ci] = on_right(is_left.choose(-z, z));
    is_left.choose([-si, raised(ci, F::constant(&PI).times_sign(z.im.lead()))], [si, ci])
}

#[inline(always)]
pub fn hyperbolic<F: Real>(z: Complex<F>) -> [Complex<F>; 2] {
    let [si, ci] = on_right(Complex::new(z.im.abs(), -z.re));
    let both = [si.times_i(), raised(ci, F::constant(&HALF_PI))];
    z.im.lead().is_sign_negative().choose([both[0].conj(), both[1].conj()], both)
}

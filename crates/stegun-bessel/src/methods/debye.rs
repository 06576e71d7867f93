//! Debye's expansions (DLMF 10.19(ii), 10.41(ii)), in powers of 1/s with s² = v² ± z², so that v may be 0.
//!
//! Term k is under Γ(k) / π(2R)^k. The reach R is |s| / ρ, where ρ is the size of the ellipse with foci 0 and 1
//! that passes through v²/s².

use stegun_math::numbers::*;

use super::coefficients::*;
use super::growth;

/// From this reach, the first term left out is under 1e-17.
pub const REACH: f64 = 25.0;
/// From this reach the same is true of [`FEW_TERMS`].
const LONG_REACH: f64 = 80.0;
const FEW_TERMS: usize = 9;
const TERMS: usize = 19;
/// A z that is this much smaller than v is scaled apart from it, lest it underflow.
const NEGLIGIBLE: f64 = 1e-100;
/// Below this v/z, the exponent comes from its series, whose derivative in v does not cancel.
const SMALL_RATIO: f64 = 1e-5;
/// What stands for an exponent that has overflowed.
pub const OVERFLOWED: f64 = -f64::MAX;
/// Past this order, two words do not hold a phase that is comparable with it.
pub const GREATEST_WAVE_ORDER: f64 = 1e18;

/// Where the expansions hold for I and K.
#[inline(always)]
pub fn holds_modified<W: Lanes>(v: W, x: W) -> Mask<W> {
    v.fma(v, x * x).ge(REACH * REACH)
}

/// Where the expansions hold for J and Y.
#[inline(always)]
pub fn holds_ordinary<W: Lanes>(v: W, x: W) -> Mask<W> {
    let gap = (v - x).abs();
    (gap * gap * gap).ge((v + x) * (REACH * REACH))
}

/// Where the expansions hold for a complex argument.
#[inline(always)]
pub fn holds_complex<W: Lanes>(v: W, re: W, im: W) -> Mask<W> {
    let exponent = binade(v.max(re).max(im));
    let unit = (-exponent).power_of_two();
    let (v, re, im) = (v * unit, re * unit, im * unit);
    let (along, across) = ((v - im).fma(v + im, re * re), re * im * 2.0);
    let (square, total) = (along.fma(along, across * across).sqrt(), v.fma(v, re.fma(re, im * im)));
    let ellipse = total + ((total - square) * (total + square)).max(0.0).sqrt();
    (square * square.sqrt()).ge(ellipse * unit * REACH)
}

/// The expansions hold at any order that is this far from a modulus of 30 or more, on either side.
#[inline(always)]
pub fn margin<W: Lanes>(modulus: W) -> W {
    let cube = Rough { word: modulus * (2.0 * REACH * REACH) };
    (cube.ln() / 3.0).exp().word + 7.0
}

/// Where the reach may be short of [`LONG_REACH`], from the sizes of v²/s² and 1/s².
#[inline(always)]
pub fn takes_all_terms<W: Lanes>(p2: W, inverse2: W) -> Mask<W> {
    let ellipse = p2.fma(4.0, 2.0);
    (inverse2 * ellipse * ellipse).gt(1.0 / (LONG_REACH * LONG_REACH))
}

/// Continues Horner's rule in 1/s², for the even and the odd terms, from term `LAST` down to term `FIRST`.
#[inline(always)]
fn terms<F: Field, const FIRST: usize, const LAST: usize>(mut sums: [F; 2], p2: F, inverse2: F) -> [F; 2] {
    for k in (FIRST..LAST + 1).rev() {
        let start = k * (k + 1) / 2 - 1;
        let mut polynomial = F::from(DEBYE[start + k]);
        for j in (0..k).rev() {
            polynomial = polynomial * p2 + DEBYE[start + j];
        }
        sums[k % 2] = sums[k % 2] * inverse2 + polynomial;
    }
    sums
}

/// The sum of the even terms after the first, and s times that of the odd ones, from v²/s² and 1/s².
#[inline(always)]
fn sums<F: Field>(p2: F, inverse2: F) -> [F; 2] {
    outlined!([p2, inverse2] => {
        let (none, is_near) = ([F::from(0.0); 2], takes_all_terms(p2.size(), inverse2.size()));
        let late = patch!(none, is_near, terms::<F, { FEW_TERMS + 1 }, TERMS>(none, p2, inverse2));
        let [even, odd] = terms::<F, 1, FEW_TERMS>(late, p2, inverse2);
        [even * inverse2, odd]
    })
}

/// Both kinds: they are `factors` times e^±(z + `excess`).
#[derive(Clone, Copy)]
pub struct Expansion<F> {
    pub excess: F,
    pub factors: [F; 2],
}

bundle!([F: Field] Expansion<F>, F::Lanes { excess, factors });

impl<F: Field> Expansion<F> {
    /// For the ordinary functions, z is under v.
    #[inline(always)]
    pub fn new(v: F::Real, z: F, sign: F::Lanes) -> Self {
        outlined!([v, z, sign] => {
            let half = (binade(v.size().max(z.size())) * 0.5).floor();
            let (root_unit, unit) = ((-half).power_of_two(), (half * -2.0).power_of_two());
            let (a, b) = (v.scaled(unit), z.scaled(unit));
            let s = b.square().scaled(sign).plus(a.square()).sqrt();
            let gap = sign.gt(0.0).choose((F::real(a) / (s + b)).times(v), (s - b).scaled(unit.recip()));

            let own = b.size().lt(NEGLIGIBLE).select(binade(z.size()), half * 2.0);
            let ratio = Scaled { factor: s.plus(a) / z.scaled((-own).power_of_two()), exponent: half * 2.0 - own };

            let root = s.sqrt().recip();
            let inverse = root.square().rough();
            let (p, inverse) = (inverse.times(a.rough()), inverse.scaled(unit));
            let [even, odd] = sums(p.square(), inverse.square());
            let (root, odd) = (root.scaled(root_unit), odd * inverse);
            let first = ((F::refined(even + odd) + 1.0) * root).times(F::Real::constant(&FRAC_1_SQRT_2PI));
            let second = ((F::refined(even - odd) + 1.0) * root).times(F::Real::constant(&SQRT_HALF_PI));

            let excess = gap - ratio.ln().times(v);
            let excess = if const { F::DERIVATIVES == 0 } { excess } else {
                patch!(excess, v.size().lt(z.size() * SMALL_RATIO), {
                    let u = F::real(a) / b;
                    u.times(v) * ((u.square() / -80.0 + 1.0 / 24.0) * u.square() - 0.5)
                })
            };
            let overflows = !excess.size().is_finite() & s.size().gt(0.0);
            Expansion { excess: overflows.choose(F::from(OVERFLOWED), excess), factors: [first, second] }
        })
    }

    #[inline(always)]
    pub fn first_kind(self, z: F, shift: F) -> Scaled<F> {
        growth(self.excess, shift + z) * self.factors[0]
    }

    #[inline(always)]
    pub fn second_kind(self, z: F, shift: F) -> Scaled<F> {
        growth(-self.excess, shift - z) * self.factors[1]
    }
}

/// J + iY, for an x above v.
#[inline(always)]
pub fn wave<F: Real>(v: F, x: F) -> Complex<F> {
    outlined!([v, x] => {
        let exponent = binade(x.lead());
        let unit = (-exponent).power_of_two();
        let (a, b) = (v.scaled(unit), x.scaled(unit));
        let s = ((b - a) * (b + a)).sqrt();
        let inverse = s.rough().recip();
        let (p, inverse) = (inverse * a.rough(), inverse.scaled(unit));
        let [even, odd] = sums(-p.square(), -inverse.square());
        let sum = Complex::new(F::refined(even) + 1.0, -F::refined(odd * inverse));

        // The phase is x + lag. Each is reduced alone, as their sum may not fit two words.
        let lag = v * (a.atan2(s) - a / (b + s)) - (v + 0.5) * F::constant(&HALF_PI);
        let ([lag_sin, lag_cos], [sin, cos]) = (lag.quick_sin_cos(), x.quick_sin_cos());
        let size = F::constant(&SQRT_HALF_PI) * s.scaled(exponent.power_of_two()).sqrt();
        let wave = (Complex::new(lag_cos, lag_sin) * Complex::new(cos, sin) * sum).times(size.recip());
        v.lead().le(GREATEST_WAVE_ORDER).keep(wave)
    })
}

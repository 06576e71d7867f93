//! Ai, Ai', Bi and Bi', scaled or of a complex argument, from I and K of orders 1/3 and 2/3 at ζ = 2/3 z^1.5
//! (DLMF 9.6.2 to 9.6.5). The scaled Ai and Ai' are multiplied by e^ζ, and Bi and Bi' by e^-|Re ζ|.

use stegun_math::families::airy;
use stegun_math::numbers::*;

use crate::complex::half_plane;
use crate::methods::coefficients::{AI_AT_ZERO, AI_PRIME_AT_ZERO, SQRT_3};
use crate::methods::{growth, unset};
use crate::real::{keys, modified};

/// Below this, z⁵ is negligible even in a derivative.
const SMALL: f64 = 1e-6;
/// From here the scaled functions are powers of x alone, and further on ζ would overflow.
const POWER_FROM: f64 = 1e100;
/// Past this modulus, two words of ζ do not hold the phase.
const GREATEST_MODULUS: f64 = 1e9;

routines! {
    airye(x) -> [F; 4] {
        derivatives: 1,
        region: key(x.size()),
        value: scaled(x),
    }
    complex_airy(z: Complex) -> [Complex<F>; 4] {
        region: key(z.rough().abs().lead()),
        value: complex(z, 0.0.into()),
    }
    complex_airye(z: Complex) -> [Complex<F>; 4] {
        region: key(z.rough().abs().lead()),
        value: complex(z, 1.0.into()),
    }
}

#[inline(always)]
fn key<W: Lanes>(modulus: W) -> W {
    keys::by_terms(modulus * modulus.sqrt() * (2.0 / 3.0))
}

struct Bi;
struct BiPrime;

impl Function for Bi {
    #[inline(always)]
    fn value<W: Lanes>(x: Fine<W>) -> Fine<W> {
        outlined!([x] => Fine::of(airy::bi(x.hi)))
    }

    #[inline(always)]
    fn slope<F: Real>(x: F, _: F) -> F {
        x.apply::<BiPrime>()
    }
}

impl Function for BiPrime {
    #[inline(always)]
    fn value<W: Lanes>(x: Fine<W>) -> Fine<W> {
        outlined!([x] => Fine::of(airy::bi_prime(x.hi)))
    }

    #[inline(always)]
    fn slope<F: Real>(x: F, _: F) -> F {
        x * x.apply::<Bi>()
    }
}

/// The four functions at a z under [`SMALL`], times `weights` for Ai and for Bi (DLMF 9.4).
#[inline(always)]
fn near_zero<F: Field>(z: F, weights: [F; 2]) -> [F; 4] {
    let (value, slope) = (F::Real::constant(&AI_AT_ZERO), F::Real::constant(&AI_PRIME_AT_ZERO));
    let cube = z.square() * z;
    let (even, odd) = ((cube / 6.0 + 1.0).times(value), ((cube / 12.0 + 1.0) * z).times(slope));
    let (even_slope, odd_slope) = (z.square().times(value).scaled(0.5), (cube / 3.0 + 1.0).times(slope));
    let [first, second] = [weights[0], weights[1].times(F::Real::constant(&SQRT_3))];
    [
        (even + odd) * first,
        (even_slope + odd_slope) * first,
        (even - odd) * second,
        (even_slope - odd_slope) * second,
    ]
}

/// The scaled Ai and Bi from the order 1/3 and a `root` of √x, or -Ai' and Bi' from 2/3 and x.
#[inline(always)]
fn real_pair<F: Real>(thirds: F::Lanes, zeta: F, root: F) -> [F; 2] {
    outlined!([thirds, zeta, root] => {
        let (v, sqrt_3) = (F::of(thirds) / 3.0, F::constant(&SQRT_3));
        let second = modified::second_kind(v, zeta, zeta).value() * root / F::constant(&PI);
        let first = modified::first_kind(v, zeta, -zeta).value() * root;
        [second / sqrt_3, first.scaled(2.0) / sqrt_3 + second * zeta.scaled(-2.0).exp()]
    })
}

/// The scaled functions of a real x. Below 0, Ai and Ai' are not real, and Bi and Bi' are not scaled.
#[inline(always)]
fn scaled<F: Real>(x: F) -> [F; 4] {
    let at = x.lead();
    let y = region!(unset(), at.ge(SMALL) & at.lt(INF), [x] => {
        let held = x.lead().gt(POWER_FROM).choose(F::from(POWER_FROM), x);
        let (root, excess) = (held.sqrt(), (x / held).sqrt().sqrt());
        let zeta = held * root / 1.5;
        let ([ai, bi], [fall, rise]) = (real_pair(1.0.into(), zeta, root), real_pair(2.0.into(), zeta, held));
        [ai / excess, -fall * excess, bi / excess, rise * excess]
    });
    let y = region!(y, at.ge(0.0) & at.lt(SMALL), [x] => {
        let weight = x.lead().eq(0.0).choose(F::from(0.0), x * x.sqrt() / 1.5).exp();
        near_zero(x, [weight, weight.recip()])
    });
    let y = region!(y, at.lt(0.0), [x] => [unset(), unset(), x.apply::<Bi>(), x.apply::<BiPrime>()]);
    patch!(
        y,
        at.eq(INF),
        [x.tangent(0.0, -0.0), x.tangent(-INF, -0.0), x.tangent(0.0, -0.0), x.tangent(INF, 0.0)]
    )
}

/// Ai and Bi for the order 1/3, or -Ai' and Bi' for 2/3. ζ is w, turned through π where `turns` is 1, and
/// `weights` holds e^w and e^-w, times the scale of Ai and then of Bi.
#[inline(always)]
fn complex_pair<F: Real>(
    thirds: F::Lanes,
    w: Complex<F>,
    turns: F::Lanes,
    root: Complex<F>,
    weights: [[Scaled<Complex<F>>; 2]; 2],
) -> [Complex<F>; 2] {
    outlined!([thirds, w, turns, root, weights] => {
        let (v, sqrt_3) = (F::of(thirds) / 3.0, F::constant(&SQRT_3));
        let turn = Complex::half_turns(v * turns);
        let first = half_plane::first_kind(v, w, -w) * root;
        let second = half_plane::second_kind(v, w, w) * (root * turn.conj()).times(F::constant(&PI).recip());
        // DLMF 10.34.1 and 10.34.2.
        let crossed = Complex::new(F::from(0.0), F::of(-turns));
        let [[ai_rising, ai_falling], [bi_rising, bi_falling]] = weights;
        let ai = (first * ai_rising * crossed + second * ai_falling) * Complex::real(sqrt_3.recip());
        let bi = first * bi_rising * (turn.times(F::from(2.0) / sqrt_3) + crossed) + second * bi_falling;
        [ai.value(), bi.value()]
    })
}

/// The four functions, scaled if `scaling` is 1. On the cut of ζ, the sign of the zero picks the side.
#[inline(always)]
fn complex<F: Real>(z: Complex<F>, scaling: F::Lanes) -> [Complex<F>; 4] {
    outlined!([z, scaling] => {
        let above = Complex::new(z.re, z.im.abs());
        let above = above.rough().abs().lead().le(GREATEST_MODULUS).keep(above);
        let root = above.sqrt();
        let zeta = above * root / 1.5;
        let turns = (zeta.re.lead().lt(0.0) | above.re.lead().lt(0.0)).select(1.0, 0.0);
        let w = zeta.scaled(turns.fma(-2.0, 1.0));
        let (zero, for_ai, for_bi) = (Complex::from(0.0), zeta.scaled(scaling), Complex::real(w.re.scaled(-scaling)));
        let weights = [[growth(zero, for_ai + w), growth(zero, for_ai - w)], [growth(zero, for_bi + w), growth(zero, for_bi - w)]];
        let [ai, bi] = complex_pair(1.0.into(), w, turns, root, weights);
        let [fall, rise] = complex_pair(2.0.into(), w, turns, above, weights);
        let mut y = region!([ai, -fall, bi, rise], above.size().lt(SMALL), [above, for_ai, for_bi] => {
            near_zero(above, [for_ai.exp(), for_bi.exp()])
        });
        let is_real = z.im.lead().eq(0.0) & !above.size().is_nan();
        let is_ai_real = is_real & (scaling.eq(0.0) | z.re.lead().ge(0.0));
        #[allow(clippy::needless_range_loop, reason = "an iterator adapter may not be inlined")]
        for part in 0..4 {
            y[part].im = if part < 2 { is_ai_real } else { is_real }.choose(z.im, y[part].im.times_sign(z.im.lead()));
        }
        y
    })
}

//! The confluent limit function 0F1.

use stegun_math::numbers::*;

use crate::argument::*;
use crate::estimate::*;
use crate::series::*;

/// From this modulus Hankel's expansion can reach one word, and the series may have cancelled as much.
const HANKEL_FROM: f64 = 300.0;

/// 0F1(; c; z).
#[inline(always)]
pub fn hyp0f1<R: Real, Z: Argument<R>>(c: R, z: Z) -> Z {
    let (z, is_infinite) = finite(z);
    let is_regular = c.lead().is_finite() & !is_pole(c) & z.size().is_finite();
    let mut best = Estimate::wanted(is_regular);
    attempt!(best, z.modulus().gt(HANKEL_FROM), [c, z] => hankel(c, z));
    attempt!(best, is_regular, [c, z] => limit_series(c).sum(z));
    attempt!(best, is_regular, [c, z] => limit_series(c).stepped(z));
    // Far to the left it oscillates with the amplitude |z|^(1/4 - c/2).
    let vanishes = is_infinite & z.abscissa().lt(0.0);
    let value = vanishes.choose(c.lead().gt(0.5).keep(Z::from(0.0)), evaluated(best.settled()));
    (c.lead().eq(INF) & !is_infinite).choose(1.0.into(), value)
}

/// By the expansion of a Bessel function for a large argument (DLMF 10.39.9, 10.40.5).
#[inline(always)]
fn hankel<R: Real, Z: Argument<R>>(c: R, z: Z) -> Estimate<Z> {
    outlined!([c, z] => {
        let (root, half_less) = (z.complex().sqrt(), c - 0.5);
        let (series, small) = (divergent_series(half_less, -c + 1.5), root.recip().scaled(0.25));
        let growth = root.scaled(2.0).exponential();
        let turn = Complex::half_turns(half_less.times_sign(z.side()));
        let (rising, falling) = (series.sum(small).times(growth), series.sum(-small).times(growth.recip() * turn));
        let phase_error = (root.im.size() * FINE_ROUNDING).min(2.0);
        let factor = power(root, -half_less).times(rgamma(c).recip() / R::constant(&SQRT_PI).scaled(2.0));
        // Before the turning point the two cancel without oscillating.
        let waves = (z.modulus().sqrt() * 2.0).gt(c.size()).select(1.0, 0.0);
        let Estimate { value, doubt } = rising.superposed(falling, phase_error, waves).times(factor);
        let value = Scaled { factor: Z::nearest(value.factor), exponent: value.exponent };
        Estimate { value, doubt: c.size().fma(FACTOR_ROUNDING, doubt) }
    })
}

/// A key by the length of the series.
#[inline(always)]
pub fn region<W: Lanes>(c: W, size: W) -> W {
    size.gt(HANKEL_FROM).select(63.0, (size / (size.sqrt() + c.abs() * 0.5 + 0.1) * 3.0).min(62.0))
}

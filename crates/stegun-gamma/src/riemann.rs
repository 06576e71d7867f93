//! Riemann's zeta function of a real argument.

use stegun_math::numbers::*;

use crate::coefficients::*;

/// Below this, the terms of the sum would cancel, and the reflection formula takes over.
const REFLECTS_BELOW: f64 = -0.25;
/// Past this in size, ζ - 1 has vanished, or has overflowed everywhere but at the zeros of ζ.
const SATURATED: f64 = 1200.0;
/// Past this, 2^-s rounds to 0, and a sum would lose the sign of the slope.
const FLAT: f64 = 1075.0;

routines! {
    riemann_zeta(s) -> F {
        derivatives: 2,
        region: s.lead().lt(REFLECTS_BELOW).select(1.0, 0.0),
        value: zeta_less(s, 0.0),
    }
    zetac(s) -> F {
        derivatives: 2,
        region: s.lead().lt(REFLECTS_BELOW).select(1.0, 0.0),
        value: zeta_less(s, 1.0),
    }
}

/// ζ(s) less 0 or 1.
#[inline(always)]
fn zeta_less<F: Real>(s: F, less: f64) -> F {
    let less = F::Lanes::from(less);
    outlined!([s, less] => {
        let (reflects, is_saturated) = (s.lead().lt(REFLECTS_BELOW), s.size().gt(SATURATED));
        let right = is_saturated.choose(SATURATED.into(), reflects.choose(-s + 1.0, s));
        let sum = from_second_term(right);
        let y = patch!(sum + (-less + 1.0), reflects, {
            // DLMF 25.4.2.
            let growth = (ln_gamma(right) - right * F::constant(&LN_2PI)).exponential();
            let zeta = (growth * (s.scaled(0.5).sin_cos_pi()[0].scaled(2.0) * (sum + 1.0))).value();
            zeta.lead().is_finite().choose(zeta - less, zeta)
        });
        let y = s.lead().gt(FLAT).choose(s.tangent(-less + 1.0, -0.0), y);
        s.lead().eq(1.0).choose(s.tangent(INF, -INF), y)
    })
}

/// Terms 2 to 9, of which only the primes need an exponential, and the rest by Euler-Maclaurin (DLMF 25.2.9).
#[inline(always)]
fn from_second_term<F: Real>(s: F) -> F {
    let [two, three] = [power(s, F::constant(&LN_2)), power(s, F::constant(&LN_3))];
    let [five, seven] = [power(s, F::constant(&LN_5)), power(s, F::constant(&LN_7))];
    let rough = s.rough();
    let (_, corrections) = F::Lanes::iterate::<_, false>(
        BERNOULLI_RATIOS.len() as u32,
        (rough * 0.1, F::Rough::from(0.0)),
        #[inline(always)]
        |(rising, _)| !rising.lead().is_nan(),
        #[inline(always)]
        |(rising, sum), pass| {
            let next = rough + F::Lanes::count(pass).fma(2.0, 1.0);
            (rising * (next * (next + 1.0) * 0.01), sum + rising * F::Lanes::entry(&BERNOULLI_RATIOS, pass))
        },
    );
    let rest = F::from(10.0) / (s - 1.0) + F::refined(corrections) + 0.5;
    two * (two * (two + 1.0) + three + five * rest + 1.0) + three * (three + 1.0) + five + seven
}

#[inline(always)]
fn power<F: Real>(s: F, ln: F) -> F {
    outlined!([s, ln] => (-(s * ln)).exp())
}

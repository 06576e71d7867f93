//! Powers, and products with a logarithm.

use stegun_math::numbers::*;

use super::exponential::exp;
use super::logarithm::log;

#[inline(always)]
fn product<W: Lanes>([a, b]: [W; 2], [c, d]: [W; 2]) -> [W; 2] {
    [a.fma(c, -b * d), a.fma(d, b * c)]
}

#[inline(always)]
fn is_zero<W: Lanes>([x, y]: [W; 2]) -> Mask<W> {
    x.eq(0.0) & y.eq(0.0)
}

/// w times a logarithm, and 0 where w is.
#[inline(always)]
pub fn times_logarithm<W: Lanes>(w: [W; 2], logarithm: [W; 2]) -> [W; 2] {
    is_zero(w).choose([0.0.into(); 2], product(w, logarithm))
}

/// z^w = exp(w ln z). As in NumPy, z^0 is 1, and 0^w is 0 if Re w > 0 and otherwise NaN.
#[inline(always)]
pub fn power<W: Lanes>(z: [W; 2], w: [W; 2]) -> [W; 2] {
    let ([x, y], [u, v], pi) = (z, w, Fine::<W>::constant(&PI));
    let ln = Complex::new(Fine::of(x), Fine::of(y)).ln();
    // On an axis or a diagonal the count of half turns is exact, so a part that should vanish does.
    let (turns, is_even) = (ln.im / pi, x.eq(0.0) | y.eq(0.0) | x.abs().eq(y.abs()));
    let turns = is_even.choose(Fine::of((turns.hi * 4.0).rint() * 0.25), turns);
    let Scaled { factor, exponent } = (ln.re * u - ln.im * v).exponential();
    let value =
        Scaled { factor: Complex::half_turns(turns * u + ln.re * v / pi).times(factor), exponent }.value();
    let value = [value.re.rounded() + 0.0, value.im.rounded() + 0.0];
    let value = patch!(value, value[0].is_nan() | is_zero(z), {
        // A zero would take the sign of a NaN, which is the processor's choice.
        let [re, im] = exp(product(w, log(z)));
        is_zero(z).choose([u.gt(0.0).select(0.0, NAN); 2], [re + 0.0, im + 0.0])
    });
    is_zero(w).choose([1.0.into(), 0.0.into()], value)
}

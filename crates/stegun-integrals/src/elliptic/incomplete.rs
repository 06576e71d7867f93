//! Legendre's incomplete integrals, from Carlson's (DLMF 19.25).

use stegun_math::numbers::*;

use super::carlson::first_and_second;
use super::complete;

/// An amplitude as whole half turns, and the sine, cosine and 1 - m sin² of the rest.
#[derive(Clone, Copy)]
struct Amplitude<F: Real> {
    turns: F::Lanes,
    sin: F,
    cos: F,
    delta_squared: F,
}

bundle!([F: Real] Amplitude<F>, F::Lanes { turns, sin, cos, delta_squared });

#[inline(always)]
fn reduced<F: Real>(phi: F, m: F) -> Amplitude<F> {
    outlined!([phi, m] => {
        // Past m = 1 the difference cancels, so the sine needs its low word.
        let [sin, cos] = patch!(phi.quick_sin_cos(), m.lead().gt(1.0), phi.sin_cos());
        let (sin, cos) = (sin.times_sign(cos.lead()), cos.abs());
        let turns = (phi.lead() / PI.value() - sin.lead() * 0.25).rint();
        Amplitude { turns, sin, cos, delta_squared: cos.square() + (-m + 1.0) * sin.square() }
    })
}

/// Adds the whole half turns, and takes the limits. `at_infinity` is the value at m = -inf.
#[inline(always)]
fn completed<F: Real>(part: F, turns: F::Lanes, phi: F, m: F, whole: F, at_infinity: f64) -> F {
    let (angle, rough) = (phi.lead(), whole.lead() * turns * 2.0);
    let sum = rough.is_finite().choose(part + whole * (turns * 2.0), F::of(rough));
    let y = turns.eq(0.0).choose(part, sum);
    patch!(y, angle.eq(0.0) | !(angle.is_finite() & m.lead().is_finite()), {
        let far = m
            .lead()
            .eq(-INF)
            .select((angle * at_infinity).copysign(angle), m.lead().le(1.0).select(angle, NAN));
        angle.eq(0.0).choose(phi, F::of(far))
    })
}

#[inline(always)]
pub fn first_kind<F: Real>(phi: F, m: F) -> F {
    let Amplitude { turns, sin, cos, delta_squared } = reduced(phi, m);
    let [first, _] = first_and_second::<_, false>([cos.square().rough(), delta_squared.rough(), 1.0.into()]);
    let whole = patch!(F::from(0.0), !turns.eq(0.0), complete::first_kind(-m + 1.0));
    completed(sin * F::refined(first), turns, phi, m, whole, 0.0)
}

/// Each range of m has a form whose terms are all positive (DLMF 19.25.9 to 19.25.11).
#[inline(always)]
pub fn second_kind<F: Real>(phi: F, m: F) -> F {
    let Amplitude { turns, sin, cos, delta_squared } = reduced(phi, m);
    let [s, c, d, p, k] = [sin.rough(), cos.rough(), delta_squared.rough(), (-m + 1.0).rough(), m.rough()];
    let (one, zero, delta) = (F::Rough::from(1.0), F::Rough::from(0.0), d.sqrt());
    let (v, [with_first, with_second, alone]) = m.lead().le(0.0).choose(
        ([c.square(), d, one], [one, -k, zero]),
        m.lead().le(1.0).choose(
            ([c.square(), one, d], [p, k * p, k * c / delta]),
            ([d, one, c.square()], [zero, -p, delta / c]),
        ),
    );
    let [first, second] = first_and_second::<_, true>(v);
    let part = F::refined(with_first * first + with_second * s.square() * second / 3.0 + alone) * sin;
    let whole = patch!(F::from(0.0), !turns.eq(0.0), complete::second_kind(-m + 1.0));
    completed(part, turns, phi, m, whole, INF)
}

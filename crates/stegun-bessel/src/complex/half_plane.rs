//! I and K in the right half-plane, for a finite v ≥ 0 and w ≠ 0, times e^`shift`.

use stegun_math::numbers::*;

use crate::methods::debye::{self, Expansion, GREATEST_WAVE_ORDER};
use crate::methods::recurrence::{self, FROM_LEAST_ORDER};
use crate::methods::{MODIFIED, hankel, series, unscaled, unset};

/// Where the real part of Debye's exponent is over this, the recessive wave is under 1e-18 of the other.
const DOMINANT: f64 = 21.0;
/// An exponent of 2 below which any factor underflows.
const VANISHED: f64 = -1e4;

/// `method`, which serves the first quadrant, in the fourth too.
#[inline(always)]
fn mirrored<F: Real>(
    v: F,
    w: Complex<F>,
    shift: Complex<F>,
    method: impl Fn(Complex<F>, Complex<F>, F::Lanes, Mask<F::Lanes>) -> Scaled<Complex<F>>,
) -> Scaled<Complex<F>> {
    let side = w.im.lead();
    let (w, shift) =
        (Complex::new(w.re.abs(), w.im.abs()), Complex::new(shift.re, shift.im.times_sign(side)));
    let holds = debye::holds_complex(v.lead(), w.re.lead(), w.im.lead());
    let mut y = method(w, shift, modulus(w), holds);
    y.factor.im = y.factor.im.times_sign(side);
    (v.lead().le(GREATEST_WAVE_ORDER) | y.exponent.lt(VANISHED)).keep(y)
}

/// |w|, in one word.
#[inline(always)]
pub fn modulus<F: Real>(w: Complex<F>) -> F::Lanes {
    w.rough().abs().lead()
}

/// Debye's expansion of I, which above the turning point has a second wave (DLMF 10.40.5).
#[inline(always)]
fn first_by_debye<F: Real>(v: F, w: Complex<F>, shift: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([v, w, shift] => {
        let expansion = Expansion::new(v, w, MODIFIED.into());
        let y = expansion.first_kind(w, shift);
        let has_two_waves = w.im.lead().gt(v.lead()) & (w.re.lead() + expansion.excess.re.lead()).lt(DOMINANT);
        patch!(y, has_two_waves, {
            y + expansion.second_kind(w, shift) * Complex::half_turns(v).times_i().times(F::constant(&PI).recip())
        })
    })
}

#[inline(always)]
fn second_by_debye<F: Real>(v: F, w: Complex<F>, shift: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([v, w, shift] => Expansion::new(v, w, MODIFIED.into()).second_kind(w, shift))
}

/// I.
#[inline(always)]
pub fn first_kind<F: Real>(v: F, w: Complex<F>, shift: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([v, w, shift] => mirrored(v, w, shift, #[inline(always)] |w, shift, modulus, holds| {
        let y = patch!(unset(), holds, first_by_debye(v, w, shift));
        let y = region!(y, !holds & modulus.lt(series::LIMIT), [v, w, shift] => {
            series::first_kind(v, w, MODIFIED.into(), shift)
        });
        region!(y, !holds & modulus.ge(series::LIMIT), [v, w, shift, modulus] => {
            recurrence::across(v, w, modulus, -1.0, MODIFIED, #[inline(always)] |v| first_by_debye(v, w, shift))
        })
    }))
}

/// K.
#[inline(always)]
pub fn second_kind<F: Real>(v: F, w: Complex<F>, shift: Complex<F>) -> Scaled<Complex<F>> {
    outlined!([v, w, shift] => mirrored(v, w, shift, #[inline(always)] |w, shift, modulus, holds| {
        let y = patch!(unset(), holds, second_by_debye(v, w, shift));
        let y = region!(y, !holds & modulus.lt(FROM_LEAST_ORDER), [v, w, shift, modulus] => {
            recurrence::modified_second_kind(v, w, modulus + w.re.lead() - hankel::FROM, shift)
        });
        region!(y, !holds & modulus.ge(FROM_LEAST_ORDER), [v, w, shift, modulus] => {
            recurrence::across(v, w, modulus, 1.0, MODIFIED, #[inline(always)] |v| second_by_debye(v, w, shift))
        })
    }))
}

/// a I + b K, for any w but 0 in the closed half-plane. A term whose weight is 0 is not computed.
///
/// At an infinite w it is 0 if it decays, which takes a finite real part, no I, or a `shift`.
#[inline(always)]
pub fn combined<F: Real>(
    [a, b]: [Complex<F>; 2],
    v: F,
    w: Complex<F>,
    shift: Complex<F>,
) -> Scaled<Complex<F>> {
    outlined!([a, b, v, w, shift] => {
        let (is_bounded, is_level) = (w.re.lead().is_finite(), w.im.lead().is_finite());
        let is_inside = is_bounded & is_level & v.lead().is_finite() & w.size().gt(0.0);
        let (zero, has_first) = (unscaled(Complex::from(0.0)), a.size().gt(0.0));
        let first = region!(zero, is_inside & has_first, [a, v, w, shift] => first_kind(v, w, shift) * a);
        let y = region!(first, is_inside & b.size().gt(0.0), [first, b, v, w, shift] => {
            first + second_kind(v, w, shift) * Scaled::of(b)
        });
        let is_tamed = !has_first | shift.re.lead().lt(0.0);
        let decays = (is_bounded & w.im.size().eq(INF)) | (w.re.size().eq(INF) & is_level & is_tamed);
        (is_inside | (decays & v.lead().is_finite())).keep(y)
    })
}

/// A key for the path of I, from 0 to 63.
#[inline(always)]
pub fn first_key<F: Real>(v: F, w: Complex<F>) -> F::Lanes {
    let (modulus, holds) = (modulus(w), debye::holds_complex(v.size(), w.re.size(), w.im.size()));
    holds.select(62.0, modulus.lt(series::LIMIT).select(modulus.sqrt() * 8.0, 63.0))
}

/// A key for the path of K, from 0 to 63. In the left half-plane of its caller, where `has_first`, I is needed too.
#[inline(always)]
pub fn second_key<F: Real>(v: F, w: Complex<F>, has_first: Mask<F::Lanes>) -> F::Lanes {
    let (modulus, holds) = (modulus(w), debye::holds_complex(v.size(), w.re.size(), w.im.size()));
    let is_small = (modulus + w.re.size()).lt(hankel::FROM);
    let key = (modulus.sqrt() * 2.5).min(13.0) + is_small.select(0.0, 16.0);
    holds.select(31.0, key) + has_first.select(32.0, 0.0)
}

//! The regularised incomplete gamma functions, P(a, x) and Q(a, x) = 1 - P(a, x) (DLMF 8.2.4).

use super::poisson::weight;
use super::scaled::Scaled;
use super::tails::*;
use super::*;

/// The least positive f64.
const LEAST: f64 = f64::from_bits(1);

#[inline(always)]
fn is_interior<W: Lanes>(a: W, x: W) -> Mask<W> {
    is_within(a, LEAST, W::MAX) & is_within(x, LEAST, W::MAX)
}

/// P on the border of the domain and outside it. It has no limit at (0, 0) or (inf, inf).
#[inline(always)]
fn on_border<W: Lanes>(a: W, x: W) -> W {
    (a.ge(0.0) & x.ge(0.0) & !a.eq(x)).select(x.gt(a).select(1.0, 0.0), NAN)
}

/// The value of a multiple of the weight, which is coarse unless `L` is f64.
#[inline(always)]
fn weighted<L: Lanes>(weight: Scaled<L::Wide>, factor: L::Wide) -> L::Wide {
    match L::DOUBLE {
        true => weight.times(factor).value(),
        false => exp_coarse(weight.exponent.hi) * (weight.factor * factor),
    }
}

#[inline(always)]
fn nearer_tail<L: Lanes>(a: L::Wide, x: L::Wide) -> L::Wide {
    outlined!([a, x] => {
        let (weight, ratio) = tail(a, x, L::DOUBLE);
        [weighted::<L>(weight, ratio)]
    })[0]
}

/// P(a, x).
#[inline(always)]
pub fn gammainc<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    L::narrow(lower(a, x, nearer_tail::<L>(a, x)))
}

/// Q(a, x).
#[inline(always)]
pub fn gammaincc<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    L::narrow(upper(a, x, nearer_tail::<L>(a, x)))
}

#[inline(always)]
fn lower<W: Lanes>(a: W, x: W, tail: W) -> W {
    patch!(is_upper(a, x).select(-tail + 1.0, tail.min(1.0)), !is_interior(a, x), on_border(a, x))
}

#[inline(always)]
fn upper<W: Lanes>(a: W, x: W, tail: W) -> W {
    let y = patch!(is_upper(a, x).select(tail, -tail + 1.0), is_near_origin(a, x), upper_near_origin(a, x));
    patch!(y, !is_interior(a, x), -on_border(a, x) + 1.0)
}

/// The derivative of [`gammainc`] in a.
#[inline(always)]
pub fn gammainc_slope_a<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    let (weight, _, slope) = shared::<L>(a, x);
    L::narrow(in_shape(a, x, weighted::<L>(weight, slope)))
}

/// [`tail_slope`] at this width's precision.
#[inline(always)]
fn shared<L: Lanes>(a: L::Wide, x: L::Wide) -> (Scaled<L::Wide>, L::Wide, L::Wide) {
    if L::DOUBLE { tail_slope::<_, true>(off_zero(a), x) } else { tail_slope::<_, false>(off_zero(a), x) }
}

/// The derivative in a has a limit at 0.
#[inline(always)]
fn off_zero<W: Lanes>(a: W) -> W {
    a.eq(0.0).select(LEAST, a)
}

#[inline(always)]
fn in_shape<W: Lanes>(a: W, x: W, slope: W) -> W {
    -patch!(slope.abs(), !is_interior(off_zero(a), x), on_border(a, x) * 0.0)
}

/// The density of the gamma distribution, x^(a - 1) e^-x / Γ(a), for positive finite arguments.
#[inline(always)]
pub(super) fn density<W: Lanes>(a: W, x: W) -> Scaled<W> {
    Scaled::from(outlined!([a, x] => density_from(a, x, weight(a, x, true)).words()))
}

/// In f64, a / x could overflow or vanish.
#[inline(always)]
fn density_from<W: Lanes>(a: W, x: W, weight: Scaled<W>) -> Scaled<W> {
    weight.times_exp(ln_two(a) - ln_two(x))
}

/// The derivative of [`gammainc`] in x.
#[inline(always)]
pub fn gammainc_slope_x<L: Lanes>(a: L, x: L) -> L {
    let (a, x) = (a.widen(), x.widen());
    L::narrow(outlined!([a, x] => [in_argument::<L>(a, x, weight(a, x, L::DOUBLE))])[0])
}

#[inline(always)]
fn in_argument<L: Lanes>(a: L::Wide, x: L::Wide, weight: Scaled<L::Wide>) -> L::Wide {
    let density = if L::DOUBLE { density_from(a, x, weight).value() } else { weighted::<L>(weight, a / x) };
    patch!(density, !is_interior(a, x), {
        on_border(a, x) * 0.0 + (x.eq(0.0) & a.le(1.0)).select(a.eq(1.0).select(1.0, INF), 0.0)
    })
}

/// [`gammainc`] and its derivative in x.
#[inline(always)]
pub fn gammainc_with_density<L: Lanes>(a: L, x: L) -> [L; 2] {
    let (a, x) = (a.widen(), x.widen());
    let [tail, density] = nearer_tail_with_density::<L>(a, x);
    [L::narrow(lower(a, x, tail)), L::narrow(density)]
}

/// [`gammaincc`] and minus its derivative in x.
#[inline(always)]
pub fn gammaincc_with_density<L: Lanes>(a: L, x: L) -> [L; 2] {
    let (a, x) = (a.widen(), x.widen());
    let [tail, density] = nearer_tail_with_density::<L>(a, x);
    [L::narrow(upper(a, x, tail)), L::narrow(density)]
}

#[inline(always)]
fn nearer_tail_with_density<L: Lanes>(a: L::Wide, x: L::Wide) -> [L::Wide; 2] {
    outlined!([a, x] => {
        let (weight, ratio) = tail(a, x, L::DOUBLE);
        [weighted::<L>(weight, ratio), in_argument::<L>(a, x, weight)]
    })
}

/// [`gammainc`] and its derivatives.
#[inline(always)]
pub fn gammainc_with_slopes<L: Lanes>(a: L, x: L) -> [L; 3] {
    let (a, x) = (a.widen(), x.widen());
    let [tail, in_a, in_x] = nearer_tail_with_slopes::<L>(a, x);
    [L::narrow(lower(a, x, tail)), L::narrow(in_a), L::narrow(in_x)]
}

/// [`gammaincc`], and the derivatives of [`gammainc`].
#[inline(always)]
pub fn gammaincc_with_slopes<L: Lanes>(a: L, x: L) -> [L; 3] {
    let (a, x) = (a.widen(), x.widen());
    let [tail, in_a, in_x] = nearer_tail_with_slopes::<L>(a, x);
    [L::narrow(upper(a, x, tail)), L::narrow(in_a), L::narrow(in_x)]
}

/// All three share the weight, and the first two the fraction.
#[inline(always)]
fn nearer_tail_with_slopes<L: Lanes>(a: L::Wide, x: L::Wide) -> [L::Wide; 3] {
    outlined!([a, x] => {
        let (weight, ratio, slope) = shared::<L>(a, x);
        let tail = weighted::<L>(weight, through_transition(a, x, weight, ratio));
        [tail, in_shape(a, x, weighted::<L>(weight, slope)), in_argument::<L>(a, x, weight)]
    })
}

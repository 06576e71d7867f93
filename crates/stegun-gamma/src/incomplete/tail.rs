//! The tail of a beta or gamma distribution on the side where a point lies, from which the other follows.

use stegun_math::numbers::*;

use super::everyday::{self, is_everyday};
use super::origin::{SMALL_SHAPE, ln_tail_near_origin};
use super::point::{Law, Point};
use super::ratio::{Outlook, weight_over_tail};
use crate::weight::{deviance, ln_peak, quick_ln};

/// The side of the tail below a point.
pub const LOWER: f64 = 1.0;
/// The side of the tail above it.
pub const UPPER: f64 = -1.0;

/// Above this logarithm, a tail's complement would magnify the errors of the usual method.
const NEARLY_ALL: f64 = -0.125;
/// Above this one, even two words of the tail would not do.
const ALL_BUT_A_TRACE: f64 = -1e-6;
/// Times the larger of a gamma distribution's shape and variable, this serves for its infinite shape.
const AS_GOOD_AS_INFINITE: f64 = 1e33;
/// Past this, a product of shapes or a deviance may overflow.
const HUGE: f64 = 1e300;

/// The probability on one side of a point.
#[derive(Clone, Copy)]
pub struct Tail<F: Real> {
    /// [`LOWER`] or [`UPPER`].
    pub side: F::Lanes,
    pub ln: F,
    /// Where `ln` is -inf, a zero that has the tail's derivatives. Elsewhere, the tail's rate of change in the
    /// logarithm of the load, as a share of the tail and without its sign.
    pub rate: F,
}

bundle!([F: Real] Tail<F>, F::Lanes { side, ln, rate });

impl<F: Real> Tail<F> {
    /// A tail that holds nothing.
    #[inline(always)]
    pub fn empty(side: F::Lanes) -> Self {
        Tail { side, ln: (-INF).into(), rate: 0.0.into() }
    }

    #[inline(always)]
    pub fn is_empty(self) -> Mask<F::Lanes> {
        self.ln.lead().eq(-INF)
    }

    /// This tail and the other, for one that is not empty.
    #[inline(always)]
    fn both(self) -> [F; 2] {
        let ln = self.ln;
        outlined!([ln] => {
            let near = ln.exp();
            [near, patch!(-near + 1.0, ln.lead().gt(ALL_BUT_A_TRACE), -ln.exp_m1())]
        })
    }

    /// The probability on this side.
    #[inline(always)]
    pub fn probability(self, side: impl Into<F::Lanes>) -> F {
        let (tail, side) = (self, side.into());
        outlined!([tail, side] => {
            let [near, far] = patch!(tail.both(), tail.is_empty(), [tail.rate, -tail.rate + 1.0]);
            tail.side.eq(side).choose(near, far)
        })
    }

    /// The logarithm of the probability on this side.
    #[inline(always)]
    pub fn ln_probability(self, side: impl Into<F::Lanes>) -> F {
        let (tail, side) = (self, side.into());
        outlined!([tail, side] => patch!(tail.ln, !tail.side.eq(side), {
            let [near, far] = tail.both();
            let ln = patch!((-near).ln_1p(), tail.ln.lead().gt(ALL_BUT_A_TRACE), far.ln());
            tail.is_empty().choose(-tail.rate + 0.0, near.size().eq(0.0).choose(-near, ln))
        }))
    }

    /// What `ln` and `rate` are for the tail on this side.
    #[inline(always)]
    pub fn toward(self, side: F::Lanes) -> [F; 2] {
        let tail = self;
        outlined!([tail, side] => {
            let ln = tail.ln_probability(side);
            [ln, patch!(tail.rate, !tail.side.eq(side), tail.rate * (tail.ln - ln).exp())]
        })
    }
}

/// The tail that is the quicker to compute. It is the smaller, or else its complement is still precise.
#[inline(always)]
pub fn tail<F: Real>(law: Law<F>, point: Point<F>) -> Tail<F> {
    if const { F::DERIVATIVES > 0 } {
        return anywhere(law, point);
    }
    outlined!([law, point] => {
        let (fixed, x, y) = (Law { a: law.a.fine(), b: law.b.fine() }, point.x.value().fine(), point.y.value().fine());
        let is_quick = is_everyday(fixed, x, y);
        let unknown = Tail { side: NAN.into(), ln: Fine::from(NAN), rate: Fine::from(NAN) };
        let Tail { side, ln, rate } = region!(unknown, is_quick, [fixed, x, y] => everyday::beta_tail(fixed, x, y));
        let is_rare = !is_quick & !(fixed.a.hi + fixed.b.hi + x.hi).is_nan();
        patch!(Tail { side, ln: F::fixed(ln), rate: F::fixed(rate) }, is_rare, anywhere(is_rare.keep(law), point))
    })
}

#[inline(always)]
fn anywhere<F: Real>(law: Law<F>, point: Point<F>) -> Tail<F> {
    outlined!([law, point] => {
        let ([x, y], [low, high]) = ([point.x.factor.lead(), point.y.factor.lead()], law.collapses());
        let is_valid = law.is_valid() & x.ge(0.0) & y.ge(0.0);
        let is_inside = is_valid & point.is_inside() & !low & !high;
        let inside = interior(is_inside.keep(law), is_inside.keep(point));
        patch!(inside, !is_inside, is_valid.keep(on_border(law, point)))
    })
}

/// At an end, or in a distribution that has collapsed onto one.
#[inline(always)]
fn on_border<F: Real>(law: Law<F>, point: Point<F>) -> Tail<F> {
    outlined!([law, point] => {
        let [at_start, at_end] = [point.x.factor.lead().eq(0.0), point.y.factor.lead().eq(0.0)];
        let is_lower = at_start | (law.collapses()[1] & !at_end);
        let (own, other, distance) = is_lower.choose((law.a, law.unit(), point.x), (law.b, law.a, point.y));
        // The tail starts as (other distance)^own.
        let (start, power) = (distance.value(), own.lead());
        let slope = power.eq(1.0).select(other.lead(), power.lt(1.0).select(INF, 0.0));
        let (ln, rate) = (at_start | at_end).choose(
            (start.tangent(-INF, INF), start.tangent(0.0, slope)),
            (other.tangent(-INF, NAN), other.tangent(0.0, other.lead().eq(0.0).select(NAN, 0.0))),
        );
        Tail { side: is_lower.select(LOWER, UPPER), ln, rate }
    })
}

/// b x and a y. They are formed small, as a factor of a scaled number may be over 1.
#[inline(always)]
fn loads<F: Real>(law: Law<F>, point: Point<F>) -> [F; 2] {
    outlined!([law, point] => {
        let [load, counterload] = [point.x * law.unit().scaled(0.25), point.y * law.a.scaled(0.25)];
        [load.value().scaled(4.0), counterload.value().scaled(4.0)]
    })
}

/// The logarithm of x^a y^b / B(a, b) over a b / (a + b), which is a quotient of three Poisson weights.
#[inline(always)]
fn ln_weights<F: Real>(law: Law<F>, point: Point<F>, gap: F) -> F {
    outlined!([law, point, gap] => {
        let (Law { a, b }, total) = (law, law.total());
        let sum = Scaled::of(total);
        let ln = ln_peak(a) - deviance(a, point.x * sum, -gap);
        patch!(ln, b.lead().lt(INF), ln + (ln_peak(b) - ln_peak(total) - deviance(b, point.y * sum, gap)))
    })
}

/// The logarithm of what the lower tail loses when a grows by 1 (DLMF 8.17.20).
#[inline(always)]
pub fn ln_decrement<F: Real>(law: Law<F>, point: Point<F>) -> F {
    let [load, counterload] = loads(law, point);
    let ln = ln_weights(law, point, counterload - load);
    patch!(ln, law.b.lead().lt(INF), ln + quick_ln(Scaled::of(law.unit()) / Scaled::of(law.total())))
}

/// The tail is the weight x^a y^b / B(a, b) over a continued fraction.
#[inline(always)]
fn interior<F: Real>(law: Law<F>, point: Point<F>) -> Tail<F> {
    let (Law { a, b }, is_gamma, unit) = (law, law.is_gamma(), law.unit());
    let [load, counterload] = loads(law, point);
    let (gap, sum) = (counterload - load, Scaled::of(law.total()));
    let ln_weight = ln_weights(law, point, gap);

    let (x, y) = (is_gamma.choose(0.0.into(), point.x.value()), point.y.value());
    let is_lower = (gap.lead() + 1.0).gt(x.lead() * 2.0);
    let stand_in = (a.lead().max(load.lead()).max(1.0) * AS_GOOD_AS_INFINITE).min(1e7 * HUGE);
    let outlook = is_lower.choose(
        Outlook { shape: a, x, y, load, gap },
        Outlook { shape: is_gamma.choose(F::of(stand_in), b), x: y, y: x, load: counterload, gap: -gap },
    );
    let (shape, other, fraction) = (outlook.shape, is_lower.choose(unit, a), weight_over_tail(outlook));
    let next = shape + 1.0;
    let top = Scaled::of(other) * Scaled::of((is_gamma & !is_lower).choose(unit, next));
    let ln = ln_weight + quick_ln(top / (sum * Scaled::of(fraction)));
    let is_delicate = shape.lead().lt(SMALL_SHAPE) & ln.lead().gt(NEARLY_ALL);
    let (own, distance) = is_lower.choose((law, point.x), (Law { a: b, b: a }, point.y));
    let ln = region!(ln, is_delicate, [own, distance] => ln_tail_near_origin(own, distance));

    let tail = Tail { side: is_lower.select(LOWER, UPPER), ln, rate: fraction * (shape / next) };
    let has_overflowed = !ln.lead().is_finite() & (a.lead() + unit.lead()).gt(HUGE) & gap.size().gt(0.0);
    has_overflowed.choose(Tail::empty(tail.side), tail)
}

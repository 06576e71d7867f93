//! Series, continued fractions, recurrences, quadrature and root finding, once for every kind of number.
//!
//! Mark each closure `#[inline(always)]`. A lane that reaches a driver's cap gives NaN, and one that is NaN
//! leaves at once.

use super::*;

/// A sum, and the size of its largest term, which says how much has cancelled.
#[derive(Clone, Copy)]
pub struct Summed<F: Field> {
    pub sum: F,
    pub largest: F::Lanes,
}

bundle!([F: Field] Summed<F>, F::Lanes { sum, largest });

/// The series whose first term is 1, and in which term k + 1 is term k times `ratio(k)`.
///
/// It ends at the first term under `tolerance` of the sum, but not before term `least`: that must be past any
/// place where the terms grow again.
#[inline(always)]
pub fn series<F: Field>(
    cap: u32,
    tolerance: f64,
    least: F::Lanes,
    ratio: impl Fn(F::Lanes) -> F,
) -> Summed<F> {
    let one = F::Lanes::from(1.0);
    let (term, sum, largest, _) = repeat!(
        cap,
        [term = F::from(1.0), sum = F::from(1.0), largest = one, left = least],
        while term.exceeds(sum, tolerance) | (left.gt(0.0) & term.reach().gt(0.0)),
        |k| {
            let term = term * ratio(k);
            (term, sum + term, largest.max(term.size()), left - 1.0)
        },
    );
    Summed { sum: (!term.exceeds(sum, tolerance)).keep(sum), largest }
}

/// b(0) + a(1) / (b(1) + a(2) / ..), where `terms(k)` is `[a(k), b(k)]` from k = 1, by Steed's sum of the
/// differences of its convergents. No partial denominator may vanish.
#[inline(always)]
pub fn fraction<F: Field>(cap: u32, tolerance: f64, first: F, terms: impl Fn(F::Lanes) -> [F; 2]) -> F {
    let [a, b] = terms(1.0.into());
    let (inverse, step) = (b.recip(), a / b);
    let (_, step, sum) = repeat!(cap, [inverse = inverse, step = step, sum = first + step], while step.exceeds(sum, tolerance), |k| {
        let [a, b] = terms(k + 2.0);
        let carried = a * inverse;
        let inverse = (b + carried).recip();
        let step = -(step * carried) * inverse;
        (inverse, step, sum + step)
    });
    (!step.exceeds(sum, tolerance)).keep(sum)
}

/// Runs a linear recurrence of three terms for `count` steps from `pair`, and gives the last two terms.
///
/// `next(k, previous, current)` is the term after those, for k from 0. A step may grow them by up to 2^500.
#[inline(always)]
pub fn recurrence<F: Field>(
    cap: u32,
    count: F::Lanes,
    pair: [F; 2],
    next: impl Fn(F::Lanes, F, F) -> F,
) -> [Scaled<F>; 2] {
    let zero = F::Lanes::from(0.0);
    let (left, [previous, current], exponent) = repeat!(
        cap,
        [left = count.le(f64::from(cap)).select(count, NAN), pair = pair, exponent = zero],
        while left.gt(0.0),
        |k| {
            let pair = [pair[1], next(k, pair[0], pair[1])];
            let size = pair[0].size() + pair[1].size();
            let (pair, exponent) = patch!((pair, exponent), size.gt(1e100) | size.lt(1e-100), {
                let shift = size.eq(0.0).select(0.0, binade(size));
                let unit = (-shift).power_of_two();
                ([pair[0].scaled(unit), pair[1].scaled(unit)], exponent + shift)
            });
            (left - 1.0, pair, exponent)
        },
    );
    left.le(0.0).keep([Scaled { factor: previous, exponent }, Scaled { factor: current, exponent }])
}

/// The sum of `integrand(node) * weight` over a rule's nodes and weights.
#[inline(always)]
pub fn quadrature<F: Field>(
    nodes: &'static [f64],
    weights: &'static [f64],
    integrand: impl Fn(F::Lanes) -> F,
) -> F {
    let always = F::Lanes::from(0.0).eq(0.0);
    F::Lanes::iterate::<F, false>(
        nodes.len() as u32,
        0.0.into(),
        #[inline(always)]
        |_| always,
        #[inline(always)]
        |sum, pass| sum + integrand(F::Lanes::entry(nodes, pass)) * F::Lanes::entry(weights, pass),
    )
}

/// The root of an increasing function, by Halley's steps from `start`, inside a finite bracket.
///
/// `local(x)` is `(f / f', f'' / f')`. A step that would leave the bracket halves it instead. The search ends
/// after a step that is under `tolerance`, which leaves an error of the order of its cube.
#[inline(always)]
pub fn root<W: Lanes>(
    cap: u32,
    tolerance: W,
    start: Fine<W>,
    bracket: [W; 2],
    local: impl Fn(Fine<W>) -> (Fine<W>, W),
) -> Fine<W> {
    let (x, _, moved) = repeat!(cap, [x = start, bracket = bracket, moved = start.size() * 0.0 + W::MAX], while moved.gt(tolerance), |_| {
        let (newton, bend) = local(x);
        let [low, high] = newton.hi.gt(0.0).choose([bracket[0], x.hi], [x.hi, bracket[1]]);
        let step = newton / (Fine::from(1.0) - (newton.hi * bend * 0.5).min(0.5).max(-2.0));
        let next = x - step;
        let is_done = step.size().le(tolerance);
        let leaves = !(is_done | newton.hi.is_nan() | (next.hi.gt(low) & next.hi.lt(high)));
        let middle = Fine::of(low.fma(0.5, high * 0.5));
        (leaves.choose(middle, next), [low, high], leaves.select(W::MAX, step.size()))
    });
    moved.le(tolerance).keep(x)
}

/// A root with its derivatives, by the implicit rule. `newton(x)` is f / f' for the function whose root it is.
#[inline(always)]
pub fn implicit<F: Real>(root: Fine<F::Lanes>, newton: impl Fn(F) -> F) -> F {
    let mut x = F::fixed(root);
    if const { F::DERIVATIVES > 0 } {
        // The first step polishes the value, and each step doubles the derivatives that are right.
        for _ in 0..=F::DERIVATIVES {
            x = x - newton(x);
        }
    }
    x
}

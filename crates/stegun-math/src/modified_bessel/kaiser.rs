//! One point of a Kaiser window.

use super::first_kind::scaled_i0;
use crate::prelude::*;

/// I₀(β r) / I₀(β), where r = √(1 - t²) and t runs from -1 at `position` 0 to 1 at `last`.
///
/// The exponentials of the two I₀ combine into exp(-β t² / (1 + r)), so nothing overflows or cancels.
#[inline(always)]
pub fn kaiser<L: Lanes>(position: L, last: L, beta: L) -> L {
    L::narrow(wide_kaiser(position.widen(), last.widen(), beta.widen()))
}

#[inline(always)]
fn wide_kaiser<W: Lanes>(position: W, last: W, beta: W) -> W {
    outlined!([position, last, beta] => {
        let beta = beta.abs().min(W::MAX / 2.0);
        let t = Two::<W>::sum(position + position, -last) / last.eq(0.0).select(1.0, last);
        let square = t * t.normalised();
        let rest = -square + W::from(1.0);
        // Rounding can leave the ends a hair outside.
        let is_end = position.eq(0.0) | position.eq(last);
        let root = Two::select(is_end & !last.eq(0.0), Two::new(0.0, 0.0), Two::sum(rest.hi, rest.lo).sqrt());
        let decay = Exponential::of_any_two((-square / (root + W::from(1.0)) * beta).normalised());
        [decay.times(scaled_i0(root.times(beta)) / scaled_i0(beta).normalised())]
    })[0]
}

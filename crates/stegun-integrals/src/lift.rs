//! Gives a value its derivatives from closed forms.

use stegun_math::numbers::*;

/// A function of a routine's arguments, with the first derivative in each. Only a dual number computes those.
#[inline(always)]
pub fn with_slopes<F: Real, const N: usize>(
    value: F::Lanes,
    arguments: [F; N],
    slopes: impl FnOnce() -> [F::Lanes; N],
) -> F {
    let mut y = F::of(value);
    if const { F::DERIVATIVES > 0 } {
        let slopes = slopes();
        for index in 0..N {
            y = arguments[index].varies().choose(arguments[index].tangent(value, slopes[index]), y);
        }
    }
    y
}

/// `sloped!(value, [x => slope in x, ..])`.
macro_rules! sloped {
    ($value:expr, [$($argument:expr => $slope:expr),+ $(,)?]) => {
        $crate::lift::with_slopes($value, [$($argument),+], #[inline(always)] || [$($slope),+])
    };
}
pub(crate) use sloped;

//! Exponentials, logarithms, powers and roots.

use super::coefficients::*;
use crate::prelude::*;

/// e^x.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    // Far to the left the value ignores the meaningless factor, so only the right needs a limit.
    Exponential::of_moderate(x.min(Exponential::<L>::LIMIT)).value()
}

/// The natural logarithm.
#[inline(always)]
pub fn log<L: Lanes>(x: L) -> L {
    ln(x)
}

/// The logarithm to base 2. It is exact at powers of 2.
#[inline(always)]
pub fn log2<L: Lanes>(x: L) -> L {
    log_value(ln_two(x) * LOG2_E.two())
}

/// The logarithm to base 10. It is exact at powers of 10.
#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    log_value(ln_two(x) * LOG10_E.two())
}

/// x^y, with the special cases of C99. A result that is a float comes out exactly.
#[inline(always)]
pub fn power<L: Lanes>(x: L, y: L) -> L {
    let a = x.abs();
    let size = if L::DOUBLE {
        exp_by_table(ln_for_power(a) * y)
    } else {
        L::narrow(exp_coarse(ln_coarse(a.widen()) * y.widen()))
    };
    patch!(size, !(x.gt(0.0) & (a + y.abs()).le(L::MAX)), {
        let limit = (a.gt(1.0) ^ y.gt(0.0)).select(0.0, INF);
        let size = (a.eq(0.0) | a.eq(INF) | y.abs().eq(INF)).select(limit, size);
        let size = a.eq(1.0).select(1.0, size);
        let (is_integer, is_even) = (y.floor().eq(y), (y * 0.5).floor().eq(y * 0.5));
        let signed = (is_integer & !is_even).select(size.times_sign(x), size);
        let is_undefined = x.is_nan() | y.is_nan() | (x.lt(0.0) & x.is_finite() & !is_integer);
        (y.eq(0.0) | x.eq(1.0)).select(1.0, is_undefined.select(NAN, signed))
    })
}

/// The real cube root.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    // Below the cube of this, the residual of Newton's step would underflow.
    let small = L::by_width(1.0 / (1u64 << 30) as f64, f64::from_bits((1023 - 300) << 52));
    let a = x.abs();
    patch!(moderate_cbrt(a), !(a.ge(small * small * small) & a.le(L::MAX)), {
        (a.gt(0.0) & a.lt(1.0)).select(moderate_cbrt(a / (small * small * small)) * small, a)
    })
    .times_sign(x)
}

/// A float's pattern is nearly its logarithm, so minus a third of it gives a^(-1/3) to 7%. A polynomial in that
/// guess's error leaves half the digits, and one step of Newton's on the exact residual gives the rest.
#[inline(always)]
fn moderate_cbrt<L: Lanes>(a: L) -> L {
    let (dropped, unit) = (L::by_width(9, 32), 1.0 / L::EPSILON);
    let pattern = ((a.bits() >> dropped) | L::from(unit).bits()).float();
    let one = (Bits::<L>::ONE >> dropped) as f64;
    let guess = (pattern.fma(-1.0 / 3.0, (unit + one) * (4.0 / 3.0)).bits() << dropped).float();
    let square = guess * guess;
    let inverse_square = square * CBRT_MEND.at((a * guess).fma(square, -1.0));
    let root = a * inverse_square;
    let square = Two::product(root, root);
    (-square.lo).fma(root, (-square.hi).fma(root, a)).fma(inverse_square * (1.0 / 3.0), root)
}

/// √(x² + y²), with no early overflow or underflow. It is infinite if either is, even beside a NaN.
#[inline(always)]
pub fn hypot<L: Lanes>(x: L, y: L) -> L {
    let (a, b) = (x.abs(), y.abs());
    let (big, small) = (a.max(b), b.min(a));
    let (threshold, shift) = L::by_width((1e12, 90.0), (1e120, 700.0));
    let exponent = big.gt(threshold).select(-shift, big.lt(1.0 / threshold).select(shift, 0.0));
    let (big, small) = (big * exponent.power_of_two(), small * exponent.power_of_two());
    (a.eq(INF) | b.eq(INF)).select(INF, big.fma(big, small * small).sqrt() * (-exponent).power_of_two())
}

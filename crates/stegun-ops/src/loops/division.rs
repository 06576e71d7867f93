//! Division with a whole quotient.

use core::hint::select_unpredictable;

use libm::Libm;

use super::floating::exact;
use super::loops;

/// C's `fmod`. A whole quotient that a float can hold is right or one too large, and either remainder is exact.
macro_rules! fmod {
    ($a:ident, $b:ident) => {{
        let (quotient, divisor) = (exact!(trunc, trunc, $a.abs() / $b.abs()), $b.abs());
        if quotient < 1.0 / T::EPSILON && divisor < T::INFINITY {
            let rest = exact!(mul_add, fma, -quotient, divisor, $a.abs());
            select_unpredictable(rest < 0.0, rest + divisor, rest).copysign($a)
        } else {
            Libm::<T>::fmod($a, $b)
        }
    }};
}

loops! {
    floor_divide {
        float => simd |a, b| {
            // The exact remainder decides, since a / b can round up to an integer: 1 // 0.1 is 9.
            let rest = fmod!(a, b);
            let borrows = (rest != 0.0) & ((rest < 0.0) != (b < 0.0));
            let quotient = (a - rest) / b - T::from(u8::from(borrows));
            let floor = exact!(floor, floor, quotient);
            if b == 0.0 {
                a / b
            } else if quotient == 0.0 {
                T::copysign(0.0, a / b)
            } else if quotient - floor > 0.5 {
                floor + 1.0
            } else {
                floor
            }
        },
        signed => scalar |a, b| {
            let borrows = a.checked_rem(b).is_some_and(|rest| rest != 0 && (rest < 0) != (b < 0));
            if b == 0 { 0 } else { a.wrapping_div(b) - T::from(borrows) }
        },
        unsigned => scalar |a, b| a.checked_div(b).unwrap_or(0),
    }
    remainder {
        float => simd |a, b| {
            let rest = fmod!(a, b);
            let shift = T::from_bits(select_unpredictable((rest < 0.0) != (b < 0.0), b.to_bits(), 0));
            if rest == 0.0 { T::copysign(0.0, b) } else { rest + shift }
        },
        signed => scalar |a, b| {
            let rest = a.checked_rem(b).unwrap_or(0);
            if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
        },
        unsigned => scalar |a, b| a.checked_rem(b).unwrap_or(0),
    }
    fmod {
        float => simd |a, b| fmod!(a, b),
        integer => scalar |a, b| a.checked_rem(b).unwrap_or(0),
    }
}

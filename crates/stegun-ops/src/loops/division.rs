//! Division with a whole quotient.

use libm::Libm;

use super::loops;

loops! {
    floor_divide {
        float => scalar |a, b| {
            // The exact remainder decides, since a / b can round up to an integer: 1 // 0.1 is 9.
            let rest = Libm::<T>::fmod(a, b);
            let borrows = rest != 0.0 && (rest < 0.0) != (b < 0.0);
            let quotient = (a - rest) / b - if borrows { 1.0 } else { 0.0 };
            let floor = Libm::<T>::floor(quotient);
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
        float => scalar |a, b| {
            let rest = Libm::<T>::fmod(a, b);
            if rest == 0.0 {
                T::copysign(0.0, b)
            } else if (rest < 0.0) != (b < 0.0) {
                rest + b
            } else {
                rest
            }
        },
        signed => scalar |a, b| {
            let rest = a.checked_rem(b).unwrap_or(0);
            if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
        },
        unsigned => scalar |a, b| a.checked_rem(b).unwrap_or(0),
    }
    fmod {
        float => scalar |a, b| Libm::<T>::fmod(a, b),
        integer => scalar |a, b| a.checked_rem(b).unwrap_or(0),
    }
}

//! Selection, truth values and bits.

use super::loops;

macro_rules! connectives {
    ($($logical:ident, $bitwise:ident: $operator:tt;)+) => {
        loops! {$(
            $logical {
                bool => baseline |a, b| (a != 0) $operator (b != 0),
                bits => scalar |a, b| (a != 0) $operator (b != 0),
                float => scalar |a, b| (a != 0.0) $operator (b != 0.0),
                complex => scalar |a, b| (a != T::ZERO) $operator (b != T::ZERO),
            }
            $bitwise {
                bool => baseline |a, b| (a != 0) $operator (b != 0),
                bits => baseline |a, b| a $operator b,
            }
        )+}
    };
}
connectives! {
    logical_and, bitwise_and: &;
    logical_or, bitwise_or: |;
    logical_xor, bitwise_xor: ^;
}

loops! {
    select {
        float => simd |condition: u8, a, b| core::hint::select_unpredictable(condition != 0, a, b),
        bits => simd |condition: u8, a, b| core::hint::select_unpredictable(condition != 0, a, b),
        bool => baseline |condition, a, b| core::hint::select_unpredictable(condition != 0, a, b) != 0,
        complex => scalar |condition: u8, a, b| if condition != 0 { a } else { b },
    }
    logical_not {
        bool => baseline |x| x == 0,
        bits => scalar |x| x == 0,
        float => scalar |x| x == 0.0,
        complex => scalar |x| x == T::ZERO,
    }
    invert {
        bool => baseline |x| x == 0,
        bits => baseline |x| !x,
    }
    left_shift {
        bits => simd |a, b| if b < T::BITS as T { a << b } else { 0 },
    }
    right_shift {
        signed => simd |a, b| a >> b.cast_unsigned().min((T::BITS - 1) as _),
        unsigned => simd |a, b| if b < T::BITS as T { a >> b } else { 0 },
    }
}

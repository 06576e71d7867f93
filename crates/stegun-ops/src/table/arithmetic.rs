//! The exact operations, with NumPy's names and results.

#[doc(hidden)]
#[macro_export]
macro_rules! arithmetic_ops {
    ($then:ident) => {
        $crate::section! { $then, arithmetic, Graph { numpy: &[NAME], torch: &[NAME] }:
            /// a + b. Integers wrap, and bool gives a or b.
            add(a, b) {
                loops: arithmetic::add,
                slopes: [1.0, 1.0],
                signature: Same,
            }
            /// a - b. Integers wrap.
            subtract(a, b) {
                loops: arithmetic::subtract,
                slopes: [1.0, -1.0],
                signature: Same,
                torch: &[NAME, "sub"],
            }
            /// a * b. Integers wrap, and bool gives a and b.
            multiply(a, b) {
                loops: arithmetic::multiply,
                slopes: [b, a],
                signature: Same,
                torch: &[NAME, "mul"],
            }
            /// a / b.
            divide(a, b) {
                loops: arithmetic::divide,
                slopes: [reciprocal(b), -(a / b / b)],
                torch: &[NAME, "div", "true_divide", "__truediv__"],
            }
            /// The floor of a / b. An integer divided by 0 gives 0.
            floor_divide(a, b) {
                loops: division::floor_divide,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[NAME, "__floordiv__"],
            }
            /// The remainder of `floor_divide`, with the sign of b. An integer divided by 0 leaves 0.
            remainder(a, b) {
                loops: division::remainder,
                slopes: [1.0, -floor_divide(a, b)],
                signature: Same,
                torch: &[NAME, "__mod__"],
            }
            /// `floor_divide` and `remainder`.
            divmod(a, b) {
                parts: [floor_divide, remainder],
                signature: Same,
                torch: &[],
            }
            /// The remainder of a / b truncated, with the sign of a. An integer divided by 0 leaves 0.
            fmod(a, b) {
                loops: division::fmod,
                slopes: [1.0, -rint((a - fmod(a, b)) / b)],
                signature: Same,
            }
            /// -x. Integers wrap.
            negative(x) {
                loops: arithmetic::negative,
                slopes: [-1.0],
                signature: Same,
                torch: &[NAME, "neg", "__neg__"],
            }
            /// x itself.
            positive(x) {
                loops: arithmetic::positive,
                slopes: [1.0],
                signature: Same,
                torch: &[],
            }
            /// The complex conjugate.
            conjugate(z) {
                loops: arithmetic::conjugate,
                slopes: [1.0],
                signature: Same,
                numpy: &[NAME],
                torch: &[],
            }
            /// The imaginary part of a complex number. A cast gives the real part.
            imaginary(z) {
                loops: arithmetic::imaginary,
                slopes: [none()],
                signature: Same,
                stays_real: &["result"],
                numpy: &[],
                torch: &[],
            }
            /// The complex number with these parts.
            from_parts(re, im) {
                loops: arithmetic::from_parts,
                slopes: [none(), none()],
                signature: Complex,
                stays_real: &["re", "im"],
                numpy: &[],
                torch: &[],
            }
            /// |x| for real x. The most negative integer gives itself.
            absolute(x) {
                loops: arithmetic::absolute,
                slopes: [sign(x)],
                signature: Same,
                numpy: &[NAME, "fabs"],
                torch: &[NAME, "abs", "__abs__"],
            }
            /// -1, 0 or 1 for real x. Both zeros give +0.
            sign(x) {
                loops: arithmetic::sign,
                slopes: [flat()],
                signature: Same,
                torch: &[],
            }
            /// The magnitude of a with the sign of b.
            copysign(a, b) {
                loops: floating::copysign,
                slopes: [sign(a) * copysign(1.0, b), 0.0],
            }
            /// x * x. Integers wrap.
            square(x) {
                loops: arithmetic::square,
                slopes: [x + x],
                signature: Same,
            }
            /// 1 / x. For an integer it is truncated, and 0 gives 0.
            reciprocal(x) {
                loops: arithmetic::reciprocal,
                slopes: [-square(reciprocal(x))],
                signature: Same,
            }
            /// The square root. That of a real x is correctly rounded.
            sqrt(x) {
                loops: floating::sqrt,
                slopes: [0.5 / sqrt(x)],
                complex: stegun_elementary::complex::complex_sqrt,
            }
            /// The smaller of a and b, or NaN if either is NaN.
            minimum(a, b) {
                loops: order::minimum,
                slopes: [
                    select(less(a, b), 1.0, select(equal(a, b), 0.5, 0.0)),
                    select(less(b, a), 1.0, select(equal(a, b), 0.5, 0.0)),
                ],
                signature: Same,
            }
            /// The larger of a and b, or NaN if either is NaN.
            maximum(a, b) {
                loops: order::maximum,
                slopes: [
                    select(less(b, a), 1.0, select(equal(a, b), 0.5, 0.0)),
                    select(less(a, b), 1.0, select(equal(a, b), 0.5, 0.0)),
                ],
                signature: Same,
            }
            /// The smaller of a and b, ignoring a NaN.
            fmin(a, b) {
                loops: order::fmin,
                slopes: [
                    select(logical_or(less(a, b), isnan(b)), 1.0, select(equal(a, b), 0.5, 0.0)),
                    select(logical_or(less(b, a), isnan(a)), 1.0, select(equal(a, b), 0.5, 0.0)),
                ],
                signature: Same,
            }
            /// The larger of a and b, ignoring a NaN.
            fmax(a, b) {
                loops: order::fmax,
                slopes: [
                    select(logical_or(less(b, a), isnan(b)), 1.0, select(equal(a, b), 0.5, 0.0)),
                    select(logical_or(less(a, b), isnan(a)), 1.0, select(equal(a, b), 0.5, 0.0)),
                ],
                signature: Same,
            }
            /// x limited to [min, max]. The lower bound applies first, so min > max gives max.
            /// NaN in x or in a bound gives NaN.
            clamp(x, min, max) {
                loops: order::clamp,
                slopes: [
                    select(less(min, x), 1.0, select(equal(x, min), 0.5, 0.0))
                        * select(less(maximum(x, min), max), 1.0,
                            select(equal(maximum(x, min), max), 0.5, 0.0)),
                    select(less(x, min), 1.0, select(equal(x, min), 0.5, 0.0))
                        * select(less(maximum(x, min), max), 1.0,
                            select(equal(maximum(x, min), max), 0.5, 0.0)),
                    select(less(max, maximum(x, min)), 1.0, select(equal(maximum(x, min), max), 0.5, 0.0)),
                ],
                signature: Same,
                visibility: Special,
                numpy: &["clip"],
                torch: &[],
            }
            /// Whether a == b.
            equal(a, b) {
                loops: order::equal,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &["eq", "__eq__"],
            }
            /// Whether a != b.
            not_equal(a, b) {
                loops: order::not_equal,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &[NAME, "ne", "__ne__"],
            }
            /// Whether a < b.
            less(a, b) {
                loops: order::less,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &[NAME, "lt", "__lt__"],
            }
            /// Whether a <= b.
            less_equal(a, b) {
                loops: order::less_equal,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &[NAME, "le", "__le__"],
            }
            /// Whether a > b.
            greater(a, b) {
                loops: order::greater,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &[NAME, "gt", "__gt__"],
            }
            /// Whether a >= b.
            greater_equal(a, b) {
                loops: order::greater_equal,
                slopes: [flat(), flat()],
                signature: Predicate,
                torch: &[NAME, "ge", "__ge__"],
            }
            /// a where the condition holds, otherwise b.
            select(condition, a, b) {
                loops: logic::select,
                slopes: [flat(), select(condition, 1.0, 0.0), select(condition, 0.0, 1.0)],
                signature: Select,
                numpy: &[],
                torch: &[],
            }
            /// Whether both of a and b are not zero.
            logical_and(a, b) {
                loops: logic::logical_and,
                slopes: [flat(), flat()],
                signature: Predicate,
            }
            /// Whether a or b is not zero.
            logical_or(a, b) {
                loops: logic::logical_or,
                slopes: [flat(), flat()],
                signature: Predicate,
            }
            /// Whether exactly one of a and b is not zero.
            logical_xor(a, b) {
                loops: logic::logical_xor,
                slopes: [flat(), flat()],
                signature: Predicate,
            }
            /// Whether x is zero.
            logical_not(x) {
                loops: logic::logical_not,
                slopes: [flat()],
                signature: Predicate,
            }
            /// a & b.
            bitwise_and(a, b) {
                loops: logic::bitwise_and,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[NAME, "__and__", "__rand__"],
            }
            /// a | b.
            bitwise_or(a, b) {
                loops: logic::bitwise_or,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[NAME, "__or__", "__ror__"],
            }
            /// a ^ b.
            bitwise_xor(a, b) {
                loops: logic::bitwise_xor,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[NAME, "__xor__", "__rxor__"],
            }
            /// x with every bit flipped. Bool gives not x.
            invert(x) {
                loops: logic::invert,
                slopes: [flat()],
                signature: Same,
                torch: &["bitwise_not", "__invert__"],
            }
            /// a << b. A count that is negative or past the width shifts every bit out.
            left_shift(a, b) {
                loops: logic::left_shift,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[],
            }
            /// a >> b, keeping the sign. A count that is negative or past the width shifts every bit out.
            right_shift(a, b) {
                loops: logic::right_shift,
                slopes: [flat(), flat()],
                signature: Same,
                torch: &[],
            }
            /// The largest integer that is not above x.
            floor(x) {
                loops: floating::floor,
                slopes: [flat()],
                signature: Same,
            }
            /// The smallest integer that is not below x.
            ceil(x) {
                loops: floating::ceil,
                slopes: [flat()],
                signature: Same,
            }
            /// x without its fraction.
            trunc(x) {
                loops: floating::trunc,
                slopes: [flat()],
                signature: Same,
                torch: &[NAME, "fix"],
            }
            /// The integer nearest to x, with ties to even.
            rint(x) {
                loops: floating::rint,
                slopes: [flat()],
                scipy: &["round"],
                torch: &[],
            }
            /// The step from x to the next float away from zero, as NumPy gives it. NaN at the infinities.
            spacing(x) {
                loops: floating::spacing,
                slopes: [flat()],
                torch: &[],
            }
            /// Whether x is neither infinite nor NaN.
            isfinite(x) {
                loops: floating::isfinite,
                slopes: [flat()],
                signature: Predicate,
            }
            /// Whether x is infinite.
            isinf(x) {
                loops: floating::isinf,
                slopes: [flat()],
                signature: Predicate,
            }
            /// Whether x is NaN.
            isnan(x) {
                loops: floating::isnan,
                slopes: [flat()],
                signature: Predicate,
            }
            /// Whether the sign bit of real x is set.
            signbit(x) {
                loops: floating::signbit,
                slopes: [flat()],
                signature: Predicate,
            }
        }
        $crate::section! { $then, arithmetic, Internal {}:
            /// An integer to an integer power, wrapping. A negative power is truncated, and is 0 for base 0.
            integer_power(base, exponent) {
                loops: arithmetic::integer_power,
                slopes: [flat(), flat()],
                signature: Same,
            }
            /// The product of a cotangent and a slope, but exactly 0 where the cotangent is 0.
            chain(cotangent, slope) {
                loops: floating::chain,
                slopes: [
                    select(logical_or(not_equal(cotangent, 0.0), isfinite(slope)), slope, 0.0),
                    cotangent,
                ],
            }
            /// The product of a cotangent and a tangent, but exactly 0 where either is 0.
            chain_both(a, b) {
                loops: floating::chain_both,
                slopes: [
                    select(logical_or(not_equal(a, 0.0), isfinite(b)), b, 0.0),
                    select(logical_or(not_equal(b, 0.0), isfinite(a)), a, 0.0),
                ],
            }
        }
    };
}
